# What config.yaml may hold, as a JSON Schema. The meanings and defaults are in config.yaml alone.
# The library adds the options of `tracks`, and the models and their parameters.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  tutorials:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/analysis"}
  study: {type: [string, "null"]}
  studies:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/study"}
  notebooks:
    type: object
    additionalProperties: false
    properties:
      file: {type: string}
      model: {type: string}

  tracks:
    type: object
    additionalProperties: false
    properties:
      files: {type: [string, array], items: {type: string}}
      read: {type: object}

$defs:
  name: {pattern: "^[A-Za-z0-9][A-Za-z0-9_]*$"}
  seed: {type: integer, minimum: 0, maximum: 2147483647}
  positive: {type: number, exclusiveMinimum: 0}
  fraction: {type: number, minimum: 0, exclusiveMaximum: 1}
  parameters: {type: object, additionalProperties: false}
  range:
    type: object
    additionalProperties: false
    required: [first, last, step]
    properties: {first: {type: number}, last: {type: number}, step: {$ref: "#/$defs/positive"}}
  window:
    type: object
    additionalProperties: false
    properties: {first: {type: number}, last: {type: number}}
  nothing: {type: object, additionalProperties: false, properties: {}}
  start:
    type: object
    additionalProperties: false
    properties:
      position_variance: {$ref: "#/$defs/positive"}
      velocity_variance: {$ref: "#/$defs/positive"}
      first_fix_counts: {type: boolean}
  priors:
    type: object
    propertyNames: {$ref: "#/$defs/parameter"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [distribution]
      properties:
        distribution: {enum: [half_cauchy, inverse_gamma, log_normal, normal, uniform]}
        mean: {type: number}
        sd: {$ref: "#/$defs/positive"}
        low: {type: number}
        high: {type: number}
        median: {$ref: "#/$defs/positive"}
        sd_of_log: {$ref: "#/$defs/positive"}
        shape: {$ref: "#/$defs/positive"}
        scale: {$ref: "#/$defs/positive"}
  schedule:
    type: object
    additionalProperties: false
    properties:
      interval: {$ref: "#/$defs/positive"}
      duty_cycle:
        type: object
        additionalProperties: false
        required: [awake, asleep]
        properties: {awake: {$ref: "#/$defs/positive"}, asleep: {type: number, minimum: 0}}
      silent: {type: array, items: {$ref: "#/$defs/window", required: [first, last]}}
      share: {$ref: "#/$defs/positive", maximum: 1}
      fixes: {type: integer, minimum: 2}
      spacing: {enum: [random, even]}

  analysis:
    type: object
    additionalProperties: false
    required: [simulate, observe]
    dependentRequired: {smooth: [fit], profile: [fit]}
    allOf: # A rule's description is the message for breaking it.
      - if: {required: [plot], properties: {plot: {anyOf: [required: [track], required: [metrics], required: [gap]]}}}
        then: {required: [smooth], description: "the track, metrics and gap figures need a `smooth` section"}
      - if: {required: [plot], properties: {plot: {anyOf: [required: [path], required: [joint]]}}}
        then: {required: [sample], description: the path and joint figures need a `sample` section}
      - if: {required: [plot], properties: {plot: {required: [profile]}}}
        then: {required: [profile], description: the profile figure needs a `profile` section}
      - if: {required: [plot], properties: {plot: {required: [track]}}}
        then: {properties: {simulate: {properties: {axes: {const: 2, description: the track figure needs two axes}}}}}
    properties:
      simulate:
        type: object
        additionalProperties: false
        required: [seed, model, parameters, times]
        properties:
          seed: {$ref: "#/$defs/seed"}
          model: {$ref: "#/$defs/model"}
          parameters: {$ref: "#/$defs/parameters"}
          times: {$ref: "#/$defs/range"}
          axes: {enum: [1, 2]}
          velocity_variance: {type: number, minimum: 0}
          draw_order: {enum: [by_axis, by_step]}
          step_first: {type: boolean}
      observe:
        type: object
        additionalProperties: false
        required: [tau]
        properties:
          seed: {$ref: "#/$defs/seed"}
          tau: {type: number, minimum: 0}
          schedule: {$ref: "#/$defs/schedule"}
      thin:
        type: object
        additionalProperties: false
        required: [seed, schedule]
        properties:
          seed: {$ref: "#/$defs/seed"}
          schedule: {$ref: "#/$defs/schedule"}
      fit:
        type: object
        additionalProperties: false
        required: [model]
        properties:
          model: {$ref: "#/$defs/model"}
          start: {$ref: "#/$defs/start"}
      smooth:
        type: object
        additionalProperties: false
        properties:
          times: {$ref: "#/$defs/range"}
      profile:
        type: object
        additionalProperties: false
        required: [parameter, grid, drop]
        properties:
          parameter: {$ref: "#/$defs/parameter"}
          grid: {$ref: "#/$defs/range"}
          drop: {$ref: "#/$defs/positive"}
      sample:
        type: object
        additionalProperties: false
        required: [seed, model, paths]
        properties:
          seed: {$ref: "#/$defs/seed"}
          model: {$ref: "#/$defs/model"}
          method: {enum: [gibbs, marginal]}
          chains: {type: integer, minimum: 1}
          burn_in: {type: integer, minimum: 0}
          draws: {type: integer, minimum: 100}
          paths: {type: integer, minimum: 2}
          start: {$ref: "#/$defs/start"}
          priors: {$ref: "#/$defs/priors"}
      plot:
        type: object
        additionalProperties: false
        properties:
          track: {$ref: "#/$defs/window"}
          metrics: {$ref: "#/$defs/nothing"}
          gap: {$ref: "#/$defs/window"}
          profile: {$ref: "#/$defs/nothing"}
          path: {$ref: "#/$defs/window"}
          joint: {$ref: "#/$defs/nothing"}
      printed: {type: object, additionalProperties: {type: number}}

  study:
    type: object
    additionalProperties: false
    required: [seeds]
    properties:
      seeds:
        type: [integer, object]
        minimum: 1
        additionalProperties: false
        required: [first, last]
        properties: {first: {$ref: "#/$defs/seed"}, last: {$ref: "#/$defs/seed"}}
      batch: {type: integer, minimum: 1, maximum: 100000}
      cases:
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {type: object}
      plot:
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {$ref: "#/$defs/study_figure"}
      # These are checked as a `cell`, once their lists have been crossed.
      simulate: true
      thin: true
      observe: true
      fit: true
      smooth: true
      metrics: true
  study_figure:
    type: object
    additionalProperties: false
    dependentRequired: {y: [x]}
    properties:
      x: {type: string}
      y: {type: string}
      titles: {type: object, additionalProperties: {type: string}}
      panels:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [statistic, of]
          properties:
            statistic:
              enum: [mean, bias, relative_bias, rmse, relative_rmse, coverage, width, ratio_to_linear, failed, boundary, separated]
            of: {type: array, minItems: 1, items: {type: string}}
            title: {type: string}
  cell:
    type: object
    additionalProperties: false
    required: [simulate, observe, fit]
    properties:
      simulate:
        type: object
        additionalProperties: false
        required: [model, times]
        if: {not: {required: [pilot]}}
        then: {required: [parameters]}
        properties:
          model: {$ref: "#/$defs/model"}
          parameters: {$ref: "#/$defs/parameters"}
          pilot:
            type: object
            additionalProperties: false
            required: [file]
            properties: {file: {type: string}, animal: {type: [string, integer]}, read: {type: object}}
          times: {$ref: "#/$defs/range"}
          axes: {enum: [1, 2]}
          velocity_variance: {type: number, minimum: 0}
      thin: {$ref: "#/$defs/schedule"}
      observe:
        type: object
        additionalProperties: false
        allOf:
          - description: give either tau or a mix of argos and gps; null takes a default away
            oneOf: [required: [tau], anyOf: [required: [argos], required: [gps]]]
        properties:
          tau: {type: number, minimum: 0}
          argos: {$ref: "#/$defs/shares", propertyNames: {enum: ["3", "2", "1", "0", A, B]}}
          gps: {$ref: "#/$defs/shares", propertyNames: {pattern: '^(?=.*[1-9])\d+(\.\d+)?$', description: an HDOP is a number above 0}}
      fit:
        type: object
        additionalProperties: false
        required: [model]
        properties:
          model: {anyOf: [$ref: "#/$defs/model", const: adaptive]}
          method: {enum: [auto, wald, profile, sample]}
          sample:
            type: object
            additionalProperties: false
            properties:
              method: {enum: [gibbs, marginal]}
              chains: {type: integer, minimum: 1}
              burn_in: {type: integer, minimum: 0}
              draws: {type: integer, minimum: 10}
              effective_draws: {type: integer, minimum: 1}
              priors: {$ref: "#/$defs/priors"}
          start: {$ref: "#/$defs/start"}
      smooth: {type: object, additionalProperties: false, properties: {interval: {$ref: "#/$defs/positive"}}}
      metrics:
        type: object
        additionalProperties: false
        properties:
          draws: {type: integer, minimum: 2, maximum: 10000}
          home_range: {type: number, minimum: 0.01, maximum: 0.99}
  shares: {type: object, minProperties: 1, additionalProperties: {$ref: "#/$defs/positive"}}
