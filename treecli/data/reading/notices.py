"""Notices about columns, gathered so that one cause gives one notice however many columns it affects."""

from collections.abc import Iterable
from typing import NamedTuple

from treecli.support.errors import notice

MOST_NAMED = 15


class ColumnNotice(NamedTuple):
    topic: str  # doubts with the same topic are merged
    column: str
    message: str  # whole, for this column alone
    rows: int = 0  # that are affected; 0 where it is the whole column


def report(doubts: Iterable[ColumnNotice]) -> None:
    """Give each topic's first message in full, and list the other columns after it."""
    topics: dict[str, list[ColumnNotice]] = {}
    for doubt in doubts:
        topics.setdefault(doubt.topic, []).append(doubt)
    for first, *others in topics.values():
        named = ", ".join(f"{doubt.column!r}{_count(doubt)}" for doubt in others[:MOST_NAMED])
        more = f" and {len(others) - MOST_NAMED:,} more" * (len(others) > MOST_NAMED)
        notice(f"{first.message}{_count(first)}" + f". Likewise {named}{more}" * bool(others))


def rows_text(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _count(doubt: ColumnNotice) -> str:
    return f" ({rows_text(doubt.rows)})" if doubt.rows else ""
