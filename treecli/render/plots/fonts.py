"""Fonts for text in any script. matplotlib falls back only on the fonts that it is told to."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from treecli.support.errors import notice


@lru_cache(maxsize=8)
def fallback_families(characters: frozenset[str]) -> tuple[list[str], list[str]]:
    """Installed families that have the characters that the usual font lacks, and the characters that none has."""
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    lacking = {c for c in characters if not usual.get_char_index(ord(c)) and unicodedata.category(c)[0] != "C"}
    families = []
    for font in _installed_fonts() if lacking else ():
        if found := {character for character in lacking if font.get_char_index(ord(character))}:
            font_manager.fontManager.addfont(str(font.fname))  # matplotlib's own list misses newer fonts.
            families.append(font.family_name)
            if not (lacking := lacking - found):
                break
    return families, sorted(lacking)


def tell_of_missing(characters: list[str]) -> None:
    script = unicodedata.name(characters[0], "").split(" ")[0]
    if script in ("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "FULLWIDTH", "IDEOGRAPHIC"):
        font = "Noto Sans CJK"
    elif unicodedata.category(characters[0])[0] in "LM" and script:
        font = f"Noto Sans {script.title()}"
    else:
        font = "Noto Emoji or Noto Sans Symbols"
    notice(
        f"no installed font has {' '.join(characters[:5])}{' and more' if characters[5:] else ''}, so the PNG has "
        f"boxes in their place; install a font such as {font}, or use SVG"
    )


def _installed_fonts() -> Iterator[FT2Font]:
    """Plain sans-serif fonts come first. Those of colour emoji have only bitmaps, which matplotlib cannot scale."""

    def rank(path: str) -> tuple[bool, bool, int, str]:
        return "sans" not in path.lower(), "regular" not in path.lower(), len(path), path

    for path in sorted(font_manager.findSystemFonts(), key=rank):
        with suppress(OSError, RuntimeError):
            if (font := FT2Font(path)).scalable and "lastresort" not in font.family_name.lower().replace(" ", ""):
                yield font
