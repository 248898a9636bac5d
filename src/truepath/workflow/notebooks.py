"""A notebook kept as text, run with its parameters, and rendered as a page that needs no network."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import papermill
from nbconvert import HTMLExporter
from traitlets.config import Config

from truepath.errors import InputError
from truepath.outputs.files import atomic_write

_OFFLINE = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
# Jupyter's own page would fetch MathJax and RequireJS, which these notebooks do not use.
_PAGE = f"""
{{% extends "lab/index.html.j2" %}}
{{% block html_head_js %}}<meta http-equiv="Content-Security-Policy" content="{_OFFLINE}">{{% endblock %}}
{{% block html_head_js_mathjax %}}{{% endblock %}}
{{% block html_head_js_mermaidjs %}}{{% endblock %}}
{{% block html_head_css %}}
<style>main {{ max-width: 880px; margin: auto; --jp-content-font-size1: 15px }}</style>
{{% endblock %}}
"""
_PICTURE, _LOCAL_LINK = r"(?m)^!\[.*\)$", r"\[([^]]*)\]\(\.\./[^)]*\)"


def run_notebook(text: str, parameters: Mapping[str, Any], notebook: str, page: str) -> None:
    with atomic_write(notebook) as scratch, TemporaryDirectory() as private:
        # Where it can, the kernel listens on a file of ours, and not on a port that other users could reach.
        socket = {} if os.name == "nt" else {"transport": "ipc", "ip": str(Path(private, "kernel"))}
        jupytext.write(_standing_alone(jupytext.read(text)), scratch)
        try:
            done = papermill.execute_notebook(
                scratch,
                scratch,
                dict(parameters),
                kernel_name="python3",
                language="python",
                progress_bar=False,
                config=Config(KernelManager=socket),
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == InputError.__name__:
                raise InputError(error.evalue) from None
            raise
    # The page shows the values that were used, and not the defaults above them.
    done.cells = [cell for cell in done.cells if "parameters" not in cell.metadata.tags]
    exporter = HTMLExporter(raw_template=_PAGE, exclude_input_prompt=True, exclude_output_prompt=True)
    html, _ = exporter.from_notebook_node(done, {"metadata": {"name": Path(text).stem}})
    with atomic_write(page) as scratch:
        scratch.write_text(html, encoding="utf-8")


def _standing_alone(notebook: Any) -> Any:
    """A page of the manual loses its stored pictures, which it draws again, and its links to other pages."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(_LOCAL_LINK, r"\1", re.sub(_PICTURE, "", cell.source))
    return notebook
