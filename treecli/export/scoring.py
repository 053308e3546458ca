"""How a model scores a row, told once as plain data. Each export is a spelling of this.

1. Each input's cell becomes a value, or is missing, and a number may then go into a bin (`inputs`).
2. A row passes each condition wholly or not at all or, if the value is missing, in the condition's share. The product
   over a rule's conditions is its *coverage* of the row, and the `Combination` turns that into its share of the row.
3. The scores are the sum of the rules' `Votes`, each times that share. Totals of points then become probabilities. An
   ensemble averages its members' scores, or adds up their weighted votes. If the classes were weighted in training,
   each probability is divided by its class's factor, and they are scaled to add up to 1 again.
4. A numeric target's one score is the prediction. Otherwise the `Decision` picks a class.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from treecli.export.inputs import Input, inputs_of
from treecli.kernels.arrays import Floats
from treecli.models.hypothesis import Combination, Rule, RuleBased
from treecli.models.model import Model
from treecli.models.outcomes import Addend


class Votes(NamedTuple):
    """What a whole row gets from one rule: a constant for each score and, from a linear model, addends as well."""

    constants: Floats
    addends: Sequence[Addend]


class Decision(NamedTuple):
    """The positive class wins from the threshold upward. Otherwise the first candidate within `TIE` of the best does.

    The best is the likeliest or, with costs, the one of least expected cost.
    """

    candidates: list[int]
    costs: list[list[float]] | None  # They go by [actual][predicted], and are shares of the largest.
    positive: int | None  # It is given only with a threshold.
    threshold: float | None


class Scoring:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.schema = model.binned_schema()  # The conditions refer to its attributes.
        self.classes = model.schema.classes  # A numeric target has none.
        self.inputs: dict[int, Input] = inputs_of(model)
        self.members, self.member_votes = model.hypothesis.members_and_votes()
        self.class_factors = model.hypothesis.class_factors
        positive = None if model.threshold is None else model.positive
        costs = model.relative_costs
        candidates = [code for code in range(len(self.classes)) if code != positive] or [0]
        self.decision = Decision(candidates, None if costs is None else costs.tolist(), positive, model.threshold)


def votes_at(member: RuleBased, place: int) -> Votes:
    return Votes(member.outcomes.constants[place], member.outcomes.addends(place))


def blends(rules: Iterable[Rule], combination: Combination) -> bool:
    """Whether several rules can share one row. If not, the first rule that matches decides it."""
    return combination is Combination.ALL or any(0 < c.share < 1 for rule in rules for c in rule.conditions)
