"""How each kind of outcome reads. Views of trees and rules ask here, and never look at the kind themselves."""

from treecli.models.linear import LinearModels
from treecli.models.model import Model
from treecli.models.outcomes import Distributions, Means, MEstimates, Outcomes, Points
from treecli.render.outcomes.classes import ClassTexts
from treecli.render.outcomes.linear import LinearTexts
from treecli.render.outcomes.means import MeanTexts
from treecli.render.outcomes.texts import OutcomeTexts

# A subclass needs its own entry, so that it is never shown as something that it does not predict.
TEXTS: dict[type[Outcomes], type[OutcomeTexts]] = {
    Distributions: ClassTexts,
    MEstimates: ClassTexts,
    Points: ClassTexts,
    Means: MeanTexts,
    LinearModels: LinearTexts,
}


def outcome_texts(model: Model, outcomes: Outcomes) -> OutcomeTexts:
    return TEXTS[type(outcomes)](model, outcomes)
