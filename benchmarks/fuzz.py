"""Fuzz the parsers of dates, coordinates, delimited text, reports and GPX.

uv run --with atheris python benchmarks/fuzz.py FOLDER -max_total_time=1200 -rss_limit_mb=2000 -timeout=60

Files in FOLDER/corpus are seeds, and the other arguments go to libFuzzer. Any outcome but fixes or an
InputError is a finding, and so is a warning or a slow input. The first of each kind is saved in FOLDER.
"""

import sys
import time
import traceback
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["truepath"]):
    from truepath.errors import InputError
    from truepath.reading import read_rows

FOLDER = Path(sys.argv[1])
SLOW_SECONDS = 3
# An input whose first byte is a key here gives the cells that vary in a table. Any other is a whole file.
TEMPLATES = {
    b"1": (b"time\tlon\tlat", b"%s\t10.5\t60.25"),
    b"2": (b"date\ttime\tlon\tlat", b"%s\t10.5\t60.25"),
    b"3": (b"time\tlon\tlat", b"2021-03-21 14:30\t%s"),
}
SEEDS = [
    b"12021-03-21T14:30:00.5+02:00\n21 March 2021 2:30 p.m.\n21.03.21 14h30\n20210321143000",
    b"144276.6041667\n1616337000",
    b"221/03/2021\t14:30\n100321\t1430\n2021-03-21\t0.6",
    b"310\xc2\xb030'W\t60 15 00 S\n1030.5\t6015.2N\n-10,5\t(60.25)",
    b'<gpx><trk><name>a</name><trkpt lat="6" lon="1"><time>2021-03-21T15:30:00Z</time></trkpt></trk></gpx>',
]


def check(data):
    if data[:1] in TEMPLATES:
        header, row = TEMPLATES[data[:1]]
        data = b"\n".join([header, *(row % cells for cells in data[1:].split(b"\n"))])
    (path := FOLDER / "input").write_bytes(data)
    start, kind = time.process_time(), None
    try:
        with warnings.catch_warnings(action="error"):
            reading = read_rows(path)
            reading.account()
        assert not reading.fixes.filter(["id", "time", "lon", "lat", "x", "y"]).isna().any(axis=None)
    except InputError:
        pass
    except Exception as error:
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "truepath" in frame.filename]
        kind = f"{type(error).__name__}-{ours[-1].name if ours else 'result'}"
    kind = "slow" if time.process_time() - start > SLOW_SECONDS else kind
    if kind and not (FOLDER / kind).exists():
        (FOLDER / kind).write_bytes(data)


if __name__ == "__main__":
    (corpus := FOLDER / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={FOLDER}/", *sys.argv[2:]], check)
    atheris.Fuzz()
