"""What a user can say about how a model or a result is shown."""

from dataclasses import dataclass, field, fields

from treecli.render.screen import Screen
lazy from treecli.data.table import Table

type Rows = Table | None  # A dataclass evaluates its annotations, but not an alias, so the help need not import numpy.


@dataclass(eq=False, repr=False)
class View:
    """Each field but `screen` is the option of the same name. `api.formats` says which formats heed which."""

    screen: Screen = field(default_factory=Screen)
    depth: int | None = None  # A tree is folded below this.
    direction: str = "down"  # A drawn tree grows this way.
    table: str = "data"  # Exported SQL reads this table.
    keep: tuple[str, ...] = ()  # It passes these columns on.
    dialect: str = "portable"
    probabilities: bool = False
    segment: bool = False
    threshold: float | None = None
    test: Rows = None  # Rules are measured on this, not on the training rows.
    rows: Rows = None  # These go into a page.
    node: int | None = None  # Only this one is explained.
    member: int | None = None  # Only this tree of an ensemble is shown. It counts from 1.
    importance: bool = False
    only_class: str | None = None
    min_support: float = 0
    min_confidence: float = 0
    sort: str = "number"

    def chosen(self) -> dict[str, str]:
        """The fields that differ from their defaults, each with its option."""
        names = [f.name for f in fields(View) if f.name != "screen" and getattr(self, f.name) != f.default]
        return {name: f"--{name.replace('_', '-')}" for name in names}
