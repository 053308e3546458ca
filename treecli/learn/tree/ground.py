"""Getting a sample ready for the grower: its columns in a workspace, and its settings as split rules."""

from dataclasses import field
from functools import lru_cache, partial
from typing import Any

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.columns import Columns
from treecli.kernels.constants import EPSILON, THRESHOLD
from treecli.kernels.nodes import Nodes
from treecli.kernels.search import SplitRules
from treecli.kernels.sorting import Sorter
from treecli.kernels.thresholds import entropy_steps
from treecli.kernels.workspace import Workspace
from treecli.learn.options import Settings
from treecli.models.thresholds import shortened
from treecli.models.tree import Tree
from treecli.support.records import record
from treecli.support.threads import in_parts, thread_count, threads_for

# A row of weight 0 still makes boundaries, so it must not vanish from a count.
NEXT_TO_NOTHING = 1e-30
MOST_CELLS_IN_LANES = 4_000_000  # past this, a tree's top is grown in a lean workspace


@record
class Ground:
    """`rows` are the table's that have a class, rising, and `weights` are theirs."""

    sample: Sample
    rows: Ints
    weights: Floats
    columns: Columns
    rules: SplitRules
    _values: dict[int, Floats] = field(default_factory=dict)

    def tree(self, nodes: Nodes, laplace: bool = False) -> Tree:
        """The finished tree of what is left of `nodes`."""
        nodes, _ = nodes.compacted()
        arrays: tuple[Any, ...] = nodes.kind, nodes.attribute, nodes.threshold, nodes.label_count, nodes.counts
        kind, attribute, threshold, label_count, counts = (np.asarray(array)[: nodes.size] for array in arrays)
        shown = threshold.copy()
        with np.errstate(over="ignore"):
            long = (kind == THRESHOLD) & (np.round(threshold, 6) != threshold)
        for position in set(attribute[long].tolist()):
            tests = long & (attribute == position)
            shown[tests] = shortened(threshold[tests], self.values(position))
        labels = np.asarray(nodes.labels)[: nodes.labels_used].copy()
        return Tree(kind, attribute, threshold, shown, label_count, labels, counts, laplace)

    def values(self, position: int) -> Floats:
        """The distinct training values of a numeric attribute."""
        if position not in self._values:
            distinct, start = self.sample.table.distinct(position), self.sample.table.starts[position]
            self._values[position] = distinct[np.asarray(self.columns.present)[start:][: len(distinct)].view(bool)]
        return self._values[position]

    def workspace(self, weights: Floats | None = None, may_be_lean: bool = False) -> Workspace:
        """Of those of `rows` whose entry in `weights` is above 0."""
        if weights is None or weights is self.weights:
            return self.load(self.rows, self.weights, may_be_lean)
        return self.load(self.rows[weights > 0], weights[weights > 0], may_be_lean)

    def load(self, rows: Ints, weights: Floats, may_be_lean: bool = False) -> Workspace:
        """Of some rows of the table. Only `growth.grow` can work on a lean one."""
        lean = may_be_lean and len(rows) * len(self.columns.ordered) > MOST_CELLS_IN_LANES
        workspace = Workspace(self.columns, len(rows), lean * thread_count())
        threads = threads_for(len(rows) * self.columns.count)
        in_parts(partial(workspace.load, rows, self.sample.table.classes, weights), threads)
        if not lean:
            in_parts(lambda part, parts: Sorter(workspace).fill_lanes(part, parts), threads)
        return workspace


def prepare(sample: Sample, settings: Settings, c45: bool) -> Ground:
    """`c45` asks for J48's ways with numbers."""
    table, schema, rows = sample.table, sample.schema, sample.labelled
    rows = rows if (rows[:-1] < rows[1:]).all() else np.sort(rows)
    weights = sample.weights if len(rows) == len(table) else sample.weights[rows]
    if weights.min(initial=1) < NEXT_TO_NOTHING:
        weights = np.maximum(weights, NEXT_TO_NOTHING)
    inputs = np.array(schema.inputs, np.int32)
    nominal = np.array([attribute.is_nominal for attribute in schema.attributes], np.uint8)[inputs]
    labels = np.array([len(attribute.labels) for attribute in schema.attributes])[inputs]
    assert table.ranked, "this table was read for scoring"
    sizes = np.where(nominal, labels, np.diff(table.starts)[inputs] - 1).astype(np.int32)
    columns = Columns(table.codes, table.values, table.starts, inputs, nominal, sizes, len(schema.classes))
    columns.gap_share = table.gap_shares[inputs].max(initial=0)
    in_parts(partial(columns.meet, rows, c45), threads_for(len(rows) * len(inputs)))
    return Ground(sample, rows, weights, columns, _split_rules(sample, settings, c45))


def _split_rules(sample: Sample, settings: Settings, c45: bool) -> SplitRules:
    inputs = [sample.schema.attributes[position] for position in sample.schema.inputs]
    # An attribute with nearly a label for each row gains much and means little. A heavy row counts as several.
    rows = len(sample.rows) if sample.weights.max() <= 1 else np.maximum(sample.weights[sample.rows], 1).sum()
    many_valued = np.array([a.is_nominal and len(a.labels) >= 0.3 * rows - EPSILON for a in inputs], np.uint8)
    if many_valued.all():
        many_valued[:] = False
    rules = SplitRules(many_valued, _entropy_steps(_rounded_up(len(sample.labelled))))
    rules.gini, rules.by_ratio = settings["criterion"] == "gini", settings["criterion"] == "gain-ratio"
    rules.one_label, rules.subsets = settings["splits"] == "one-vs-rest", settings["splits"] == "subset"
    rules.min_leaf, rules.min_gain = settings["min_leaf"], settings.get("min_gain", 0)
    rules.max_depth = -1 if settings.get("max_depth") is None else settings["max_depth"]
    if c45:
        rules.scaled_minimum = True
        rules.charge_numbers = not settings["no_mdl"] and not rules.gini
        rules.observed = not settings["midpoints"]
    else:
        rules.tolerance = 1e-10
        # A test without gain pays only through the tests below it, of which a stump has none.
        rules.until_pure = settings.get("prune") == "none" and not rules.min_gain and rules.max_depth != 1
        if rules.until_pure:  # even under -M 0 a test must part the rows, or growth would never end
            rules.min_leaf = max(rules.min_leaf, 2 * EPSILON)
    if costs := settings.get("attribute_costs"):
        prices = np.array([costs.get(attribute.name, 0) + 1.0 for attribute in inputs])
        rules.priced, rules.prices = True, prices / prices.min(initial=np.inf)
    return rules


def _rounded_up(rows: int) -> int:
    """To four leading bits, so that folds of nearly the same size share a table."""
    step = 1 << max(rows.bit_length() - 4, 0)
    return rows + -rows % step


_entropy_steps = lru_cache(maxsize=2)(entropy_steps)
