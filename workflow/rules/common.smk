"""What every part of the workflow shares: a checked config, each script's sources, and one run at a time."""

from filelock import FileLock, Timeout
from snakemake.exceptions import WorkflowError

from truepath.errors import InputError
from truepath.workflow import name_interpreter_plainly
from truepath.workflow.configuration import checked
from truepath.workflow.manifests import manifest

HOME = Path(workflow.basedir)

name_interpreter_plainly()

try:
    settings = checked(config, HOME / "config" / "schema.yaml")
except InputError as error:
    raise WorkflowError(str(error)) from None


def code(script):
    """An input for a rule, so that it reruns when library code that its script uses changes."""
    return manifest(HOME / "workflow" / "scripts" / script, Path(".snakemake", "sources"))


only_run = FileLock(".snakemake/run.lock", blocking=False)


onstart:
    try:
        only_run.acquire()
    except Timeout:
        raise WorkflowError("The workflow is already running in this folder. Wait for it to end.") from None
