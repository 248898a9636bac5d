"""truepath's workflow. config/config.yaml holds every setting, and src/truepath all the logic."""

from pathlib import Path


configfile: Path(workflow.basedir, "config", "config.yaml")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/tutorials.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/tracks.smk"
include: "workflow/rules/notebooks.smk"


rule all:
    default_target: True
    input:
        rules.tutorials.input,
