import matplotlib as mpl
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from truepath.outputs.figures.style import ESTIMATE, PAPER, house_style, save_figure


@house_style
def draw():
    figure = Figure()
    axes = figure.subplots()
    axes.plot([0, 1], [1, 0], **ESTIMATE)
    axes.set_title(r"seal $\nonsense$")
    return figure


def test_the_style_reaches_the_figure_and_not_the_users_settings():
    before = dict(mpl.rcParams.copy().items())
    assert to_hex(draw().get_facecolor()) == PAPER
    assert dict(mpl.rcParams.copy().items()) == before


def test_a_figure_is_saved_in_each_format_with_no_date(tmp_path):
    save_figure(draw(), tmp_path / "a.png", tmp_path / "a.pdf")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"CreationDate" not in pdf
