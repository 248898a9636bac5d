import os
from pathlib import Path

from truepath.sources import PACKAGE, sources_of
from truepath.workflow.manifests import manifest


def sources(tmp_path, text):
    script = tmp_path / "script.py"
    script.write_text(text)
    return {Path(path).relative_to(PACKAGE).as_posix() for path in sources_of(script)}


def test_imports_are_followed_through_the_package_and_no_further(tmp_path):
    found = sources(tmp_path, "import numpy\nfrom truepath.analysis import geometry")
    assert found == {"analysis/geometry.py", "arrays.py"}


def test_a_late_import_counts_unless_it_only_draws(tmp_path):
    text = "def late():\n    from truepath.errors import InputError\n    import truepath.outputs.figures"
    assert sources(tmp_path, text) == {"errors.py"}


def test_a_script_that_draws_depends_on_the_style(tmp_path):
    assert "outputs/figures/style.py" in sources(tmp_path, "from truepath.outputs.figures.style import INK")


def test_a_manifest_is_rewritten_only_when_it_differs(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import truepath.errors")
    path = Path(manifest(script, tmp_path))
    current = path.read_text()
    assert current.endswith("  errors.py\n")
    os.utime(path, (0, 0))
    manifest(script, tmp_path)
    assert path.stat().st_mtime == 0
    path.write_text("an older checksum  errors.py\n")
    manifest(script, tmp_path)
    assert path.read_text() == current
