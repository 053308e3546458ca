"""What a user can say about how to read a file."""

from dataclasses import dataclass


@dataclass(eq=False, repr=False)
class ReadOptions:
    """Each field is the command-line option of the same name. What is left unsaid is worked out from the file."""

    # --class: a name, a position from 1, "first" or "last". "" is the file's own class, or else the last; None is none.
    target: str | None = ""
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None  # False stands for --no-header.
    missing: tuple[str, ...] = ()  # Each is a spelling for all columns, or COLUMN=SPELLING.
    nominal: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    weight: str | None = None
    group: str | None = None
    time: str | None = None  # This column orders the folds. It is always read, and never learned from.
