"""Every learner, by name. Nothing here imports numpy, so that help and completion are quick."""

from typing import NamedTuple

from treecli.learn.discretize import options as discretize
from treecli.learn.options import Option
from treecli.learn.rules import options as rules
from treecli.learn.tree import options as tree
from treecli.support.errors import OptionError


class Learner(NamedTuple):
    family: str  # "tree" or "rules"
    summary: str
    function: str  # "module:name" of a function from a Sample and Settings to a tree or a rule set
    options: tuple[Option, ...] = ()


LEARNERS = {
    "j48": Learner("tree", "C4.5, exactly as Weka's J48", "treecli.learn.tree.learners:j48", tree.J48),
    "id3": Learner("tree", "information gain, unpruned", "treecli.learn.tree.learners:greedy", tree.ID3),
    "cart": Learner("tree", "Gini, binary, cost-complexity pruning", "treecli.learn.tree.learners:greedy", tree.CART),
    "stump": Learner("tree", "a single test", "treecli.learn.tree.learners:stump", tree.STUMP),
    "compact": Learner(
        "tree", "a small tree, found by a wider search", "treecli.learn.tree.compact:compact", tree.COMPACT
    ),
    "tree": Learner("rules", "a rule for each leaf of a tree", "treecli.learn.rules.from_tree:tree_rules", rules.TREE),
    "pruned": Learner(
        "rules", "a few of a tree's rules, simplified", "treecli.learn.rules.pruned:pruned", rules.PRUNED
    ),
    "part": Learner("rules", "Weka's PART", "treecli.learn.rules.part:part", rules.PART),
    "ripper": Learner("rules", "Weka's JRip", "treecli.learn.rules.ripper:ripper", rules.RIPPER),
    "oner": Learner("rules", "the best single attribute", "treecli.learn.rules.simple:oner", rules.ONER),
    "zeror": Learner("rules", "the majority class", "treecli.learn.rules.simple:zeror"),
}
ALIASES = {"jrip": "ripper"}

# What can be put around any learner.
WRAPPERS = (
    *discretize.BEFORE_LEARNING,
    Option(("--balance",), bool, "Reweight the rows so that all classes weigh the same."),
    Option(("-m", "--cost-matrix"), str, "The cost of each mistake: Weka's file, or a CSV with the classes as labels."),
    Option(("--minimize-cost",), bool, "Predict the class of least expected cost.", needs=("cost_matrix", ())),
)


def learner_name(spelling: str) -> str:
    name = ALIASES.get(spelling.lower(), spelling.lower())
    if name not in LEARNERS:
        raise OptionError(f"--learner must be one of {', '.join(LEARNERS)}, not {spelling!r}")
    return name


def options_of(learner: str, tree: str | None = None) -> tuple[Option, ...]:
    """A learner with the option --tree also takes the options of the tree learner that it names."""
    own = LEARNERS[learner].options
    choice = next((option for option in own if option.name == "tree"), None)
    inherited = LEARNERS[choice.checked(tree or choice.default)].options if choice else ()
    names = {option.name for option in own}
    return (*own, *(option for option in inherited if option.name not in names), *WRAPPERS)
