"""A two-valued attribute for each cut, as Weka's Discretize -D makes. Unlike bins, these keep the values' order."""

from dataclasses import dataclass, replace

from treecli.data.sample import Sample
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.table import Table
from treecli.kernels.arrays import Ints
from treecli.models.cuts import Bins, Cuts
from treecli.models.model import Model


@dataclass(eq=False, repr=False)
class BinaryCuts(Cuts):
    """An attribute with several cuts becomes several attributes, so positions differ from the table's."""

    def sources(self, raw: Schema) -> list[int]:
        """Return, for each new attribute, the position of the one that it is made from."""
        return [position for position, _, _ in self._parts(raw)]

    def schema(self, raw: Schema, style: str = "readable") -> Schema:
        attributes = tuple(
            raw.attributes[position] if bins is None else Attribute(name, Kind.NOMINAL, bins.labels(style))
            for position, name, bins in self._parts(raw)
        )
        return replace(raw, attributes=attributes, target=self.sources(raw).index(raw.target or 0))

    def apply(self, table: Table, rows: Ints) -> Table:
        columns = [
            table.column(position, rows) if bins is None else bins.codes(table.column(position, rows))
            for position, _, bins in self._parts(table.schema)
        ]
        binary = Table.of(self.schema(table.schema), list(columns), table.weights[rows], table.source)
        return replace(binary, groups=None if table.groups is None else table.groups[rows], counted=table.counted)

    def _parts(self, raw: Schema) -> list[tuple[int, str, Bins | None]]:
        parts: list[tuple[int, str, Bins | None]] = []
        for position, name in enumerate(attribute.name for attribute in raw.attributes):
            own = self.bins[name].as_binary(name) if name in self.bins else {name: None}
            parts += [(position, part, bins) for part, bins in own.items()]
        return parts


@dataclass(eq=False, repr=False, kw_only=True)
class BinaryModel(Model):
    """It can be evaluated and shown, but the model file and the exports have no place for its attributes."""

    cuts: BinaryCuts

    def tested(self) -> set[int]:
        sources = self.cuts.sources(self.schema)
        return {sources[position] for position in self.hypothesis.tested()}

    def scored(self, sample: Sample) -> Model:
        if not self.hypothesis.takes_training_score:
            return self
        return replace(self, training=replace(self.training, score=self.score(sample)))
