"""Pictures, by matplotlib. Each is a function that fills a figure."""

import io
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from treecli.support.errors import TreecliError

try:
    import matplotlib.style
    from matplotlib.figure import Figure
except ImportError:
    raise TreecliError("plots need matplotlib: install treecli with the extra `plot`") from None

STYLE: Any = {
    "text.parse_math": False,  # A value with dollar signs is text.
    "svg.fonttype": "none",
    "svg.hashsalt": "treecli",  # With no date either, the same command gives the same bytes.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


class Plot(Figure):
    """A figure that keeps its style wherever it is saved, since matplotlib makes the labels of ticks only then."""

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with _style():
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> bytes:
        """A notebook shows it without pyplot."""
        return picture(self, "png")


def draw(fill: Callable[..., None], *subject: Any) -> Figure:
    with _style():
        figure = Plot(layout="constrained")
        fill(figure, *subject)
    return figure


def picture(figure: Figure, format: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=format, dpi=130, metadata={"Date": None} if format == "svg" else {})
    return content.getvalue()


def _style() -> AbstractContextManager[None]:
    """Of the user's own settings only the fonts are kept, which labels may need. Others, such as TeX, break plots."""
    fonts: Any = {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key.startswith("font.")}
    return matplotlib.style.context(["default", fonts, STYLE])
