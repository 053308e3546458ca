"""The code behind each name in the catalog. Each family is imported on first use, so that a run loads only its own."""

from treecli.learn.catalog import LEARNERS
from treecli.learn.learner import Algorithm


def algorithm(name: str) -> Algorithm:
    if name == "forest":
        from treecli.learn.ensembles.forest import forest

        return forest
    if name in ("m5p", "m5rules"):
        from treecli.learn.m5.algorithms import M5_ALGORITHMS

        return M5_ALGORITHMS[name]
    if LEARNERS[name].family == "tree":
        from treecli.learn.tree.algorithms import TREE_ALGORITHMS

        return TREE_ALGORITHMS[name]
    from treecli.learn.rules.algorithms import RULE_ALGORITHMS

    return RULE_ALGORITHMS[name]
