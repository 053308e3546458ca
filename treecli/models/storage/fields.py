"""Taking values out of a JSON document that anyone may have edited."""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from treecli.kernels.arrays import Floats, Ints, NDArray
from treecli.models.storage.packing import Packed, unpacked


class Damaged(Exception):
    """What is wrong with a document."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Damaged(complaint)


def laid_out(value: Any, indent: str = "") -> Iterator[str]:
    """Write JSON with a line for each member of the outer objects. `json.dumps(indent=)` would give each number one.

    It comes in pieces, so that a large ensemble is never copied whole. An iterator stands for a list of objects.
    """
    value = value.tolist() if isinstance(value, np.ndarray) else value
    deeper = indent + "  "
    if isinstance(value, dict) and value and len(indent) < 4:
        for place, (key, item) in enumerate(value.items()):
            yield f"{',' if place else '{'}\n{deeper}{_on_one_line(key)}: "
            yield from laid_out(item, deeper)
        yield f"\n{indent}}}"
    elif isinstance(value, Iterator) or (isinstance(value, list) and value and isinstance(value[0], dict)):
        for place, item in enumerate(value):
            yield f"{',' if place else '['}\n{deeper}"
            yield from laid_out(item, deeper)
        yield f"\n{indent}]"
    else:
        yield _on_one_line(value)


def _on_one_line(value: Any) -> str:
    if isinstance(value, Packed):
        return f'"{value.text}"'
    if isinstance(value, dict):
        return "{" + ",".join(f"{_on_one_line(key)}:{_on_one_line(item)}" for key, item in value.items()) + "}"
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text if text.isprintable() else json.dumps(value, separators=(",", ":"))  # The file may go to a terminal.


def parse(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Damaged(f"it is not valid JSON ({error})") from None


def class_factors(document: Any, classes: int) -> Floats | None:
    if document.get("class_factors") is None:
        return None
    require(classes, "a numeric target has no class factors")
    return numbers(document, "class_factors", classes, 1e-300, 1e300)


def plain_values(document: Any, key: str) -> dict[str, Any]:
    """Take an object of numbers, texts, booleans and nulls."""
    values = member(document, key, dict)
    for name, value in values.items():
        fits = _is_text(value) if type(value) is str else math.isfinite(value) if type(value) is float else True
        require(
            fits and _is_text(name) and not isinstance(value, list | dict), f"{key!r} has an entry that is not plain"
        )
    return values


def member[Value](document: Any, key: str, kind: type[Value]) -> Value:
    require(isinstance(document, dict) and key in document, f"{key!r} is missing")
    value = document[key]
    require(type(value) is kind, f"{key!r} has the wrong type")
    require(kind is not str or _is_text(value), f"{key!r} is not valid text")
    return value


def number(document: Any, key: str, low: float = -math.inf, high: float = math.inf) -> float:
    require(isinstance(document, dict) and key in document, f"{key!r} is missing")
    return float(numbers({key: [document[key]]}, key, low=low, high=high)[0])


def texts(document: Any, key: str) -> tuple[str, ...]:
    values = member(document, key, list)
    require(all(type(value) is str for value in values) and _is_text("".join(values)), f"{key!r} must list text")
    return tuple(values)


def numbers(
    document: Any, key: str, length: int | None = None, low: float = -math.inf, high: float = math.inf
) -> Floats:
    values = _array(document, key, {int, float}, np.float64, length)
    require((np.isfinite(values) & (values >= low) & (values <= high)).all(), f"{key!r} has a number out of range")
    return values


def integers(document: Any, key: str, length: int | None, low: int, high: int) -> Ints:
    """Take whole numbers from `low` up to and including `high`."""
    values = _array(document, key, {int}, np.int32, length)
    require(((values >= low) & (values <= high)).all(), f"{key!r} has a number out of range")
    return values


def _array(document: Any, key: str, kinds: set[type], dtype: type, length: int | None) -> NDArray[Any]:
    if isinstance(document, dict) and type(document.get(key)) is str:
        return _unpacked_array(document[key], key, dtype, length)
    values = member(document, key, list)
    require(length in (None, len(values)), f"{key!r} has {len(values)} entries, {length} expected")
    require(set(map(type, values)) <= kinds, f"{key!r} has an entry of the wrong type")
    try:
        return np.array(values, dtype)
    except OverflowError:
        raise Damaged(f"{key!r} has a number out of range") from None


def _unpacked_array(text: str, key: str, dtype: type, length: int | None) -> NDArray[Any]:
    try:
        values: NDArray[Any] = unpacked(text).astype(dtype, casting="safe")
    except ValueError, TypeError:
        raise Damaged(f"{key!r} has the wrong type") from None
    require(length in (None, len(values)), f"{key!r} has {len(values)} entries, {length} expected")
    return values


def _is_text(value: str) -> bool:
    """JSON can spell half of a surrogate pair, which cannot be printed."""
    return value.isascii() or value.encode(errors="replace").decode() == value
