"""Deciding whether a target holds classes or numbers, and checking that it can be learned."""

from collections.abc import Sequence
lazy import shlex

import numpy as np

from treecli.data.limits import MAX_CLASSES, check_limit, check_target_range
from treecli.data.ranks import distinct_values
from treecli.data.reading import inference, purpose
from treecli.data.reading.inference import TypedColumn
from treecli.data.reading.notices import ColumnNotice
from treecli.data.table import Table
from treecli.kernels.arrays import Floats
from treecli.support.errors import DataError, notice

# A target with this many different whole numbers may as well be classes as a count or a score.
UNCLEAR = range(10, 31)
_TAKEN_AS_NUMERIC = "is taken as numeric; to make each value a class, use --nominal"
_TAKEN_AS_NOMINAL = "is taken as nominal, with a class for each; to predict a number, use --numeric"


def typed_target(column: TypedColumn, source: str, declared: bool, needed: str | None) -> TypedColumn:
    """Type a target of numbers that no option has settled.

    `declared` says that the file calls it numeric, and `needed` is the only kind that the learner takes, if any.
    """
    if needed == "numeric":
        return column
    name, values = column.attribute.name, np.asarray(column.values)
    known = values[~np.isnan(values)]
    distinct = distinct_values(known)
    count, whole = len(distinct), bool((distinct == distinct.round()).all())
    if _is_continuous(distinct, whole, len(known)):
        unclear = whole and count in UNCLEAR and not declared
    elif declared and not needed and count > UNCLEAR.start:
        unclear = True
    else:
        column = inference.numbers_as_nominal(name, values, source)
        unclear = count >= UNCLEAR.start or (count > 2 and (declared or not whole))
    cause = _TAKEN_AS_NOMINAL if column.attribute.is_nominal else _TAKEN_AS_NUMERIC
    message = f"{source}: the target {name!r} has {count:,} different numbers, and {cause} {shlex.quote(name)}"
    return column._replace(notices=(ColumnNotice("target", name, message),)) if unclear else column


def check_target(table: Table, lines: Sequence[int], guessed: bool) -> None:
    """Refuse a target that cannot be learned, and point out one that looks like the wrong column."""
    target, source = table.target, table.source
    name, is_nominal = target.attribute.name, target.attribute.is_nominal
    what = "class" if is_nominal else "target"
    check_limit(target.class_count, MAX_CLASSES, f"classes in {name!r} (choose another column with --class)", source)
    if not is_nominal:
        check_target_range(target.values, name, lines, source)
    unlabelled = np.flatnonzero(target.classes < 0)
    if len(unlabelled) == len(table):
        raise DataError(f"no row has a value for the {what}, {name!r}; choose another with --class", source)
    if len(unlabelled):
        rows = "1 row has" if len(unlabelled) == 1 else f"{len(unlabelled):,} rows have"
        notice(f"{source}: {rows} no {what} and will be skipped, the first on line {lines[int(unlabelled[0])]}")
    assert table.schema.target is not None
    if len(table.schema.attributes) == 1:
        notice(f"{source} has only one column; if it should have more, see --delimiter")
    elif guessed and (likelier := purpose.likelier_target(table)):
        cause = f"the {what} is the last column, {name!r}, but {likelier!r} looks likelier"
        notice(f"{source}: {cause}; choose one with --class")
    elif table.value_count(table.schema.target) == 1:
        notice(f"{source}: every row has the same {name!r}; choose the {what} with --class")
    elif target.class_count > max(10, 0.9 * len(table)):
        notice(f"{source}: nearly every row has its own {name!r}; choose the class with --class")
    elif guessed and not is_nominal and purpose.is_identifier(name, False, target.values):
        notice(f"{source}: the target is the last column, {name!r}, which looks like an identifier; see --class")


def _is_continuous(distinct: Floats, whole: bool, rows: int) -> bool:
    """Classes recur, and where there are many of them they are numbered from 0 or 1."""
    count = len(distinct)
    if not whole:
        return count > min(10, rows / 3)
    numbered = count > 0 and distinct[0] in (0, 1) and distinct[-1] - distinct[0] == count - 1
    return count > max(5, rows / 2) or count > max(UNCLEAR[-1], numbered * rows**0.5)
