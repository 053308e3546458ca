"""Getting a sample ready for the grower: its columns, its settings as a `SplitConfig`, and workspaces of its rows."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import numpy as np

from treecli.data.sample import Sample
from treecli.data.target import Scaling
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import ENTROPY, EPSILON, GINI, MISCLASSIFICATION, SQUARED_ERROR, THRESHOLD
from treecli.kernels.rows.columns import Columns
from treecli.kernels.rows.sorting import Sorter
from treecli.kernels.rows.workspace import Workspace
from treecli.kernels.split.candidates import SplitConfig
from treecli.kernels.split.thresholds import entropy_steps
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.options import Settings
from treecli.models.outcomes import outcomes_of
from treecli.models.thresholds import shortened
from treecli.models.tree import Tree
from treecli.support.threads import in_parts, thread_count, threads_for

LEAST_WEIGHT = 1e-30  # A row of weight 0 still makes boundaries, so it must not vanish from a histogram.
MOST_PRESORTED_CELLS = 4_000_000  # Past this, the top of a tree sorts at each node, which halves the memory.
EXACT_TOLERANCE = 1e-10  # Learners that do not follow Weka count gains as equal only within rounding.
MANY_VALUED = 0.3  # C4.5 distrusts a nominal attribute with this many values for each row.
MOST_FREE_VALUES = 20  # Some subset of more values than this fits any target, so a tree to be pruned makes it pay.
CLASS_CRITERIA = {"gain": ENTROPY, "gain-ratio": ENTROPY, "gini": GINI, "error": MISCLASSIFICATION}


@dataclass(eq=False, repr=False)
class TrainingContext:
    """All that the trees grown from one sample share. `rows` are its labelled rows, rising, and `weights` theirs."""

    sample: Sample
    rows: Ints
    weights: Floats
    columns: Columns
    config: SplitConfig
    scaling: Scaling
    _numbers: dict[int, Floats] = field(default_factory=dict)

    def tree(self, nodes: Nodes, laplace: bool = False) -> Tree:
        """The finished tree of what is left of `nodes`."""
        nodes, _ = nodes.compacted()
        arrays: tuple[Any, ...] = nodes.kind, nodes.attribute, nodes.threshold, nodes.value_count, nodes.statistics
        kind, attribute, threshold, value_count, statistics = (np.asarray(array)[: nodes.size] for array in arrays)
        shown = threshold.copy()
        with np.errstate(over="ignore"):
            long = (kind == THRESHOLD) & (np.round(threshold, 6) != threshold)
        for position in set(attribute[long].tolist()):
            tests = long & (attribute == position)
            shown[tests] = shortened(threshold[tests], self.numbers(position))
        values = np.asarray(nodes.values)[: nodes.values_used].copy()
        outcomes = outcomes_of(self.sample.target, statistics, self.scaling, laplace)
        share = np.asarray(nodes.share)[: nodes.size] if self.config.whole_rows else None
        return Tree(kind, attribute, threshold, shown, value_count, values, outcomes, share)

    def numbers(self, position: int) -> Floats:
        """The distinct training values of a numeric attribute."""
        if position not in self._numbers:
            distinct, start = self.sample.table.distinct(position), self.sample.table.starts[position]
            self._numbers[position] = distinct[np.asarray(self.columns.present)[start:][: len(distinct)].view(bool)]
        return self._numbers[position]

    def weights_without(self, held_out: Sample) -> Floats:
        """What is left of each of `rows` when a part of the sample is held out."""
        held = np.maximum(held_out.weights[self.rows], LEAST_WEIGHT) * np.isin(self.rows, held_out.rows)
        return self.weights - held

    def workspace(self, weights: Floats | None = None, may_sort_at_nodes: bool = False) -> Workspace:
        """A workspace of those of `rows` whose entry in `weights` is above 0."""
        if weights is None or weights is self.weights:
            return self.load(self.rows, self.weights, may_sort_at_nodes)
        return self.load(self.rows[weights > 0], weights[weights > 0], may_sort_at_nodes)

    def load(self, rows: Ints, weights: Floats, may_sort_at_nodes: bool = False) -> Workspace:
        """A workspace of some rows of the table. Only `growth.grow` can work on one that sorts at the nodes."""
        presorted = not may_sort_at_nodes or len(rows) * len(self.columns.ordered) <= MOST_PRESORTED_CELLS
        return load_workspace(self.columns, rows, weights, presorted)


def load_workspace(columns: Columns, rows: Ints, weights: Floats, presorted: bool = True) -> Workspace:
    workspace = Workspace(columns, len(rows), 0 if presorted else thread_count())
    threads = threads_for(len(rows) * len(columns.inputs))
    in_parts(partial(workspace.load, rows, weights), threads)
    if presorted:
        in_parts(lambda part, parts: Sorter(workspace).fill_indexes(part, parts), threads)
    return workspace


def prepare(sample: Sample, settings: Settings, c45: bool, scaling: Scaling | None = None) -> TrainingContext:
    """`c45` asks for J48's ways with numeric attributes. Trees whose losses are compared must share a `scaling`."""
    table, schema, target, rows = sample.table, sample.schema, sample.target, sample.labelled
    assert table.ranked, "this table was read for scoring"
    rows = rows if (rows[:-1] < rows[1:]).all() else np.sort(rows)
    weights = sample.weights if len(rows) == len(table) else sample.weights[rows]
    if weights.min(initial=1) < LEAST_WEIGHT:
        weights = np.maximum(weights, LEAST_WEIGHT)
    inputs = np.array(schema.inputs, np.int32)
    nominal = np.array([attribute.is_nominal for attribute in schema.attributes], np.uint8)
    scaling = scaling or target.scaling(rows)
    columns = Columns(table.codes, table.numbers, table.starts, nominal, table.value_counts, inputs)
    if table.sparse_rows:
        columns.set_sparse(*table.sparse_rows)
    columns.set_target(target.classes, target.class_count, target.scaled(scaling))
    columns.missing_share = table.missing_shares[inputs].max(initial=0)
    if sample.given_weights is not None:  # A row that boosting has made heavy is still one row.
        columns.row_counts = np.maximum(sample.given_weights, 1)
    in_parts(partial(columns.find_values, rows, c45), threads_for(len(rows) * len(inputs)))
    return TrainingContext(
        sample, rows, weights, columns, _split_config(sample, settings, columns, c45, scaling), scaling
    )


