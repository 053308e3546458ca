"""The tree learners, by their names in the catalog."""

from collections.abc import Callable

from treecli.data.sample import Sample
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.learn.tree.induction import greedy, j48, stump
from treecli.learn.tree.segments import segments
from treecli.models.tree import Tree


def compact(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    """Its search has several modules of its own, which the other learners do without."""
    from treecli.learn.tree.compact import compact

    return compact(sample, settings, observer)


TREE_ALGORITHMS: dict[str, Callable[[Sample, Settings, Observer], Tree]] = {
    "j48": j48,
    "id3": greedy,
    "cart": greedy,
    "stump": stump,
    "compact": compact,
    "segments": segments,
}
