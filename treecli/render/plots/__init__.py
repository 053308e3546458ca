"""Pictures, by matplotlib. Each is a function that fills a figure."""

import io
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from treecli.support.errors import TreecliError

try:
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    from treecli.render.plots.fonts import fallback_families, tell_of_missing
except ImportError:
    raise TreecliError("plots and PNG need matplotlib: in treecli's folder, run `pip install '.[plot]'`") from None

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
    with _style(), _without_font_warnings():
        figure = Plot(layout="constrained")
        fill(figure, *subject)
    return figure


def picture(figure: Figure, format: str, dpi: float = 130) -> bytes:
    content = io.BytesIO()
    if format == "png" and (missing := add_fonts(figure)):  # An SVG is drawn with its reader's fonts.
        tell_of_missing(missing)
    with _without_font_warnings():
        figure.savefig(content, format=format, dpi=dpi, metadata={"Date": None} if format == "svg" else {})
    return content.getvalue()


def add_fonts(figure: Figure) -> list[str]:
    """Give a figure's text the fonts that its scripts need, and return the characters that no font has."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    families, missing = fallback_families(frozenset("".join(text.get_text() for text in texts)))
    for text in texts:
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))
    return missing


@contextmanager
def _without_font_warnings() -> Iterator[None]:
    """matplotlib would warn of each missing glyph, and of each fallback font that has no bold."""
    logger = logging.getLogger("matplotlib.font_manager")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            yield
    finally:
        logger.disabled = was_disabled


def _style() -> AbstractContextManager[None]:
    """Of the user's own settings only the fonts are kept, which labels may need. Others, such as TeX, break plots."""
    fonts: Any = {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key.startswith("font.")}
    return matplotlib.style.context(["default", fonts, STYLE])
