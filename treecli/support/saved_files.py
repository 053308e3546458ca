"""Telling a saved model from data by its first bytes, so that one is never read as the other."""

import os
import re

_MODEL = re.compile(rb'\W*{\s*"format"\s*:\s*"treecli model"')
SAVED_MODEL = "this is a saved model, not data"


def starts_as_model(start: bytes | bytearray) -> bool:
    return bool(_MODEL.match(start[:200]))


def is_model_file(path: str) -> bool:
    """A pipe is not looked at, since that would use up what it holds."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as stream:
        return starts_as_model(stream.read(200))
