"""Animals' ids in any script. matplotlib's own font lacks many, and draws empty boxes with a warning."""

from collections.abc import Sequence
from functools import cache

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text


def make_legible(*texts: Text) -> None:
    """Fall back on installed fonts. A letter that none has is written as its code point, such as <U+6D77>."""
    for text in texts:
        own = get_font(findfont(text.get_fontproperties()))
        missing = [letter for letter in dict.fromkeys(text.get_text()) if not own.get_char_index(ord(letter))]
        if not missing:
            continue
        families = {letter: _family_with(letter) for letter in missing}
        spelt = {ord(letter): f"<U+{ord(letter):04X}>" for letter, family in families.items() if not family}
        fallbacks = dict.fromkeys(filter(None, families.values()))
        # Few fonts of other scripts have a bold face.
        text.set(fontfamily=[*text.get_fontfamily(), *fallbacks], fontweight="normal")
        text.set_text(text.get_text().translate(spelt))


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Label the y axis at 0, 1 and so on. Ticks are written again when drawn, so they are set once more."""
    axes.set_yticks(range(len(names)), names)
    make_legible(*(labels := axes.get_yticklabels()))
    axes.set_yticks(range(len(names)), [label.get_text() for label in labels])


@cache
def _family_with(letter: str) -> str:
    having = (family for family, path in _regular_fonts() if get_font(path).get_char_index(ord(letter)))
    return next(having, "") if letter.isprintable() else ""


@cache
def _regular_fonts() -> list[tuple[str, str]]:
    """Each family and its file, sans-serif first. Last Resort has only a placeholder for each script."""
    names = {font.name for font in fontManager.ttflist if (font.weight, font.style) == (400, "normal")}
    usable = [name for name in names if "lastresort" not in name.lower().replace(" ", "")]
    usable.sort(key=lambda name: ("Sans" not in name, name))
    return [(name, findfont(FontProperties(family=[name]))) for name in usable]
