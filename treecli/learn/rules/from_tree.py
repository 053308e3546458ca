"""One rule for each leaf."""

from treecli.data.sample import Sample
from treecli.learn.options import Settings
from treecli.learn.recipe import learning_function
from treecli.models.tree import Tree
from treecli.models.tree_rules import TreeRules


def tree_rules(sample: Sample, settings: Settings) -> TreeRules:
    tree = learning_function(settings["tree"])(sample, settings)
    assert isinstance(tree, Tree)
    return TreeRules.of(tree)
