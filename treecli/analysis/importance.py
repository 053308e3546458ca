"""How much each attribute matters to a model."""

from treecli.kernels.arrays import Floats
from treecli.models.impurity import shares_of
from treecli.models.model import Model


def importance(model: Model) -> Floats:
    """Each attribute's share of the impurity that tests remove, or of the weight that rules cover.

    In a forest it is the share of the error that permuting the attributes adds.
    """
    return shares_of(model.hypothesis.importance(len(model.binned_schema().attributes)))
