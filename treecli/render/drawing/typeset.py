"""Measuring and wrapping text without a font library, so that an SVG needs none and is the same on every machine."""

import re
import unicodedata
from functools import lru_cache

from treecli.render.filling import filled

# These are the widths of DejaVu Sans, in hundredths of the font size. Verdana's are alike, and other fonts' are less.
ASCII_WIDTHS = {
    30: "'IJijl",
    35: " ,./:;\\f|·",
    40: "!()-[]t",
    45: '"r',
    50: "*_`",
    55: "?Lcsz",
    60: "FPkvxy",
    65: "$0123456789EKSTYabdeghnopqu{}",
    70: "ABCRVXZ",
    80: "&DGHNOQU",
    85: "#+<=>^w~≤≥≠",
    100: "%@MWm",
}
WIDTHS = {character: width / 100 for width, characters in ASCII_WIDTHS.items() for character in characters}
BOLD = 1.14  # Bold text is this much wider.
MOST_LINES = 8
SLACK = 1.25  # A text or a word may be this much too wide, rather than leave a scrap on a line of its own.

# A line ends between the items of a list; or else between words, but not after a comparison's sign; or else anywhere.
BREAKS = (
    re.compile("(?<=, )"),
    re.compile(r"(?<=[^<>=≤≥≠] )|(?<=\w[-_/])(?=\w)|(?<=[a-z]{2})(?=[A-Z])"),
    re.compile(""),
)


@lru_cache(maxsize=1 << 14)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * (BOLD if bold else 1) * sum(WIDTHS.get(character) or _width(character) for character in text)


@lru_cache(maxsize=1 << 14)
def wrapped(text: str, width: float, size: float, bold: bool = False) -> tuple[str, ...]:
    """Wrap a name or a test. A very long one loses lines from its middle, since its start and its end tell most."""
    lines = filled(_pieces(text, SLACK * width, size, bold), width, lambda piece: text_width(piece, size, bold))
    return tuple(lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 3], "…", *lines[-2:]])


def paragraph(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Wrap sentences, whole and strictly within the width."""
    words = (piece for word in re.split("(?<= )", text) for piece in _pieces(word, width, size, bold))
    return filled(words, width, lambda piece: text_width(piece, size, bold))


def _pieces(text: str, width: float, size: float, bold: bool, level: int = 0) -> list[str]:
    """Each piece is broken only if it does not fit a line, and then in the next best way."""
    if level == len(BREAKS) or text_width(text.rstrip(), size, bold) <= width:
        return [text]
    return [piece for part in BREAKS[level].split(text) for piece in _pieces(part, width, size, bold, level + 1)]


def _width(character: str) -> float:
    """Beyond ASCII this errs on the wide side."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    return WIDTHS.get(unicodedata.normalize("NFD", character)[0]) or (0.72 if character.islower() else 0.9)
