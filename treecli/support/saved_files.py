"""Telling a saved model from data, so that one is never read as the other.

No format of data is JSON, so the first bytes tell whether a file can be data. A model's keys may be in any order.
"""

import os
import re

MODEL_FORMAT = "treecli model"
SAVED_MODEL = "this is a saved model, not data"
START_BYTES = 1000

_OBJECT = re.compile(rb'[\s\xef\xbb\xbf\xfe\xff]*{\s*"[^"\n]*"\s*:')  # It may follow a byte-order mark.
_FORMAT = re.compile(rb'"format"\s*:\s*"%b"' % MODEL_FORMAT.encode())


def starts_as_json(start: bytes | bytearray) -> bool:
    return bool(_OBJECT.match(_narrowed(start[:START_BYTES])))


def is_model(content: bytes | bytearray) -> bool:
    return starts_as_json(content) and bool(_FORMAT.search(_narrowed(content)))


def is_model_file(path: str) -> bool:
    """A pipe is not looked at, since that would use up what it holds."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as stream:
        start = stream.read(START_BYTES)
        return starts_as_json(start) and (is_model(start) or is_model(start + stream.read()))


def _narrowed(content: bytes | bytearray) -> bytes | bytearray:
    """PowerShell's > writes UTF-16, which is ASCII once its NULs are gone."""
    return content.replace(b"\0", b"")
