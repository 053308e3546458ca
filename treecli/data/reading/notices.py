"""Notices about columns, gathered so that one cause gives one notice however many columns it affects."""

from collections.abc import Iterable
from typing import NamedTuple

from treecli.support.errors import notice

MOST_NAMED = 15


class ColumnNotice(NamedTuple):
    topic: str  # Notices with the same topic are merged.
    column: str
    message: str  # This is the whole message, as if no other column had it.
    rows: int = 0  # This many rows are affected. It is 0 where the whole column is.


def report(notices: Iterable[ColumnNotice]) -> None:
    """Give each topic's first message in full, and list the other columns after it."""
    topics: dict[str, list[ColumnNotice]] = {}
    for note in notices:
        topics.setdefault(note.topic, []).append(note)
    for first, *others in topics.values():
        named = ", ".join(f"{note.column!r}{_count(note)}" for note in others[:MOST_NAMED])
        more = f" and {len(others) - MOST_NAMED:,} more" if len(others) > MOST_NAMED else ""
        notice(f"{first.message}{_count(first)}" + (f". Likewise {named}{more}" if others else ""))


def rows_text(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _count(note: ColumnNotice) -> str:
    return f" ({rows_text(note.rows)})" if note.rows else ""
