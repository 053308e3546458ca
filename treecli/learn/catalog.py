"""Every learner, by name. Nothing here imports numpy, so that help and completion are quick."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from treecli.learn.discretize import options as discretize
from treecli.learn.ensembles import options as ensembles
from treecli.learn.m5.options import M5
from treecli.learn.options import ClassName, File, Option, Settings
from treecli.learn.rules import options as rules
from treecli.learn.tree import options as tree
from treecli.learn.weka_names import SAME, weka_class, why_not_offered
from treecli.support.errors import OptionError

NOMINAL, NUMERIC = ("nominal",), ("numeric",)
ANY_TARGET = (*NOMINAL, *NUMERIC)


class LearnerEntry(NamedTuple):
    family: str  # It is "tree", "ensemble" or "rules".
    code: str  # It is module:name within this package, imported on first use so that a run loads only its own learner.
    summary: str
    options: tuple[Option, ...] = ()
    targets: tuple[str, ...] = NOMINAL
    is_wrapper: bool = False  # Its code is no algorithm, but a `Learner` that goes around the one that --tree names.
    is_explained: bool = False  # It reports its steps to an observer.
    estimates_probabilities: bool = False  # Class weights then move only its decisions.
    shows_rates: bool = False  # Of two classes it takes the rarer as positive, unless one is named.

    def load(self) -> Callable[..., Any]:
        module, _, name = self.code.partition(":")
        return getattr(import_module(f"treecli.learn.{module}"), name)


LEARNERS = {
    "j48": LearnerEntry("tree", "tree.induction:j48", "C4.5, exactly as Weka's J48", tree.J48, is_explained=True),
    "id3": LearnerEntry("tree", "tree.induction:greedy", "information gain, unpruned", tree.ID3, is_explained=True),
    "cart": LearnerEntry(
        "tree",
        "tree.induction:greedy",
        "Gini or least squares, binary, cost-complexity pruning",
        tree.CART,
        ANY_TARGET,
        is_explained=True,
    ),
    "stump": LearnerEntry("tree", "tree.induction:stump", "a single test", tree.STUMP, ANY_TARGET, is_explained=True),
    "compact": LearnerEntry(
        "tree",
        "distilled.compact:compact",
        "a small tree that learns from a forest",
        tree.COMPACT,
        ANY_TARGET,
        is_explained=True,
    ),
    "m5p": LearnerEntry("tree", "m5.algorithms:m5p", "Weka's M5P, with a linear model in each leaf", M5, NUMERIC),
    "segments": LearnerEntry(
        "tree",
        "distilled.segments:segments",
        "a few leaves whose rates or means hold on new rows",
        tree.SEGMENTS,
        ANY_TARGET,
        estimates_probabilities=True,
        shows_rates=True,
    ),
    "forest": LearnerEntry(
        "ensemble",
        "ensembles.forest:forest",
        "a random forest",
        ensembles.FOREST,
        ANY_TARGET,
        estimates_probabilities=True,
    ),
    "bagging": LearnerEntry(
        "ensemble",
        "ensembles.wrappers:Bagged",
        "the mean of trees on bootstrap samples",
        ensembles.BAGGING,
        ANY_TARGET,
        is_wrapper=True,
    ),
    "adaboost": LearnerEntry(
        "ensemble",
        "ensembles.wrappers:Boosted",
        "AdaBoost.M1 around a tree learner",
        ensembles.ADABOOST,
        is_wrapper=True,
    ),
    "tree": LearnerEntry("rules", "rules.leaves:tree_rules", "a rule for each leaf of a tree", rules.TREE, ANY_TARGET),
    "c45rules": LearnerEntry(
        "rules",
        "rules.c45:c45rules",
        "a tree's rules, post-pruned as textbooks teach it",
        rules.C45RULES,
        is_explained=True,
    ),
    "pruned": LearnerEntry(
        "rules", "distilled.pruned:pruned", "a few rules that vote, learned from a forest", rules.PRUNED
    ),
    "part": LearnerEntry("rules", "rules.part:part", "Weka's PART", rules.PART),
    "ripper": LearnerEntry("rules", "rules.ripper:ripper", "Weka's JRip", rules.RIPPER),
    "m5rules": LearnerEntry(
        "rules", "m5.algorithms:m5rules", "Weka's M5Rules, with a linear model in each rule", M5, NUMERIC
    ),
    "oner": LearnerEntry("rules", "rules.simple:oner", "the best single attribute", rules.ONER, is_explained=True),
    "zeror": LearnerEntry("rules", "rules.simple:zeror", "the majority class, or the mean", targets=ANY_TARGET),
}
EXPLAINED = tuple(name for name, entry in LEARNERS.items() if entry.is_explained)
DEFAULT_LEARNERS = {"nominal": "j48", "numeric": "cart"}

# These choose the attributes that a learner sees. A model's schema shows their effect, so its settings lack them.
CHOICE_OF_ATTRIBUTES = (
    Option(("--only",), list, "Learn from these columns and no others."),
    Option(("--ignore",), list, "Inside a learner's quotes, leave these columns out for that learner alone."),
    Option(
        ("--binary",),
        bool,
        "For evaluate, make a two-valued attribute of each cut.",
        needs=("discretize", ()),
        excludes=("attribute_costs",),
    ),
)
POSITIVE = Option(("--positive",), ClassName, "The class of interest, whose rate is shown.", needs_classes=True)
# These can be put around any learner.
WRAPPERS = (
    *discretize.BEFORE_LEARNING,
    *CHOICE_OF_ATTRIBUTES,
    POSITIVE,
    Option(("--balance",), bool, "Learn and decide as if all classes weighed the same.", needs_classes=True),
    Option(
        ("-m", "--cost-matrix"),
        File,
        "The cost of each mistake: Weka's file, or a CSV with the classes as headings.",
        needs_classes=True,
    ),
    Option(
        ("--cost-sensitive",),
        bool,
        "Learn with each class weighted by the cost of mistaking it.",
        needs=("cost_matrix", ()),
        excludes=("balance",),
        needs_classes=True,
    ),
    Option(
        ("--minimize-cost",),
        bool,
        "Predict the class of least expected cost.",
        needs=("cost_matrix", ()),
        needs_classes=True,
    ),
)


def learner_name(spelling: str) -> str:
    """Return the catalog's name for a learner, which may be spelt in any case or as Weka's class."""
    if spelling.lower() in LEARNERS:
        return spelling.lower()
    if not (name := weka_class(spelling)):
        raise OptionError(f"--learner must be one of {', '.join(LEARNERS)}, not {spelling!r}")
    if name not in SAME:
        raise OptionError(why_not_offered(name))
    return SAME[name]


@cache
def options_of(learner: str, tree: str | None = None, target: str = "nominal") -> tuple[Option, ...]:
    """A learner with the option --tree also takes the options of the tree learner that it names."""
    declared = LEARNERS[learner].options
    base = _base_learner(learner, tree, target)
    names = {option.name for option in declared}
    inherited = (option for option in LEARNERS[base].options if option.name not in names) if base else ()
    return tuple(option.for_target(target) for option in (*declared, *inherited, *WRAPPERS))


def learners_in(*families: str) -> list[str]:
    return [name for name, entry in LEARNERS.items() if entry.family in families]


def learners_for(target: str) -> list[str]:
    return [name for name, entry in LEARNERS.items() if target in entry.targets]


def unfit_for(target: str, learner: str, given: Settings) -> str | None:
    """The learner, or the first of the given options, that cannot work with that kind of target."""
    if target not in LEARNERS[learner].targets:
        return learner
    if (base := _base_learner(learner, given.get("tree"), target)) and target not in LEARNERS[base].targets:
        return f"--tree {base}"
    for option in options_of(learner, given.get("tree"), target) if target in NUMERIC else ():
        value = given.get(option.name)
        if option.needs_classes is True and (value or (option is POSITIVE and value is not None)):
            return str(option)
        if isinstance(option.needs_classes, tuple) and value in option.needs_classes:
            return f"{option} {value}"
    return None


def _base_learner(learner: str, tree: str | None, target: str) -> str | None:
    choice = next((option for option in LEARNERS[learner].options if option.name == "tree"), None)
    return choice.checked(tree or choice.for_target(target).default) if choice else None
