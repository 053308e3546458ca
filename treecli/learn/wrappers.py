"""Learners that change what another learner sees, or how its model decides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from treecli.data.positive import positive_class
from treecli.data.reading.column_names import ColumnNames
from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid
from treecli.learn.discretize.options import SUPERVISED
from treecli.learn.learner import Learner, Observer, check_trainable
from treecli.learn.options import Settings
from treecli.models.cuts import Cuts
from treecli.models.ensemble import Ensemble
from treecli.models.model import Model
from treecli.support.errors import DataError
lazy from treecli.learn.discretize.binary import BinaryCuts, BinaryModel
lazy from treecli.learn.discretize.methods import learn_cuts


@dataclass(eq=False, repr=False)
class Discretized(Learner):
    """It learns cuts from the training rows, and gives its learner bins in place of numbers."""

    learner: Learner
    method: str
    settings: Settings
    binary: bool = False  # Each cut then becomes an attribute of its own.

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        check_trainable(sample)
        cuts = learn_cuts(sample, sample.schema.inputs, self.method, self.settings)
        if self.binary:
            cuts = BinaryCuts(cuts.bins)
        model = replace(self.learner.fit(_binned(sample, cuts), observer), schema=sample.schema, cuts=cuts)
        learned = model.hypothesis
        if self.method in SUPERVISED and cuts.bins and isinstance(learned, Ensemble) and learned.out_of_bag:
            # The cuts were made before the bags were drawn, so no training row can judge the ensemble fairly.
            model = replace(model, hypothesis=replace(learned, out_of_bag=None, out_of_bag_withheld=True))
        return BinaryModel(**vars(model)) if self.binary else model


@dataclass(eq=False, repr=False)
class Restricted(Learner):
    """It hides some attributes from its learner."""

    learner: Learner
    only: Sequence[str]  # If any columns are named here, all the others are hidden.
    ignore: Sequence[str]

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        schema, source = sample.schema, sample.table.source
        columns = ColumnNames([attribute.name for attribute in schema.attributes], source)
        kept = set(columns.several(self.only, "--only") if self.only else schema.inputs)
        if schema.target in (ignored := columns.several(self.ignore, "--ignore")):
            raise DataError(f"--ignore names the target, {schema.class_attribute.name!r}", source)
        for attribute in (schema.attributes[position] for position in sorted(kept)):
            if attribute.left_out:
                raise DataError(f"--only names {attribute.name!r}, which is left out: {attribute.left_out}", source)
        hidden = set(schema.inputs) - kept.difference(ignored)
        attributes = tuple(
            attribute._replace(left_out="not chosen for this learner") if position in hidden else attribute
            for position, attribute in enumerate(schema.attributes)
        )
        table = replace(sample.table, schema=replace(schema, attributes=attributes))
        return self.learner.fit(replace(sample, table=table), observer)


@dataclass(eq=False, repr=False)
class CostMinimizing(Learner):
    """Its model predicts the class of least expected cost, not the likeliest."""

    learner: Learner
    costs: FloatGrid  # [actual, predicted]

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        return replace(self.learner.fit(sample, observer), mistake_costs=self.costs)


@dataclass(eq=False, repr=False)
class WithPositive(Learner):
    """Its model knows the class of interest. That changes what is shown and measured, and not what is learned."""

    learner: Learner
    positive: str

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        code = positive_class(sample.schema, self.positive)
        return replace(self.learner.fit(sample, observer), positive=code)


def _binned(sample: Sample, cuts: Cuts) -> Sample:
    # The bins get Weka's names, because RIPPER's random numbers depend on how values are spelled.
    table = replace(cuts.apply(sample.table, sample.rows), schema=cuts.schema(sample.schema, "weka"))
    validation = sample.validation and _binned(sample.validation, cuts)
    instances = None if sample.instances is None else sample.instances[sample.rows]
    return Sample(table, table.all_rows(), sample.weights[sample.rows], instances, validation)
