"""A figure to hand to a user, who may show or save it without knowing of the house style."""

import io
from typing import Any

from matplotlib.figure import Figure

from truepath.outputs.figures.style import house_style


class Picture(Figure):
    @house_style
    def savefig(self, *args: Any, **kwargs: Any) -> None:
        super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        """Jupyter shows a plain figure only once pyplot has been used."""
        self.savefig(image := io.BytesIO(), format="png", dpi=110)
        return image.getvalue()
