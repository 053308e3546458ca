"""Discretizing a whole file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from treecli.data.formats.opening import Source, open_reader, rereadable
from treecli.data.formats.reader import TextColumn
from treecli.data.options import ReadOptions
from treecli.data.reading.column_names import ColumnNames
from treecli.data.reading.training import read_table
from treecli.data.sample import Sample
from treecli.data.schema import Attribute, Kind
from treecli.data.table import Table
from treecli.data.writing.rewrite import Replacement, rewritten
from treecli.learn.discretize.methods import learn_cuts
from treecli.learn.options import Settings
from treecli.models.storage.cuts import CutsFile
from treecli.support.errors import DataError, notice


@dataclass(eq=False, repr=False)
class Binning:
    source: Source
    options: ReadOptions
    table: Table
    saved: CutsFile

    @classmethod
    def learned(
        cls, source: Source, options: ReadOptions, settings: Settings, columns: Sequence[str], invert: bool
    ) -> Binning:
        source = rereadable(source)
        table = read_table(source, options if settings["method"] == "mdl" else replace(options, target=None))
        attributes = table.schema.attributes
        names = ColumnNames([attribute.name for attribute in attributes], table.source)
        names.used = [position for position in names.used if not attributes[position].left_out] or names.used
        target = names.one(options.target or "last", "--class") if table.schema.target is None else table.schema.target
        names.used = list(range(len(attributes)))
        positions = [position for position in table.schema.inputs if position != target]
        named = names.several(columns, "--columns")
        if table.schema.target in map(names.find, columns) and not invert:
            cause = f"mdl cannot bin the target, {attributes[target].name!r}, as it cuts by the target's classes"
            raise DataError(f"{cause}; use --method width or --method frequency", table.source)
        if columns and not invert:
            for choice in columns:  # A range may take in nominal attributes, as in Weka.
                if (position := names.find(choice)) is not None and not attributes[position].is_number:
                    raise DataError(
                        f"--columns names {attributes[position].name!r}, which is not numeric", table.source
                    )
            alone = {names.find(choice) for choice in columns}
            positions = [position for position in sorted(named) if position in positions or position in alone]
        else:
            positions = [position for position in positions if position not in named]
            if attributes[target].is_number and table.schema.target is None:
                notice(f"{attributes[target].name!r} is left alone as the target; --columns can name it to bin it too")
        cuts = learn_cuts(Sample.of(table), positions, settings["method"], settings)
        if not cuts.bins:
            notice(f"{table.source} has no numeric column to bin")
        return cls(source, options, table, CutsFile(cuts, False, "readable"))

    @classmethod
    def applied(cls, source: Source, options: ReadOptions, saved: CutsFile) -> Binning:
        source, bins = rereadable(source), saved.cuts.bins
        numeric, dates = saved.cuts.names(Kind.NUMERIC), saved.cuts.names(Kind.DATE)
        with open_reader(source, options) as reader:
            names = ColumnNames([attribute.name for attribute in reader.attributes], reader.source)
        renamed = {names.names[names.one(name, "the cuts'")]: found for name, found in bins.items()}
        table = read_table(source, replace(options, target=None, numeric=numeric, date=(*options.date, *dates)))
        for name, found in renamed.items():
            if found.kind is Kind.TIME and table.schema.attributes[table.schema.positions[name]].kind is not Kind.TIME:
                raise DataError(f"the cuts of {name!r} are times, but not all of its values here are", table.source)
        return cls(source, options, table, saved._replace(cuts=replace(saved.cuts, bins=renamed)))

    def with_class(self) -> Table:
        """Return the table with its class, where it has one: only `mdl` needs it to find cuts."""
        if self.table.schema.target is None:
            with suppress(DataError):
                table = read_table(self.source, self.options)
                if table.target.attribute.is_nominal and all(
                    table.schema.attributes[table.schema.positions[name]].is_number for name in self.saved.cuts.bins
                ):
                    return table
        return self.table

    def file(self, format: str | None, on_terminal: bool) -> Iterator[bytes | bytearray]:
        replacements = {name: self.columns_for(name) for name in self.saved.cuts.bins}
        return rewritten(self.source, self.options, self.table, replacements, format, on_terminal)

    def columns_for(self, name: str) -> Replacement:
        whole, values = self.saved.cuts.bins[name], self.table.column(self.table.schema.positions[name])
        parts = whole.as_binary(name) if self.saved.binary else {name: whole}
        labels = {part: bins.labels(self.saved.labels) for part, bins in parts.items()}
        return [
            (Attribute(p, Kind.NOMINAL, labels[p]), TextColumn(labels[p], bins.codes(values)))
            for p, bins in parts.items()
        ]
