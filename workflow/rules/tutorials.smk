"""The tutorials, from seed numbers to results/tutorials/. Every analysis in the config shares these rules.

Each rule gets only its own section of the config, so a changed setting reruns only what depends on it.
"""

ANALYSES = settings["tutorials"]


wildcard_constraints:
    analysis=r"\w+",


def section(*keys):
    """A function that gives a job this part of its analysis's settings."""

    def look_up(wildcards):
        found = ANALYSES[wildcards.analysis]
        for key in keys:
            found = found[key.format(**wildcards)]
        return found

    return look_up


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


rule tutorials:
    input:
        expand(rules.observe.output, analysis=ANALYSES),
        expand(rules.thin.output, analysis=[name for name in ANALYSES if "thin" in ANALYSES[name]]),
