"""The notebooks in workflow/notebooks/ and docs/projects/, run and rendered to results/notebooks/."""

from truepath.defaults import DEFAULT_MODEL, EXAMPLES
from truepath.workflow.manifests import library_manifest

NOTEBOOKS = HOME / "workflow" / "notebooks"
WALKTHROUGH = {"file": "results/notebooks/example.csv", "model": DEFAULT_MODEL, **settings.get("notebooks", {})}
PROJECTS = {page.stem: page for page in sorted((HOME / "docs" / "projects").glob("*.md"))}

# The tables that each tutorial's notebook reads. An analysis that lacks one gets no notebook.
LESSONS = {
    "crw": ["truth", "fixes", "fit", "smoothed"],
    "irregular": ["truth", "fixes", "fit", "smoothed", "profile", "thinned_profile"],
    "bayes": ["truth", "fixes", "chain", "lengths", "posterior"],
}
TAUGHT = [name for name, needs in LESSONS.items() if name in ANALYSES and list(tables(name, needs)) == needs]


def notebook_text(wildcards):
    return PROJECTS.get(wildcards.notebook, NOTEBOOKS / f"{wildcards.notebook}.py")


def notebook_inputs(wildcards):
    if wildcards.notebook not in LESSONS:
        return notebook_parameters(wildcards)["file"]
    return [*tables(wildcards.notebook, LESSONS[wildcards.notebook]).values(), *rules.summarise.output]


def notebook_parameters(wildcards):
    if wildcards.notebook in PROJECTS:
        return {"file": f"results/notebooks/{wildcards.notebook}.csv"}
    if wildcards.notebook not in LESSONS:
        return WALKTHROUGH
    analysis = ANALYSES[wildcards.notebook]
    return {"results": "results/tutorials", "true_values": true_values(analysis)}


rule example:
    input:
        code=code("example.py"),
    output:
        fixes="results/notebooks/{kind}.csv",
    wildcard_constraints:
        kind="|".join(EXAMPLES),
    script:
        "../scripts/example.py"


rule run_notebook:
    input:
        text=notebook_text,
        data=notebook_inputs,
        # A notebook may call anything in the library.
        library=library_manifest(Path(".snakemake", "sources")),
    output:
        notebook="results/notebooks/{notebook}.ipynb",
        page=report("results/notebooks/{notebook}.html", category="Notebooks"),
    params:
        parameters=notebook_parameters,
    script:
        "../scripts/run_notebook.py"


rule notebooks:
    input:
        expand(rules.run_notebook.output, notebook=[*TAUGHT, "distance"]),


rule projects:
    input:
        expand(rules.run_notebook.output, notebook=PROJECTS),
