"""Finding the columns that options name."""

from collections.abc import Iterable, Sequence

from treecli.support.errors import DataError


class ColumnNames:
    def __init__(self, names: Sequence[str], source: str, unused: Iterable[int] = ()) -> None:
        self.names = names
        self.source = source
        self.exact = {name: position for position, name in enumerate(names)}
        self.used = sorted(set(range(len(names))) - set(unused))

    def by_name(self, name: str) -> int | None:
        """Find the column with exactly that name, or else the only one that differs in case, padding or word
        separators.
        """
        if name in self.exact:
            return self.exact[name]
        alike = [position for position, other in enumerate(self.names) if _loosely(other) == _loosely(name)]
        return alike[0] if len(alike) == 1 else None

    def find(self, choice: str) -> int | None:
        """Find a column by name, by position from 1, or as `first` or `last`."""
        if choice in ("first", "last") and self.used:
            return self.used[0 if choice == "first" else -1]
        position = self.by_name(choice)
        if position is None and choice.isdecimal() and len(choice) < 9 and 1 <= int(choice) <= len(self.names):
            return int(choice) - 1
        return position

    def one(self, choice: str, flag: str) -> int:
        position = self.find(choice)
        if position is None:
            names = ", ".join(map(repr, self.names[:12])) + (", …" if len(self.names) > 12 else "")
            raise DataError(f"{flag} {choice!r} is not a column; there are {names}", self.source)
        return position

    def several(self, choices: Iterable[str], flag: str) -> list[int]:
        """Each choice may also be a range, such as `2-5` or `3-last`."""
        positions: list[int] = []
        for choice in choices:
            ends = [self.find(end) for end in choice.split("-")] if self.find(choice) is None else []
            if len(ends) == 2 and ends[0] is not None and ends[1] is not None and ends[0] <= ends[1]:
                positions += range(ends[0], ends[1] + 1)
            else:
                positions.append(self.one(choice, flag))
        return list(dict.fromkeys(positions))


def _loosely(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())
