import textwrap

import pytest

from truepath.reading import read


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes as a file, and give its path."""

    def save(content, name="track.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
        )
        return path

    return save


@pytest.fixture
def fixes_of(saved):
    """The fixes in a file that holds this text."""
    return lambda text, **options: read(saved(text), **options)
