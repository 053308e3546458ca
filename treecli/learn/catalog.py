"""Every learner, by name. Nothing here imports numpy, so that help and completion are quick."""

from typing import NamedTuple

from treecli.learn.discretize import options as discretize
from treecli.learn.options import Option
from treecli.learn.rules import options as rules
from treecli.learn.tree import options as tree
from treecli.support.errors import OptionError


class LearnerEntry(NamedTuple):
    family: str  # "tree" or "rules"
    summary: str
    options: tuple[Option, ...] = ()


LEARNERS = {
    "j48": LearnerEntry("tree", "C4.5, exactly as Weka's J48", tree.J48),
    "id3": LearnerEntry("tree", "information gain, unpruned", tree.ID3),
    "cart": LearnerEntry("tree", "Gini, binary, cost-complexity pruning", tree.CART),
    "stump": LearnerEntry("tree", "a single test", tree.STUMP),
    "compact": LearnerEntry("tree", "a small tree, found by a wider search", tree.COMPACT),
    "tree": LearnerEntry("rules", "a rule for each leaf of a tree", rules.TREE),
    "pruned": LearnerEntry("rules", "a few of a tree's rules, simplified", rules.PRUNED),
    "part": LearnerEntry("rules", "Weka's PART", rules.PART),
    "ripper": LearnerEntry("rules", "Weka's JRip", rules.RIPPER),
    "oner": LearnerEntry("rules", "the best single attribute", rules.ONER),
    "zeror": LearnerEntry("rules", "the majority class"),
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
