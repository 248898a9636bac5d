"""Simulation studies, from the config to results/studies/. A job is one cell's batch of seeds.

Batches are kept under a digest of their cell's settings, so every study that has that cell shares them.
"""

from truepath.studies.design import batches, cells, digest

STUDIES = settings.get("studies", {})
CELLS = {name: cells(study) for name, study in STUDIES.items()}
CELL_SETTINGS = {cell.key: cell.settings for study in CELLS.values() for cell in study}


wildcard_constraints:
    study=r"[A-Za-z0-9]\w*",
    first=r"\d+",
    last=r"\d+",


def pilot_of(cell):
    movement = cell["simulate"]
    return {"model": movement["model"], **movement["pilot"]} if "pilot" in movement else None


PILOTS = {digest(pilot): pilot for pilot in map(pilot_of, CELL_SETTINGS.values()) if pilot}


def fitted_pilot(wildcards):
    pilot = pilot_of(CELL_SETTINGS[wildcards.cell])
    return expand(rules.pilot.output, pilot=digest(pilot)) if pilot else []


def cells_with_files(wildcards):
    seeds = batches(STUDIES[wildcards.study])
    ends = {"first": [part[0] for part in seeds], "last": [part[-1] for part in seeds]}
    return [
        {
            "labels": cell.labels,
            "key": cell.key,
            "files": expand(rules.replicate.output, zip, cell=[cell.key] * len(seeds), **ends),
        }
        for cell in CELLS[wildcards.study]
    ]


def study_figures(study):
    return STUDIES[study].get("plot") or {"overview": {}}


rule pilot:
    input:
        track=lambda wildcards: PILOTS[wildcards.pilot]["file"],
        code=code("pilot.py"),
    output:
        parameters="results/studies/_pilots/{pilot}.csv",
    params:
        settings=lambda wildcards: PILOTS[wildcards.pilot],
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: 2000 * attempt,
        runtime=lambda wildcards, attempt: 20 * attempt,
    script:
        "../scripts/pilot.py"


rule replicate:
    input:
        pilot=fitted_pilot,
        code=code("replicate.py"),
    output:
        rows="results/studies/_batches/{cell}/{first}-{last}.parquet",
    params:
        settings=lambda wildcards: CELL_SETTINGS[wildcards.cell],
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: 1000 * attempt,
        # Minutes: ten to start, and a second a seed, which is many times what the shipped studies need.
        runtime=lambda wildcards, attempt: (10 + (int(wildcards.last) - int(wildcards.first)) // 60) * attempt,
    script:
        "../scripts/replicate.py"


rule summarise_study:
    input:
        batches=lambda wildcards: [file for cell in cells_with_files(wildcards) for file in cell["files"]],
        code=code("summarise_study.py"),
    output:
        replicates="results/studies/{study}/replicates.csv",
        summary=report("results/studies/{study}/summary.csv", category="Studies", subcategory="{study}"),
        settings="results/studies/{study}/cells.json",
    params:
        cells=cells_with_files,
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: 1000 * attempt,
        runtime=lambda wildcards, attempt: 60 * attempt,
    script:
        "../scripts/summarise_study.py"


rule plot_study:
    localrule: True
    input:
        summary=rules.summarise_study.output.summary,
        code=code("plot_study.py"),
    output:
        report("results/studies/{study}/figures/{name}.png", category="Studies", subcategory="{study}"),
        "results/studies/{study}/figures/{name}.pdf",
    params:
        settings=lambda wildcards: study_figures(wildcards.study)[wildcards.name],
    script:
        "../scripts/plot_study.py"


rule studies:
    input:
        [
            expand(rules.plot_study.output, study=study, name=study_figures(study))
            for study in ([str(settings["study"])] if settings.get("study") else STUDIES)
        ],
        expand(rules.summarise_study.output, study=settings.get("study") or STUDIES),
