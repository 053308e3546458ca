"""The tree learners, by their names in the catalog."""

from collections.abc import Callable

from treecli.data.sample import Sample
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.learn.tree.induction import greedy, j48, stump
from treecli.models.tree import Tree


def compact(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    """This and `segments` learn from a forest, whose modules the other learners do without."""
    from treecli.learn.distilled.compact import compact

    return compact(sample, settings, observer)


def segments(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    from treecli.learn.distilled.segments import segments

    return segments(sample, settings, observer)


TREE_ALGORITHMS: dict[str, Callable[[Sample, Settings, Observer], Tree]] = {
    "j48": j48,
    "id3": greedy,
    "cart": greedy,
    "stump": stump,
    "compact": compact,
    "segments": segments,
}
