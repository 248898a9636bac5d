"""Your own tracks, from the files named in the config to results/tracks/. A job is a bundle of animals.

Which animals there are is known only once the files are read, so reading is a checkpoint.
"""

from truepath.workflow.manifests import library_manifest
from truepath.workflow.tracks import FINISHED, FOLDER, RETRY, Tracks

CACHE = f"{FOLDER}/cache"
TRACK_SECTION = settings.get("tracks", {})

try:
    TRACKS = Tracks.of(TRACK_SECTION)
except InputError as error:
    raise WorkflowError(str(error)) from None


wildcard_constraints:
    bundle="[0-9a-f]+",


def animal_fits(wildcards):
    jobs = Path(checkpoints.read_tracks.get().output.jobs)
    return expand(rules.fit_animals.output.finished, bundle=sorted(job.stem for job in jobs.glob("*.pickle")))


def track_output(name):
    """`snakemake --report` gathers the files that are short, however long the tracks."""
    short = name in ("report.html", "animals.csv", "parameters.csv", "comparison.csv")
    return report(f"{FOLDER}/{name}", category="Tracks") if short else f"{FOLDER}/{name}"


checkpoint read_tracks:
    localrule: True
    input:
        files=lambda wildcards: list(TRACKS.stamps()),
        code=code("read_tracks.py"),
    output:
        plan=f"{CACHE}/plan.pickle",
        jobs=directory(f"{CACHE}/jobs"),
    params:
        settings=lambda wildcards: TRACK_SECTION,
        stamps=lambda wildcards: TRACKS.stamps(),
        fits=f"{CACHE}/fits",
    script:
        "../scripts/read_tracks.py"


rule fit_animals:
    input:
        # Each reading writes the bundle again, but never adds to it or changes a job.
        jobs=ancient(f"{CACHE}/jobs/{{bundle}}.pickle"),
        code=code("fit_animals.py"),
    output:
        finished=f"{CACHE}/fits/{{bundle}}/{FINISHED}",
    threads: 1
    resources:
        # A million fixes fill about 100 MB of a bundle. As one track, with a barrier and every
        # question, they need about 8.5 GB and 32 minutes.
        mem_mb=lambda wildcards, input, attempt: round(2000 + 90 * input.size_mb) * attempt,
        runtime=lambda wildcards, input, attempt: round(20 + 0.6 * input.size_mb) * attempt,
    script:
        "../scripts/fit_animals.py"


rule tracks:
    # Questions about pairs are too much work for a cluster's login node.
    localrule: TRACKS.settings.encounters is None and not TRACKS.settings.ranges
    input:
        plan=rules.read_tracks.output.plan,
        fits=animal_fits,
        code=code("gather_tracks.py"),
        # The figures are imported late, so the script's own sources leave them out.
        library=library_manifest(Path(".snakemake", "sources")),
    output:
        # Not run.json: Snakemake would delete it first, and with it the list of the last run's files.
        [track_output(name) for name in TRACKS.settings.outputs()],
    params:
        fits=f"{CACHE}/fits",
        retry=Path(CACHE, RETRY).read_text() if Path(CACHE, RETRY).is_file() else "",
    # A job that asks for more cores than any node has would wait for ever.
    threads: 1 if TRACKS.settings.encounters is None else 2
    resources:
        # A million fixes fill about 200 MB of the input.
        mem_mb=lambda wildcards, input, attempt: round(3000 + 20 * input.size_mb) * attempt,
        runtime=lambda wildcards, attempt: 120 * attempt,
    script:
        "../scripts/gather_tracks.py"
