"""How each kind of outcome reads. Views of trees and rules ask here, and `drawing/styles.py` adds how it is drawn."""

from treecli.models.linear import LinearModels
from treecli.models.model import Model
from treecli.models.outcomes import Distributions, Means, MEstimates, Outcomes, Points, ShrunkMeans
from treecli.render.outcomes.classes import ClassTexts
from treecli.render.outcomes.linear import LinearTexts
from treecli.render.outcomes.means import MeanTexts, ShrunkMeanTexts
from treecli.render.outcomes.rates import RateTexts
from treecli.render.outcomes.texts import OutcomeTexts

# A subclass needs its own entry, so that it is never shown as something that it does not predict.
TEXTS: dict[type[Outcomes], type[OutcomeTexts]] = {
    Distributions: ClassTexts,
    MEstimates: RateTexts,
    Points: ClassTexts,
    Means: MeanTexts,
    ShrunkMeans: ShrunkMeanTexts,
    LinearModels: LinearTexts,
}


def outcome_texts(model: Model, outcomes: Outcomes) -> OutcomeTexts:
    return (TEXTS[type(outcomes)] if model.positive is None else RateTexts)(model, outcomes)
