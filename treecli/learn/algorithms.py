"""The code behind each name in the catalog. Each family is imported on first use, so that a run loads only its own."""

from collections.abc import Callable
from typing import Any

from treecli.learn.catalog import LEARNERS
from treecli.learn.learner import Algorithm, Learner


def algorithm(name: str) -> Algorithm:
    if name == "forest":
        from treecli.learn.ensembles.forest import forest

        return forest
    if name in ("m5p", "m5rules"):
        from treecli.learn.m5.algorithms import M5_ALGORITHMS

        return M5_ALGORITHMS[name]
    if LEARNERS[name].family == "tree":
        from treecli.learn.tree_algorithms import TREE_ALGORITHMS

        return TREE_ALGORITHMS[name]
    assert LEARNERS[name].family == "rules", f"the learner {name} has no algorithm"
    from treecli.learn.rules.algorithms import RULE_ALGORITHMS

    return RULE_ALGORITHMS[name]


def ensemble_wrapper(name: str) -> Callable[[Learner, dict[str, Any]], Learner] | None:
    """Bagging and boosting have no algorithm of their own, and go around the learner that --tree names."""
    if LEARNERS[name].family != "ensemble":
        return None
    from treecli.learn.ensembles.wrappers import ENSEMBLE_WRAPPERS

    return ENSEMBLE_WRAPPERS.get(name)
