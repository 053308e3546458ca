"""Decoding the small text files that go with the data: C4.5's names, and costs."""

import codecs
from contextlib import suppress

from treecli.support.errors import DataError, OptionError
from treecli.support.files import read_bytes

# Comments and prose may hold any bytes, so one that cannot be decoded is only marked, by a code that no text has.
_UNDECODED = "\udfff"
codecs.register_error("treecli.mark", lambda error: (_UNDECODED, error.end))


def read_side_file(path: str, encoding: str | None) -> str:
    """`encoding` is the data's. This file may come from elsewhere, so if it is plainly Unicode it is read as that."""
    content = read_bytes(path)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32" if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)) else "utf-16"
    elif b"\0" not in content:
        with suppress(UnicodeError):
            return content.decode("utf-8-sig")
    try:
        return content.decode(encoding or "utf-8", "treecli.mark").removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        raise OptionError(f"--encoding {encoding} is not a known text encoding") from None


def check_decoded(text: str, encoding: str | None, path: str, line: int | None = None) -> None:
    """Refuse a part of such a file that is to be used, if it had bytes that could not be decoded."""
    if _UNDECODED in text:
        cause = f"this is not {encoding or 'utf-8'} text; name its encoding, as in --encoding cp1252"
        raise DataError(cause, path, line)