def _split_config(sample: Sample, settings: Settings, columns: Columns, c45: bool, scaling: Scaling) -> SplitConfig:
    criterion = SQUARED_ERROR if columns.numeric_target else CLASS_CRITERIA[settings["criterion"]]
    config = SplitConfig(criterion, _many_valued(sample))
    if criterion == ENTROPY and len(columns.ordered):
        config.steps = _entropy_steps(_rounded_up(len(sample.labelled)))
    config.by_ratio = settings["criterion"] == "gain-ratio"
    config.one_value, config.subsets = settings["splits"] == "one-vs-rest", settings["splits"] == "subset"
    config.min_leaf, config.min_gain = settings["min_leaf"], settings.get("min_gain", 0) / scaling.unit**2
    config.max_depth = -1 if settings.get("max_depth") is None else settings["max_depth"]
    if criterion == SQUARED_ERROR:  # A small loss may be real here. The grower sees for itself when targets are equal.
        config.min_loss = 0
    if c45:
        config.scaled_minimum = True
        config.penalize_thresholds = not settings["no_mdl"] and criterion == ENTROPY
        config.training_thresholds = not settings["midpoints"]
    else:
        config.tolerance = EXACT_TOLERANCE
        config.exact_cuts = settings.get("prune") not in ("none", "cost-complexity")
        # A test without gain pays only through the tests below it, of which a stump has none.
        config.until_pure = settings.get("prune") == "none" and not config.min_gain and config.max_depth != 1
        if config.until_pure:  # Even under -M 0 a test must part the rows, or growth would never end.
            config.min_leaf = max(config.min_leaf, 2 * EPSILON)
    if config.subsets and not config.until_pure:
        config.most_free_values = MOST_FREE_VALUES
    if by_name := settings.get("attribute_costs"):
        costs = np.array([by_name.get(attribute.name, 0) + 1.0 for attribute in sample.schema.attributes])
        config.has_costs, config.costs = True, costs / costs[list(sample.schema.inputs)].min(initial=costs.max())
    return config


def _many_valued(sample: Sample) -> Any:
    """An attribute with nearly a value for each row gains much and means little. A heavy row counts as several."""
    weights = sample.weights if sample.given_weights is None else sample.given_weights
    rows = len(sample.rows) if weights.max() <= 1 else np.maximum(weights[sample.rows], 1).sum()
    attributes = sample.schema.attributes
    flags = np.array([a.is_nominal and len(a.values) >= MANY_VALUED * rows - EPSILON for a in attributes], np.uint8)
    return np.zeros_like(flags) if flags[list(sample.schema.inputs)].all() else flags


def _rounded_up(rows: int) -> int:
    """Round up to four leading bits, so that folds of nearly the same size share their `entropy_steps`."""
    step = 1 << max(rows.bit_length() - 4, 0)
    return rows + -rows % step


_entropy_steps = lru_cache(maxsize=2)(entropy_steps)
