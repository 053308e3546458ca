"""How `compact` and `pruned` grow their trees."""

from treecli.data.sample import Sample
from treecli.learn.options import Settings
from treecli.learn.tree.context import TrainingContext, prepare

GREEDY = {"criterion": "gain-ratio", "splits": "subset", "min_leaf": 2, "no_mdl": False, "midpoints": True}
RANKING_BITS = 12  # A leaf that only ranks must save so many bits.


def prepare_greedy(sample: Sample, settings: Settings, like: TrainingContext | None = None) -> TrainingContext:
    """The target is scaled as in the context that this is to be `like`."""
    context = prepare(sample, {**GREEDY, **settings}, sample.target.kind == "nominal", like.scaling if like else None)
    context.config.penalize_subsets = True
    context.config.by_ratio &= not context.columns.numeric_target
    return context
