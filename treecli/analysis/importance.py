"""How much each attribute matters to a model."""

from treecli.kernels.arrays import Floats
from treecli.models.impurity import shares_of
from treecli.models.model import Model


def importance(model: Model) -> Floats:
    """Each attribute's share of the impurity that a tree's tests remove, or of the weight that rules cover."""
    return shares_of(model.hypothesis.importance(len(model.binned_schema().attributes)))
