"""Filling lines with text, by any measure of width: a terminal's cells or a drawing's pixels."""

from collections.abc import Callable, Iterable


def filled(pieces: Iterable[str], width: float, measure: Callable[[str], float], indent: str = "") -> list[str]:
    """A line ends only between pieces. A piece has the space that follows it, which need not fit."""
    lines, used = [""], 0.0
    for piece in pieces:
        needed = measure(piece.rstrip())
        if used and needed and used + needed > width:
            lines.append(indent)
            used = measure(indent)
        lines[-1] += piece
        used += measure(piece)
    return [line.rstrip() for line in lines]
