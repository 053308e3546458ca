"""A random forest's choice of a test: the best among a few attributes that are drawn afresh at each node."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Index, Ints
    from treecli.kernels.split.search import SplitSearch
    from treecli.kernels.table.shuffle import JavaRandom


class RandomSubspace:
    """It draws the attributes for one tree, whose nodes must come in a fixed order for the seed to fix the tree."""

    def __init__(self, search: SplitSearch, seed: int) -> None:
        self.search = search
        self.candidates = search.candidates
        self.random = JavaRandom(seed)
        self.attributes: Ints = np.array(search.workspace.columns.inputs)

    def choose(self) -> Index:
        """Search the current node, and return the winning attribute or -1.

        Drawing goes on past `drawn_attributes` until some test gains. Of equal tests the first drawn wins, so that no
        attribute is favoured for its place in the file.
        """
        count = self.attributes.shape[0]
        tolerance = self.candidates.config.tolerance
        winner: Index = -1
        best: float = 0
        self.search.sparse.link_cells()
        for drawn in range(count):
            if drawn >= self.candidates.config.drawn_attributes and best > tolerance:
                break
            place = drawn + self.random.below(count - drawn)
            attribute = self.attributes[place]
            self.attributes[place], self.attributes[drawn] = self.attributes[drawn], attribute
            self.search.examine_linked(attribute, best)
            usable = self.candidates.valid[attribute] or self.candidates.fallback[attribute]
            if usable and (winner < 0 or self.candidates.gain[attribute] > best + tolerance):
                winner, best = attribute, self.candidates.gain[attribute]
        return winner
