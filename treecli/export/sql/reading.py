"""The first stages of a query, which turn the cells of the user's table into values, or NULL for missing ones.

They take a column of any type, since each loader guesses its own. A cell that they cannot read stops the query.
"""

from collections.abc import Iterable, Mapping

from treecli.data.schema import Kind
from treecli.export.inputs import Input
from treecli.export.sql.dialects import Dialect
from treecli.export.sql.expressions import case, number, threshold
from treecli.export.sql.stages import Stages
from treecli.export.sql.times import TimeParser

LOST_BY_PANDAS = frozenset({"NA", "None"})  # Its read_csv takes these nominal values for missing ones.


def read_inputs(stages: Stages, inputs: Iterable[Input], kept: Mapping[str, str]) -> None:
    """Leave a column for each input under its own name, beside the `kept` expressions."""
    dialect = stages.dialect
    named = {dialect.name(wanted.attribute.name): wanted for wanted in inputs}
    cells = {column: _read(dialect, stages.table, column, wanted) for column, wanted in named.items()}
    stages.add("inputs", {**kept, **cells}, comment="Missing and unknown values become NULL, and bad ones an error.")
    parser = TimeParser(stages)
    parsed = {
        c: parser.parse(c, wanted.attribute) for c, wanted in named.items() if wanted.attribute.kind in parser.KINDS
    }
    stages.add("parts", parser.parts)
    stages.add("times", parsed, drop=parser.parts, comment="Dates and times become milliseconds.")
    stages.add("bins", {column: _binned(dialect, column, wanted) for column, wanted in named.items() if wanted.bins})


def _read(dialect: Dialect, table: str, column: str, wanted: Input) -> str:
    """The value of a nominal or numeric cell, or the text of a date or time."""
    cell = f"source.{column}"
    spelled = dialect.text.format(cell)
    text, name = f"LOWER(TRIM({spelled}))", wanted.attribute.name
    if wanted.attribute.is_nominal:
        losses = {}  # These are the signs that a loader has lost values, each with its message.
        if wanted.needs_text:
            losses[f"{cell} IS NOT NULL AND {dialect.not_text.format(cell=cell)}"] = "must be loaded as text, but has"
        for lost in sorted(LOST_BY_PANDAS.intersection(wanted.values)):
            holds = f"{dialect.text.format(f'other.{column}')} = {dialect.literal(lost)}"
            sign = f"{cell} IS NULL AND (SELECT COUNT(*) FROM {table} AS other WHERE {holds}) = 0"
            losses[sign] = f"never has its value {lost}, which may have been loaded as"
        shown = f"COALESCE({text}, 'NULL')"
        stops = [(sign, dialect.text.format(dialect.failure(f"{name} {why} ", shown))) for sign, why in losses.items()]
        return dialect.exact.format(case(stops, _nominal(dialect, spelled, text, wanted)))
    value = text
    if wanted.attribute.kind is Kind.NUMERIC:
        failure = dialect.failure(f"{name} is not a plain number: ", text)
        value = dialect.number.format(cell=cell, text=text, fail=failure, double=dialect.double)
        for missing in wanted.missing_numbers:
            value = f"NULLIF({value}, {number(missing)})"
    return case([(f"{text} NOT IN ({', '.join(map(dialect.literal, wanted.missing_texts))})", value)])


def _nominal(dialect: Dialect, spelled: str, text: str, wanted: Input) -> str:
    literal = dialect.literal
    if wanted.by_text and all(spelling == value for spelling, value in wanted.by_text.items()):
        value = case([(f"{text} IN ({', '.join(map(literal, wanted.by_text))})", text)])
    else:
        value = case([(literal(spelling), literal(value)) for spelling, value in wanted.by_text.items()], of=text)
    listed = ", ".join(map(literal, wanted.exact))
    return case([(f"{form} IN ({listed})", form) for form in (spelled, f"TRIM({spelled})") if listed], value)


def _binned(dialect: Dialect, column: str, wanted: Input) -> str:
    assert wanted.bins
    tests = [f"{column} <= {threshold(wanted.attribute.kind, cut)}" for cut in wanted.bins.cuts.tolist()]
    labels = map(dialect.literal, wanted.bins.labels())
    return case(list(zip([*tests, f"{column} IS NOT NULL"], labels, strict=True)))
