"""The tutorials, from seed numbers to results/tutorials/. Every analysis in the config shares these rules.

Each rule gets only its own section of the config, so a changed setting reruns only what depends on it.
"""

ANALYSES = settings.get("tutorials", {})

# Each table that an analysis can make, and the sections that it takes to make it.
TABLES = {
    "truth": ("results/tutorials/simulate/{analysis}.csv", {"simulate"}),
    "fixes": ("results/tutorials/observe/{analysis}.csv", {"observe"}),
    "thinned": ("results/tutorials/thin/{analysis}.csv", {"thin"}),
    "fit": ("results/tutorials/fit/{analysis}.csv", {"fit"}),
    "smoothed": ("results/tutorials/smooth/{analysis}.csv", {"smooth"}),
    "profile": ("results/tutorials/profile/{analysis}.observe.csv", {"profile"}),
    "thinned_profile": ("results/tutorials/profile/{analysis}.thin.csv", {"profile", "thin"}),
    "chain": ("results/tutorials/sample/{analysis}.chain.csv", {"sample"}),
    "lengths": ("results/tutorials/sample/{analysis}.lengths.csv", {"sample"}),
    "posterior": ("results/tutorials/sample/{analysis}.path.csv", {"sample"}),
}

# The tables that each kind of figure shows.
FIGURES = {
    "track": ["truth", "fixes", "smoothed"],
    "metrics": ["truth", "fixes", "smoothed"],
    "gap": ["truth", "fixes", "smoothed"],
    "profile": ["profile", "thinned_profile"],
    "path": ["truth", "fixes", "posterior"],
    "joint": ["chain"],
}


wildcard_constraints:
    analysis=r"\w+",
    source="observe|thin",
    figure="[a-z]+",


def section(stage):
    return lambda wildcards: ANALYSES[wildcards.analysis].get(stage, {})


def tables(analysis, names=TABLES):
    """The files of those tables that the analysis makes."""
    made = [name for name in names if TABLES[name][1] <= set(ANALYSES[analysis])]
    return {name: TABLES[name][0].format(analysis=analysis) for name in made}


def true_values(analysis):
    return {**analysis["simulate"]["parameters"], "tau": analysis["observe"]["tau"]}


def figure_settings(wildcards):
    """A figure of a path has a window of time; a figure of parameters marks their true values."""
    analysis = ANALYSES[wildcards.analysis]
    if "truth" in FIGURES[wildcards.figure]:
        return analysis["plot"][wildcards.figure]
    return {"true_values": true_values(analysis)}


rule simulate:
    input:
        code=code("simulate.py"),
    output:
        truth="results/tutorials/simulate/{analysis}.csv",
        stream="results/tutorials/simulate/{analysis}.stream.json",
    params:
        settings=section("simulate"),
    script:
        "../scripts/simulate.py"


rule observe:
    input:
        truth=rules.simulate.output.truth,
        stream=rules.simulate.output.stream,
        code=code("observe.py"),
    output:
        fixes="results/tutorials/observe/{analysis}.csv",
    params:
        settings=section("observe"),
    script:
        "../scripts/observe.py"


rule thin:
    input:
        fixes=rules.observe.output.fixes,
        code=code("thin.py"),
    output:
        fixes="results/tutorials/thin/{analysis}.csv",
    params:
        settings=section("thin"),
    script:
        "../scripts/thin.py"


rule fit:
    input:
        fixes=rules.observe.output.fixes,
        code=code("fit.py"),
    output:
        fit="results/tutorials/fit/{analysis}.csv",
    params:
        fit=section("fit"),
    script:
        "../scripts/fit.py"


rule smooth:
    input:
        fixes=rules.observe.output.fixes,
        fit=rules.fit.output.fit,
        code=code("smooth.py"),
    output:
        smoothed="results/tutorials/smooth/{analysis}.csv",
    params:
        fit=section("fit"),
        settings=section("smooth"),
    script:
        "../scripts/smooth.py"


rule profile:
    input:
        fixes="results/tutorials/{source}/{analysis}.csv",
        code=code("profile.py"),
    output:
        profile="results/tutorials/profile/{analysis}.{source}.csv",
    params:
        fit=section("fit"),
        settings=section("profile"),
    script:
        "../scripts/profile.py"


rule sample:
    input:
        fixes=rules.observe.output.fixes,
        code=code("sample.py"),
    output:
        chain="results/tutorials/sample/{analysis}.chain.csv",
        lengths="results/tutorials/sample/{analysis}.lengths.csv",
        path="results/tutorials/sample/{analysis}.path.csv",
    params:
        settings=section("sample"),
    script:
        "../scripts/sample.py"


rule plot:
    input:
        unpack(lambda wildcards: tables(wildcards.analysis, FIGURES[wildcards.figure])),
        code=code("plot.py"),
    output:
        report("results/tutorials/figures/{analysis}_{figure}.png", category="Tutorials"),
        "results/tutorials/figures/{analysis}_{figure}.pdf",
    params:
        settings=figure_settings,
    script:
        "../scripts/plot.py"


rule summarise:
    input:
        tables=[path for analysis in ANALYSES for path in tables(analysis).values()],
        code=code("summarise.py"),
    output:
        summary=report("results/tutorials/summary.csv", category="Tutorials"),
    params:
        tables={analysis: tables(analysis) for analysis in ANALYSES},
        printed={analysis: ANALYSES[analysis].get("printed", {}) for analysis in ANALYSES},
    script:
        "../scripts/summarise.py"


rule tutorials:
    input:
        rules.summarise.output,
        [
            expand(rules.plot.output, analysis=analysis, figure=stages.get("plot", {}))
            for analysis, stages in ANALYSES.items()
        ],
