"""Getting a sample ready for the grower: its columns in a workspace, and its settings as split rules."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.columns import Columns
from treecli.kernels.constants import EPSILON, THRESHOLD
from treecli.kernels.nodes import Nodes
from treecli.kernels.search import SplitRules
from treecli.kernels.thresholds import entropy_steps
from treecli.kernels.workspace import Workspace
from treecli.learn.options import Settings
from treecli.models.thresholds import shortened
from treecli.models.tree import Tree
from treecli.support.threads import in_threads, spans, thread_count

# A row of weight 0 still makes boundaries, so it must not vanish from a count.
NEXT_TO_NOTHING = 1e-30
CELLS_WORTH_THREADS = 100_000


@dataclass(frozen=True, eq=False)
class Ground:
    """Row i of a workspace from `prepare` is `rows[i]` of the table."""

    sample: Sample
    rows: Ints
    weights: Floats
    columns: Columns
    rules: SplitRules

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
            shown[tests] = shortened(threshold[tests], self.values(self.sample.schema.inputs.index(position)))
        labels = np.asarray(nodes.labels)[: nodes.labels_used].copy()
        return Tree(kind, attribute, threshold, shown, label_count, labels, counts, laplace)

    def values(self, column: int) -> Floats:
        """The distinct training values of a numeric column."""
        return np.asarray(self.columns.values)[column, : self.columns.size[column]]


def prepare(sample: Sample, settings: Settings, c45: bool) -> tuple[Ground, Workspace]:
    """`c45` asks for J48's ways with numbers. The workspace is apart so that it can be freed once it is used."""
    table, schema = sample.table, sample.schema
    rows = np.sort(sample.labelled)
    weights = np.maximum(sample.weights[rows], NEXT_TO_NOTHING)
    nominal = np.array([schema.attributes[position].is_nominal for position in schema.inputs], np.uint8)
    columns = Columns(np.array(schema.inputs, np.int32), nominal, len(rows), len(schema.classes))
    workspace = Workspace(columns, len(rows))
    workspace.load_items(table.classes[rows], weights)
    codes = np.empty((columns.count, len(rows)), np.uint8)

    def load(span: tuple[int, int]) -> None:
        for column in range(*span):
            position = schema.inputs[column]
            if nominal[column]:
                ranks, values = table.column(position), np.empty(len(schema.attributes[position].labels))
            else:
                ranks, values = sample.ranked(position)
            columns.load(column, ranks, values, rows, workspace.entries, codes[column], c45)

    if codes.size < CELLS_WORTH_THREADS:
        load((0, columns.count))
    else:
        list(in_threads(load, spans(columns.count, 16 * thread_count())))
    columns.finish_loading()
    workspace.codes = np.ascontiguousarray(codes[np.asarray(columns.counted)].T)
    return Ground(sample, rows, weights, columns, _split_rules(sample, settings, c45)), workspace


def _split_rules(sample: Sample, settings: Settings, c45: bool) -> SplitRules:
    inputs = [sample.schema.attributes[position] for position in sample.schema.inputs]
    # An attribute with nearly a label for each row gains much and means little. A heavy row counts as several.
    rows = np.maximum(sample.weights[sample.rows], 1).sum()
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
    if costs := settings.get("attribute_costs"):
        prices = np.array([costs.get(attribute.name, 0) + 1.0 for attribute in inputs])
        rules.priced, rules.prices = True, prices / prices.min(initial=np.inf)
    return rules


def _rounded_up(rows: int) -> int:
    """To four leading bits, so that folds of nearly the same size share a table."""
    step = 1 << max(rows.bit_length() - 4, 0)
    return rows + -rows % step


_entropy_steps = lru_cache(maxsize=2)(entropy_steps)
