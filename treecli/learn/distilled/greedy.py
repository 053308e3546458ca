"""How `compact` and `pruned` grow their trees."""

from treecli.data.sample import Sample
from treecli.learn.options import Settings
from treecli.learn.tree.context import TrainingContext, prepare

GREEDY = {"criterion": "gain-ratio", "splits": "subset", "min_leaf": 2, "no_mdl": False, "midpoints": True}
RANKING_BITS = 12  # A leaf that only ranks must save so many bits.


def prepare_greedy(sample: Sample, settings: Settings, like: TrainingContext | None = None) -> TrainingContext:
    """The target is scaled as in the context that this is to be `like`."""
    has_classes = sample.target.kind == "nominal"
    context = prepare(sample, {**GREEDY, **settings}, has_classes, like.scaling if like else None)
    context.config.penalize_subsets = True
    context.config.by_ratio &= has_classes
    return context
