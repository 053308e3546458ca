"""A query as a chain of stages, each of which adds columns to the rows of the one before.

No stage joins, groups or recurses, so rows stream through in order, and no expression nests deeper for a larger model.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from treecli.export.sql.dialects import Dialect
from treecli.export.sql.expressions import case

MOST_ARGUMENTS = 100  # SQLite's functions take 127.
MOST_COMPARED = 8  # Without GREATEST, the largest of n terms takes about n² / 2 comparisons.


class Stages:
    def __init__(self, dialect: Dialect, table: str, taken: Iterable[str]) -> None:
        """The query's own names begin with more underscores than any that is `taken`."""
        self.dialect, self.table = dialect, table
        self.prefix = "_" * (1 + max(len(name) - len(name.lstrip("_")) for name in taken))
        self.columns: list[str] = []
        self._from = f"{table} AS source"
        self._stages: list[list[str]] = []
        self._uses = Counter[str]()

    def fresh(self, word: str) -> str:
        """A name that has not been used yet."""
        self._uses[word] += 1
        return f"{self.prefix}{word}{self._uses[word] if self._uses[word] > 1 else ''}"

    def add(self, word: str, columns: Mapping[str, str], drop: Collection[str] = (), comment: str = "") -> None:
        """Add a stage with expressions by name. One that has an earlier column's name takes its place."""
        if not columns:
            return
        gone = {*drop, *columns}
        kept = [column for column in self.columns if column not in gone]
        carried = "".join(f" {column}," for column in (["*"] if kept and kept == self.columns else kept))
        name = self.fresh(word)
        opening = f"{name} AS (SELECT{carried}" + (f"  -- {comment}" if comment else "")
        ending = f"  FROM {self._from} {self.dialect.barrier}".rstrip()
        self._stages.append([opening, *_listed(columns), ending])
        self.columns, self._from = [*kept, *columns], name

    def largest(self, terms: Sequence[str]) -> str:
        """Add the stages that find the largest of the terms, and return its column."""
        size = MOST_ARGUMENTS if self.dialect.greatest else MOST_COMPARED
        own: Sequence[str] = ()
        while not own or len(own) > 1:
            groups = [terms[start : start + size] for start in range(0, len(terms), size)]
            columns = {self.fresh("most"): self._greatest(group) for group in groups}
            self.add("maxima", columns, drop=own)
            terms = own = list(columns)
        return own[0]

    def lines(self, title: str, results: Mapping[str, str]) -> Iterator[str]:
        # The title is not first, since a shell would take a query that begins with -- for an option.
        yield f"{'WITH' if self._stages else 'SELECT'}  -- {title}"
        for index, (opening, *body) in enumerate(self._stages):
            yield ("), " if index else "") + opening
            yield from body
        if self._stages:
            yield ") SELECT"
        yield from _listed(results)
        yield f"FROM {self._from}"

    def _greatest(self, terms: Sequence[str]) -> str:
        if self.dialect.greatest and len(terms) > 1:
            return f"{self.dialect.greatest}({', '.join(terms)})"
        return case(list(zip(leads(terms), terms, strict=False)), terms[-1])


def leads(terms: Sequence[str], slack: str = "") -> list[str]:
    """For each term but the last, a test that no later one is larger. The first to pass is the first largest."""
    return [
        " AND ".join(f"{term} >= {later}{slack}" for later in terms[index + 1 :])
        for index, term in enumerate(terms[:-1])
    ]


def _listed(columns: Mapping[str, str]) -> list[str]:
    items = [f"{expression} AS {name}" for name, expression in columns.items()]
    return [f"    {item}{',' if index < len(items) else ''}" for index, item in enumerate(items, 1)]
