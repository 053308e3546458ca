"""Bootstrap samples. A *bag* is given as a weight for each row, which is how often the row was drawn."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import Floats, Ints, NDArray
from treecli.kernels.table.shuffle import JavaRandom

WEKA_SEED = 1


class Bag(NamedTuple):
    """Its arrays go by the bootstrap's `rows`."""

    weights: Floats
    left_out: NDArray[np.bool_]  # A member that was trained on the bag can fairly be tested on these rows.


@dataclass(eq=False, repr=False)
class Bootstrap:
    """It draws rows with replacement, in proportion to their weights. A bag depends only on the seed and its number.

    The rows of a group are drawn together, and a row that counts several instances is drawn as that many rows would be.
    """

    sample: Sample
    rows: Ints
    seed: int
    percent: float = 100

    def random(self, number: int, purpose: int = 0) -> np.random.Generator:
        """An independent stream of random numbers for each member and purpose."""
        return np.random.default_rng([self.seed % 2**64, number, purpose])

    def bag(self, number: int) -> Bag:
        random, instances = self.random(number), self.sample.instances
        if self._groups is not None:
            groups = int(self._groups.max()) + 1
            drawn = np.bincount(random.integers(groups, size=self._draws(groups)), minlength=groups)[self._groups]
            return _bag(drawn * self._shares * len(self.rows))
        if instances is not None:
            counts = instances[self.rows]
            drawn = random.multinomial(self._draws(int(counts.sum())), self._shares)
            # A row is left out as often as any one of its instances is.
            missed = random.random(len(counts)) < (1 - 1 / counts.clip(1)) ** drawn
            return Bag(drawn.astype(np.float64), missed)
        picked = self._picked(self._uniform(number, self._draws(len(self.rows))))
        return _bag(np.bincount(picked, minlength=len(self.rows)).astype(np.float64))

    def _draws(self, units: int) -> int:
        """The percentage is taken as the decimal that was typed, so that 57% of 100 rows are 57."""
        return max(math.floor(units * Fraction(str(self.percent)) / 100), 1)

    def _uniform(self, number: int, count: int) -> Floats:
        """Seed 1 gives Weka's bags. Weka's other seeds share most of those, so here they have streams of their own."""
        if self.seed == WEKA_SEED:
            uniform = np.empty(count)
            JavaRandom(self.seed + number).fill_uniform(uniform)
            return uniform
        return self.random(number).random(count)

    def _picked(self, uniform: Floats) -> Ints:
        scaled = uniform * len(self.rows)
        places = scaled.astype(np.int32)
        if self._aliases is None:
            return places
        limits, aliases = self._aliases
        return np.where(scaled < limits[places], places, aliases[places])

    @cached_property
    def _shares(self) -> Floats:
        weights = self.sample.weights[self.rows]
        return weights / weights.cumsum()[-1]

    @cached_property
    def _groups(self) -> Ints | None:
        groups = self.sample.table.groups
        return None if groups is None else np.unique(groups[self.rows], return_inverse=True)[1].astype(np.int32)

    @cached_property
    def _aliases(self) -> tuple[Floats, Ints] | None:
        return None if self._shares.min() == self._shares.max() else _alias_table(self._shares)


def _bag(weights: Floats) -> Bag:
    return Bag(weights, weights == 0)


def _alias_table(shares: Floats) -> tuple[Floats, Ints]:
    """Walker's alias method, in Weka's order: heavy rows give what they have above the mean to the light ones.

    A number u from 0 to n picks row floor(u) if it is below that row's limit, and otherwise the row's alias.
    """
    size = len(shares)
    scaled = size * shares
    light = np.flatnonzero(scaled < 1).tolist()
    order = light + np.flatnonzero(scaled >= 1)[::-1].tolist()
    heights, aliases, donor = scaled.tolist(), list(range(size)), len(light)
    for row in order[:-1] if light else ():
        if donor == size:
            break
        aliases[row] = order[donor]
        heights[order[donor]] += heights[row] - 1
        donor += heights[order[donor]] < 1
    return np.array(heights) + np.arange(size), np.array(aliases, np.int32)
