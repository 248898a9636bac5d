import errno
import subprocess
import sys
from pathlib import Path

import pytest

from truepath.errors import InputError
from truepath.run.folder import publishing


def publish(folder, inputs=(), then=lambda: None, **texts):
    with publishing(folder, texts, inputs, {}) as draft:
        for name, text in texts.items():
            (draft.files / name).write_text(text)
        then()


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != "run.json"}


def test_a_run_replaces_all_of_the_last_one_and_nothing_else(tmp_path):
    (tmp_path / "notes").write_text("mine")
    publish(tmp_path, positions="old", draws="old")
    publish(tmp_path, positions="new")
    assert contents(tmp_path) == {"notes": "mine", "positions": "new"}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("animals", "not written by"),
        ("Animals", "not written by"),
        ("run.json", "not written by"),
        ("draws", "changed"),
    ],
)
def test_a_file_that_holds_the_users_work_stops_the_run(tmp_path, name, words):
    publish(tmp_path, draws="old")
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=words):
        publish(tmp_path, then=lambda: pytest.fail("the work began"), animals="new")
    assert contents(tmp_path) == before


def test_a_file_saved_during_the_run_is_kept(tmp_path):
    with pytest.raises(InputError, match="not written by"):
        publish(tmp_path, then=lambda: (tmp_path / "fixes").write_text("mine"), fixes="new")
    assert contents(tmp_path) == {"fixes": "mine"}


def test_an_input_is_not_replaced_even_if_a_run_wrote_it(tmp_path):
    publish(tmp_path, fixes="old")
    with pytest.raises(InputError, match="is an input"):
        publish(tmp_path, [tmp_path / ".." / tmp_path.name / "fixes"], fixes="new")


def test_a_full_disk_leaves_the_last_run_whole(tmp_path):
    def fill():
        raise OSError(errno.ENOSPC, "No space left on device")

    publish(tmp_path, positions="old")
    with pytest.raises(InputError, match=r"No space left.*Free some space"):
        publish(tmp_path, then=fill, positions="new")
    assert contents(tmp_path) == {"positions": "old"}


@pytest.mark.parametrize("failing", range(6))
def test_a_file_that_cannot_be_moved_undoes_the_swap(tmp_path, monkeypatch, failing):
    publish(tmp_path, a="old", b="old")
    moves, replace = iter(range(99)), Path.replace

    def locked_once(path, target):
        if next(moves) == failing:
            raise PermissionError(errno.EACCES, "In use")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", locked_once)
    with pytest.raises(InputError, match="In use"):
        publish(tmp_path, a="new", c="new")
    assert contents(tmp_path) == {"a": "old", "b": "old"}
    publish(tmp_path, a="new")


def test_a_second_run_is_turned_away_and_a_killed_one_leaves_no_trace(tmp_path):
    publish(tmp_path, positions="old")
    code = (
        "import sys, pathlib; from truepath.run.folder import publishing\n"
        "with publishing(pathlib.Path(sys.argv[1]), ['positions'], [], {}) as draft:\n"
        "    (draft.files / 'positions').write_text('half'); print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], stdin=-1, stdout=-1) as other:
        other.stdout.readline()
        with pytest.raises(InputError, match="Another run"):
            publish(tmp_path, positions="new")
        other.kill()
    assert (tmp_path / "positions").read_text() == "old"
    publish(tmp_path, draws="new")
    assert contents(tmp_path) == {"draws": "new"}
