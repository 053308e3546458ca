"""Long arrays as text, for ensembles: JSON's own lists would take several times the room and far longer to read.

A packed array is `TYPE:DECIMALS:BASE64`. The bytes are little-endian numbers of one of TYPES, and whole numbers are
divided by ten to the power of DECIMALS.
"""

import base64
import re
from typing import Any, NamedTuple

import numpy as np

from treecli.kernels.arrays import NDArray

RANGES = {name: (np.iinfo(name).min, np.iinfo(name).max) for name in ("u1", "u2", "i4")}
TYPES = (*RANGES, "f8")
DECIMALS = (0, 6)  # Printed thresholds usually have six.
HEADING = re.compile(rf"({'|'.join(TYPES)}):(\d):")


class Packed(NamedTuple):
    """Its text needs no escapes, so the writer need not look through it."""

    text: str


def packed(array: NDArray[Any]) -> Packed:
    """Use the smallest type that loses nothing."""
    low, high = float(array.min(initial=0)), float(array.max(initial=0))
    for decimals in DECIMALS:
        scale = 10**decimals
        for name, (least, most) in RANGES.items():
            if least <= low * scale and high * scale <= most:
                whole = (np.rint(array * scale) if decimals else array).astype(f"<{name}")
                if array.dtype.kind != "f" or (_scaled(whole, decimals) == array).all():
                    return _text(whole, name, decimals)
                break
    return _text(array.astype("<f8"), "f8", 0)


def unpacked(text: str) -> NDArray[Any]:
    """This raises ValueError for any text that `packed` cannot have written."""
    if not (heading := HEADING.match(text)):
        raise ValueError("not a packed array")
    return _scaled(
        np.frombuffer(base64.b64decode(text[heading.end() :], validate=True), f"<{heading[1]}"), int(heading[2])
    )


def _scaled(array: NDArray[Any], decimals: int) -> NDArray[Any]:
    return array / 10**decimals if decimals else array


def _text(array: NDArray[Any], name: str, decimals: int) -> Packed:
    return Packed(f"{name}:{decimals}:{base64.b64encode(array.data).decode()}")
