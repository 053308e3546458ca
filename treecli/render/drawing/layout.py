"""A tidy layout, after Reingold and Tilford: subtrees are pushed together until they would touch on some level."""

from collections.abc import Sequence
from dataclasses import dataclass

NEARLY_STRAIGHT = 14


@dataclass
class _Contour:
    """The first and the last extent of a subtree on each of its levels, from the deepest up, less `shift`."""

    levels: list[tuple[float, float]]
    shift: float = 0

    def distance_to(self, after: _Contour) -> float:
        """How far the next subtree must be moved to clear this one."""
        pairs = zip(reversed(self.levels), reversed(after.levels), strict=False)
        return max(mine[1] - theirs[0] for mine, theirs in pairs) + self.shift - after.shift

    def joined(self, other: _Contour) -> _Contour:
        """Only the shallower one is copied, which keeps the whole layout linear in the size of the tree."""
        deep, shallow = (self, other) if len(self.levels) >= len(other.levels) else (other, self)
        move = shallow.shift - deep.shift
        for level in range(-len(shallow.levels), 0):
            (first, last), (low, high) = deep.levels[level], shallow.levels[level]
            deep.levels[level] = min(first, low + move), max(last, high + move)
        return deep


def centres(parents: Sequence[int], breadths: Sequence[float]) -> list[float]:
    """Place each box across its level, with the root at 0. Parents come before their children."""
    children: list[list[int]] = [[] for _ in parents]
    for box, parent in enumerate(parents[1:], 1):
        children[parent].append(box)
    offsets = [0.0] * len(parents)  # Each is from the box's parent.
    contours: dict[int, _Contour] = {}
    for box in reversed(range(len(parents))):
        below = children[box]
        contour = contours.pop(below[0]) if below else _Contour([])
        for child in below[1:]:
            after = contours.pop(child)
            offsets[child] = contour.distance_to(after)
            after.shift += offsets[child]
            contour = contour.joined(after)
        middle = offsets[below[-1]] / 2 if below else 0
        # An edge that is nearly straight looks crooked, so it is made quite straight.
        middle = next((offsets[child] for child in below if abs(offsets[child] - middle) < NEARLY_STRAIGHT), middle)
        for child in below:
            offsets[child] -= middle
        contour.shift -= middle
        contour.levels.append((-breadths[box] / 2 - contour.shift, breadths[box] / 2 - contour.shift))
        contours[box] = contour
    for box, parent in enumerate(parents[1:], 1):
        offsets[box] += offsets[parent]
    return offsets
