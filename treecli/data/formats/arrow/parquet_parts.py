"""Finding the parts of a Parquet table in a folder, as Spark, Hive, Dask and pandas write them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote

from treecli.support.errors import DataError, notice

_NULL = "__HIVE_DEFAULT_PARTITION__"


class Part(NamedTuple):
    file: str | BinaryIO
    name: str  # Messages use this name.
    partition: dict[str, str | None]  # Folders named `column=value` give all the part's rows those values.


def find_parts(folder: str) -> list[Part]:
    """List the parts in the order of their names, with part 2 before part 10."""
    root, parts, others = Path(folder), [], []
    if (root / "_delta_log").is_dir() or any(root.glob("metadata/*.metadata.json")):
        cause = "the parts of a Delta Lake or Iceberg table can hold deleted rows; export it as plain Parquet"
        raise DataError(cause, folder)
    try:
        for path in _files(root):
            if _is_parquet(path):
                pairs = [name.split("=", 1) for name in path.relative_to(root).parent.parts if "=" in name]
                partition = {unquote(name): None if value == _NULL else unquote(value) for name, value in pairs}
                parts.append(Part(str(path), str(path), partition))
            else:
                others.append(path.name)
    except OSError as error:
        raise DataError(error.strerror or str(error), error.filename or folder) from None
    if not parts:
        raise DataError("this is a folder, and has no Parquet files in it", folder)
    if others:
        more = f" and {len(others) - 1:,} more" if len(others) > 1 else ""
        notice(f"{folder}: skipped {others[0]!r}{more}, as only the Parquet files of a folder are read")
    return parts


def _files(folder: Path) -> Iterator[Path]:
    """Names that begin with `_` or `.` are the writer's own: `_SUCCESS`, checksums and unfinished work."""
    for path in sorted(folder.iterdir(), key=_natural_order):
        if not path.name.startswith(("_", ".")) or (path.is_dir() and "=" in path.name):
            yield from _files(path) if path.is_dir() else [path]


def _is_parquet(path: Path) -> bool:
    """Hive's parts have no suffix. One that has is not opened here, so that a damaged part is an error."""
    if path.suffix in (".parquet", ".parq", ".pq"):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PAR1"


def _natural_order(path: Path) -> list[str | int]:
    return [int(piece) if index % 2 else piece for index, piece in enumerate(re.split(r"([0-9]+)", path.name))]
