"""Why a model predicted what it did: the deciding rule, with the number that `treecli rules` gives it."""

from collections.abc import Callable
from functools import lru_cache

from treecli.models.hypothesis import Combination
from treecli.models.model import Model
from treecli.render.conditions import ConditionTexts
from treecli.render.outcomes import outcome_texts


def reason_texts(model: Model) -> Callable[[int], str]:
    """Return a function from one of `Prediction.reasons` to its text."""
    hypothesis, texts = model.rule_based, ConditionTexts(model.binned_schema())
    outcomes = outcome_texts(model, hypothesis.outcomes)
    unconditional = "always" if hypothesis.combination is Combination.TREE else "default"

    @lru_cache(maxsize=1 << 17)
    def text(place: int) -> str:
        rule = hypothesis.rule_at(place)
        name = f"rule {rule.number}" if rule.number else "no rule, so the nearest rules together"
        formula = f", so {outcomes.in_full(place)}" if outcomes.definition(place) else ""
        return f"{name}: {texts.joined(rule.conditions) or unconditional}{formula}"

    return text
