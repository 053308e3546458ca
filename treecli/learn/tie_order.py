"""Weka's sort. It is not stable, and its order among equal keys shows in RIPPER's classes and in rankings."""

from collections.abc import Sequence


def weka_order(keys: Sequence[float]) -> list[int]:
    """The positions of the keys from the lowest up, by a median-of-three quicksort."""
    items = list(range(len(keys)))

    def exchange(i: int, j: int) -> None:
        items[i], items[j] = items[j], items[i]

    def order(*pairs: tuple[int, int]) -> None:
        for i, j in pairs:
            if keys[items[i]] > keys[items[j]]:
                exchange(i, j)

    pending = [(0, len(items) - 1)]
    while pending:
        low, high = pending.pop()
        middle = (low + high) // 2
        if high > low:
            order((low, middle), (low, high), (middle, high))
        if high - low < 3:
            continue
        exchange(middle, high - 1)
        pivot, rising, falling = keys[items[high - 1]], low, high - 1
        while True:
            rising, falling = rising + 1, falling - 1
            while keys[items[rising]] < pivot:
                rising += 1
            while keys[items[falling]] > pivot:
                falling -= 1
            if rising >= falling:
                break
            exchange(rising, falling)
        exchange(rising, high - 1)
        pending += [(low, rising - 1), (rising + 1, high)]
    return items
