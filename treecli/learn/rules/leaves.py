"""One rule for each leaf of a tree."""

from treecli.data.sample import Sample
from treecli.learn.learner import Observer, TreeAlgorithm
from treecli.learn.options import Settings
from treecli.models.tree import TreeRules


def tree_rules(learn_tree: TreeAlgorithm, sample: Sample, settings: Settings, observer: Observer) -> TreeRules:
    return TreeRules.of(learn_tree(sample, settings, observer))
