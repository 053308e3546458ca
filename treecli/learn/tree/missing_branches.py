"""Sending missing values down one branch, with a grower that would share them out among all.

The tree is grown on a table in which nothing is missing:

- A nominal attribute has "missing" as one more value.
- A numeric attribute has two columns. Missing values are above all numbers in one, and equal the lowest in the other.

So the best test on that table is the best test together with the best branch for missing values. Twala, Jones and Hand
call this "missingness incorporated in attributes".
"""

from dataclasses import replace

import numpy as np

from treecli.data.formats.reader import LARGEST
from treecli.data.sample import Sample
from treecli.data.schema import Schema
from treecli.kernels.constants import LEAF, THRESHOLD
from treecli.kernels.tree.nodes import BY_NODE, Nodes


class MissingBranches:
    def __init__(self, sample: Sample) -> None:
        self.sample, self.table = sample, sample.table
        lacking = (position for position in sample.schema.inputs if 0 < self.table.missing_shares[position] < 1)
        self.incomplete = [position for position in lacking if self.table.codes[position][sample.labelled].min() < 0]
        self.numeric = [position for position in self.incomplete if sample.schema.attributes[position].is_number]

    def filled(self) -> Sample:
        """The sample with one more value, the last or highest, in place of each missing one."""
        if not self.incomplete:
            return self.sample
        table, schema = self.table, self.table.schema
        codes, attributes = table.codes.copy(), list(schema.attributes)
        for position in self.incomplete:
            codes[position, codes[position] < 0] = table.value_count(position)
            if attributes[position].is_nominal:
                attributes[position] = attributes[position]._replace(values=(*attributes[position].values, "?"))
        numbers = {position: np.append(table.distinct(position), LARGEST) for position in self.numeric}
        schema = Schema(schema.relation, tuple(attributes), schema.target)
        return replace(self.sample, table=table.recoded(schema, codes, numbers))

    def with_second_columns(self, filled: Sample) -> Sample:
        """Add the columns in which missing values equal the lowest number."""
        if not self.numeric:
            return filled
        table, schema = filled.table, filled.schema
        lowered = [table.codes[position] % self.table.value_count(position) for position in self.numeric]
        numbers = {column: self.table.distinct(p) for column, p in enumerate(self.numeric, len(table.codes))}
        attributes = (*schema.attributes, *(schema.attributes[position] for position in self.numeric))
        schema = Schema(schema.relation, attributes, schema.target)
        return replace(filled, table=table.recoded(schema, np.vstack([table.codes, *lowered]), numbers))

    def restore(self, nodes: Nodes) -> Nodes:
        """The same tree for the original table, with shares of 1 and 0 for missing values."""
        nodes, _ = nodes.compacted()
        for node in reversed(range(nodes.size)):
            if nodes.kind[node] != LEAF:
                branch = self._restore_test(nodes, node)
                first = nodes.first_child[node]
                nodes.share[first], nodes.share[first + 1] = 1 - branch, branch
        return nodes.compacted()[0]

    def _restore_test(self, nodes: Nodes, node: int) -> int:
        """Return the branch for missing values. It is the larger one where training had none."""
        attribute, first, columns = nodes.attribute[node], nodes.first_child[node], len(self.table.codes)
        if attribute >= columns:
            nodes.attribute[node] = self.numeric[attribute - columns]
            return 0
        if attribute not in self.incomplete:
            return int(nodes.weights()[first : first + 2].argmax())
        missing = self.table.value_count(attribute)
        if nodes.kind[node] == THRESHOLD:
            if nodes.cut[node] == missing - 1:
                nodes.threshold[node] = LARGEST
            return 1
        if nodes.values[nodes.value_start[node] + nodes.value_count[node] - 1] != missing:
            return 1
        nodes.value_count[node] -= 1
        if nodes.value_count[node]:
            return 0
        # A test must list some value, so this one lists them all, and its branches change places.
        nodes.value_start[node], nodes.value_count[node] = len(nodes.values), missing
        nodes.values = np.append(nodes.values, np.arange(missing, dtype=np.int32))
        for name in BY_NODE:
            np.asarray(getattr(nodes, name))[[first, first + 1]] = np.asarray(getattr(nodes, name))[[first + 1, first]]
        return 1
