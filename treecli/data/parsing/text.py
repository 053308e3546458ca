"""Missing values, and the guard that keeps a spreadsheet from taking a value for a formula."""

import re
import unicodedata

# In any case. The first two mean nothing else anywhere, and the next only if --nominal says so.
ALWAYS_MISSING = frozenset({"", "?"})
MISSING_NOMINAL = ALWAYS_MISSING | {"n/a", "#n/a", "null", "(null)", "nan", "<na>", "\\n", "#null!"}
MISSING_NUMBERS = MISSING_NOMINAL | {
    *("na", "n.a.", "n.a", "nat", "none", "nil", "missing", "unknown", "-", "--", "---", "\u2013", "\u2014", ".", ".."),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?"),
}

_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")

# Signs and plain numbers are harmless. A value that looks guarded already is guarded again, so that it reads back.
_FORMULA = r"'*(?![-+]+\Z|[-+][$€£]?[\d., ]+(?:[eE][-+]?\d+)?[%€]?\Z|[=@]\Z)(?: *[-+=@]|[\t\r])"


def guarded(text: str) -> str:
    return "'" + text if not text[:1].isalnum() and re.match(_FORMULA, text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and re.match(_FORMULA, text) else text


def folded(text: str) -> str:
    """Remove differences of case, of full-width letters and of a final full stop."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".") or text


def cleaned(text: str) -> str:
    """Remove padding, the guard against formulas, and differences that cannot be seen."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return unguarded(text.strip())


def loosely(value: str) -> str:
    """Spreadsheets turn True into TRUE, databases turn it into 1, and pandas turns 1 into 1.0."""
    text = re.sub(r"^(-?\d+)[.,]0+$", r"\1", folded(cleaned(value)))
    return {"true": "1", "false": "0"}.get(text, text)
