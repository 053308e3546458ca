"""Users' text, made safe to print."""

import re

# Control characters, line separators, the marks that turn text around, and halves of surrogate pairs.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|&~$]|<(?![= ]))", r"\\\1", printable(text))


def latex_text(text: str) -> str:
    named = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater"}
    escapes = {character: f"\\{name}{{}}" for character, name in (named | {"|": "textbar"}).items()}
    escapes |= {character: f"\\{character}" for character in "&%$#_{}"} | {"[": "{[}", "*": "{*}"}
    return printable(text).translate(str.maketrans(escapes)).replace("--", "-{}-")


def printable(text: str) -> str:
    """Put a text on one line, with everything that a terminal would act on spelled out as an escape."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)
