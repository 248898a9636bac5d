import pytest

from truepath.outputs.files import atomic_write


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path):
    target = tmp_path / "new folder" / "out.txt"
    with atomic_write(target) as scratch:
        scratch.write_text("old")

    def interrupted():
        with atomic_write(target) as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in target.parent.iterdir()] == ["old"]
