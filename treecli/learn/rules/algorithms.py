"""The rule learners, by their names in the catalog."""

from treecli.data.sample import Sample
from treecli.learn.learner import Algorithm, Observer
from treecli.learn.options import Settings
from treecli.learn.rules.c45 import c45rules
from treecli.learn.rules.part import part
from treecli.learn.rules.ripper import ripper
from treecli.learn.rules.simple import oner, zeror
from treecli.learn.tree_algorithms import TREE_ALGORITHMS
from treecli.models.rules import RuleSet
from treecli.models.tree import TreeRules


def tree_rules(sample: Sample, settings: Settings, observer: Observer) -> TreeRules:
    """Make one rule for each leaf of a tree."""
    return TreeRules.of(TREE_ALGORITHMS[settings["tree"]](sample, settings, observer))


def pruned(sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    """This learns from a forest, whose modules the other learners do without."""
    from treecli.learn.rules.pruned import pruned

    return pruned(sample, settings, observer)


RULE_ALGORITHMS: dict[str, Algorithm] = {
    "tree": tree_rules,
    "c45rules": c45rules,
    "pruned": pruned,
    "part": part,
    "ripper": ripper,
    "oner": oner,
    "zeror": zeror,
}
