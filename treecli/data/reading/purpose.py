"""What a column's name and values suggest that it is for, where no format or option says."""

import re

import numpy as np

from treecli.data.parsing.numbers import is_number
from treecli.data.ranks import distinct_values
from treecli.data.table import Table
from treecli.kernels.arrays import Floats

ROWS_TO_TELL = 15  # In a shorter table, a real attribute may well look like a row number.

_SURELY_AN_ID = (
    r"(?i:(?:.*[\W_])?(?:id|key|index|idx)|id[\W_].*|row.?(?:names?|num|number|id)?|no\.?|nr\.?|#)"
    r"|.*[a-z]I[Dd]|Unnamed: \d+"
)
_ID_WORD = r".*(?:id|number)|num|no|nr|nbr|code|key|serial|identifier"
_ORDINARY_WORD = r".*(?:paid|acid|lipid|fluid|liquid|solid|thyroid|steroid)|aid|bid|grid|humid|(?:in)?valid|mid|rapid"

_CLASS_NAME = (
    r"(?:is |has )?(?:class|target|label|outcome|response|y|diagnosis|species|surviv(?:ed|al)|churn(?:ed)?|attrition"
    r"|exited|fraud|spam)(?: (?:class|label|flag|value|variable))?"
)
_OUTCOME_WORD = (
    r".*class(?:es)?|target|label|outcome|result|status|type|category|decision|grade|quality|rating|risk|digit|stage"
    r"|left|default(?:ed)?|approved|admit(?:ted)?|passed|died|death|disease|bought|purchased|converted|clicked|won"
)
_TARGET_NAME = r"target(?: value| variable)?"  # This name tells, however many values the column has.
_COUNT_NAME = r"(?:n|counts?|cnt|freq|frequency|cases|occurrences)(?: .*)?|.* (?:count|freq|frequency)"


def counts_rows(values: Floats) -> bool:
    """Tell whether the values count down the file from 0 or 1."""
    rows = len(values)
    if rows < ROWS_TO_TELL or values[0] not in (0, 1) or values[-1] != values[0] + rows - 1:
        return False
    return bool((np.diff(values) == 1).all())


def is_identifier(name: str, unnamed: bool, values: Floats) -> bool:
    """Tell whether these are whole numbers that never repeat, under no name or one such as `id` or `EmployeeNumber`."""
    last = _spaced(name).rpartition(" ")[2]
    if unnamed or re.fullmatch(_SURELY_AN_ID, name):
        fewest = 3
    elif re.fullmatch(_ID_WORD, last) and not re.fullmatch(_ORDINARY_WORD, last):
        fewest = ROWS_TO_TELL
    else:
        return False
    known = values[~np.isnan(values)]
    return len(known) >= fewest and bool((known == known.round()).all()) and len(distinct_values(known)) == len(known)


def likelier_target(table: Table) -> str | None:
    """Return the name of an attribute that looks more like a target than the table's target does."""
    schema, value_count = table.schema, table.value_count
    own = _spaced(schema.class_attribute.name)
    if any(re.fullmatch(f"{_CLASS_NAME}|{_OUTCOME_WORD}", word) for word in own.split()):
        return None

    most = min(30, len(table) // 2)
    names = {p: _spaced(schema.attributes[p].name) for p in schema.inputs if 2 <= value_count(p) <= most}
    # A numeric y is more often a coordinate than a class.
    found = [p for p, name in names.items() if re.fullmatch(_CLASS_NAME, name) and (name != "y" or value_count(p) == 2)]
    # The class then looks like a count.
    if not found and len(schema.classes) > 5 and all(map(is_number, schema.classes)):
        nominal = [p for p in names if schema.attributes[p].is_nominal]
        found = [p for p, name in names.items() if re.fullmatch(_OUTCOME_WORD, name) and value_count(p) == 2]
        found += [p for p in nominal if p == schema.inputs[0] or len(nominal) == 1]
    found += [p for p in schema.inputs if re.fullmatch(_TARGET_NAME, _spaced(schema.attributes[p].name))]
    return schema.attributes[found[0]].name if found else None


def are_counts(name: str, table: Table) -> bool:
    """Tell whether the weights in the named column count identical instances, as in a frequency table.

    Survey weights may be whole numbers too, but each stands for one respondent, who cannot be in two folds.
    A numeric target beside a count is often a group's mean, so there both the name and the rows must tell.
    """
    weights = table.weights
    if weights.max() <= 1 or not (weights == weights.round()).all():
        return False
    named = bool(re.fullmatch(_COUNT_NAME, _spaced(name)))
    if named == table.target.attribute.is_nominal:
        return named
    # A frequency table lists most combinations of values under several classes, and none twice under one.
    combinations = np.zeros(len(table), np.int64)
    for position in table.schema.inputs:
        _, combinations, sizes = np.unique(
            combinations << 32 | table.codes[position] + 1, return_inverse=True, return_counts=True
        )
        if 2 * np.count_nonzero(sizes == 1) > len(table):
            return False
    return len(distinct_values(combinations << 32 | table.codes[table.schema.target] + 1)) == len(table)


def _spaced(name: str) -> str:
    """Return the words of a name such as `EmployeeNumber` or `client_id`, in lower case."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return " ".join(words).lower()
