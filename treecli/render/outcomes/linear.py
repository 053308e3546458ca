"""How linear models read. A tree names each leaf's model, as Weka does, and spells the models out below."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from treecli.data.schema import Kind
from treecli.kernels.arrays import Ints
from treecli.models.linear import LinearModels, Term
from treecli.render.digits import decimals_for, rounded_text
from treecli.render.outcomes.means import MeanTexts
from treecli.render.outcomes.texts import Texts
from treecli.render.words import amounts, name_text, none_of, one_of

MOST_LISTED = 25  # Longer lists of values, in every model, would fill gigabytes.
MISSING = "A missing value counts as the attribute's training mean, or as its most frequent value."


class LinearTexts(MeanTexts):
    outcomes: LinearModels

    @cached_property
    def numbers(self) -> dict[int, int]:
        """The number of the model at each place that has one, which is also that of its rule."""
        places = range(len(self.outcomes))
        return {place: number for place in places if (number := self.model.rule_based.number_at(place))}

    def _predictions(self) -> Texts:
        names = "mean " + self.means
        names[list(self.numbers)] = [f"LM{number}" for number in self.numbers.values()]
        return names

    def in_full(self, place: int, exact: bool = False) -> str:
        return " ".join(self._addends(place, exact))

    def definition(self, place: int) -> list[str]:
        if place not in self.numbers:
            return []
        intercept, *terms = self._addends(place)
        target = name_text(self.model.schema.class_attribute.name)
        return [f"{self.predictions[place]}: {target} = {intercept}", *(f"    {term}" for term in terms)]

    def evidence(self, places: Ints) -> Texts:
        texts = super().evidence(places)
        own = np.array([place in self.numbers for place in places.tolist()], bool)
        rows = amounts(self.outcomes.weight[places[own]])
        errors = np.array(list(map(self.digits.spread, self.outcomes.error[places[own]].tolist())), object)
        texts[own] = "(" + rows + np.where(rows == "1", " row", " rows").astype(object) + ", RMSE " + errors + ")"
        return texts

    def footnotes(self, on_test_rows: bool = False) -> list[str]:
        rows = "test" if on_test_rows else "training"
        notes = [f"RMSE is each model's root mean squared error on its {rows} rows; sd is their standard deviation."]
        if any(t.first for t in self.outcomes.terms):
            notes.append("A condition in [ ] is 1 if it holds, and otherwise 0.")
        top = 'The top values have the highest mean target; the model file lists them last in "orders".'
        if any(map(self._is_too_long, self.outcomes.terms)):
            notes.append(top)
        kinds = {self.model.schema.attributes[term.attribute].kind for term in self.outcomes.terms if not term.first}
        if Kind.DATE in kinds:
            notes.append("In a model, a date is in milliseconds since 1970.")
        if Kind.TIME in kinds:
            notes.append("In a model, a time is in milliseconds.")
        return [" ".join([*notes, MISSING])]

    def how_to_read(self, usual: str) -> str:
        """What is usually said of missing values does not hold, and the footnote says what does."""
        return usual.partition(". ")[0] + "."

    def rule_columns(self, on_test_rows: bool) -> dict[str, str]:
        return {"mean": "mean", "deviation": "sd", "rmse": "RMSE"}

    def _addends(self, place: int, exact: bool = False) -> Iterator[str]:
        """Each number is rounded so that it changes a typical row's prediction by less than the target's last digit."""
        decimals = max(self.digits.decimals, decimals_for(self.outcomes.error.item(place), 2)) + 1
        intercept = self.outcomes.intercept.item(place)
        yield rounded_text(intercept, 400 if exact else decimals)
        for coefficient, term in self.outcomes.terms_at(place):
            own = max(decimals - decimals_for(typical_size(term), 1), decimals_for(abs(coefficient), 3))
            size = rounded_text(abs(coefficient), 400 if exact else own)
            yield f"{'-' if coefficient < 0 else '+'} {size} * {self._names[term]}"

    def _is_too_long(self, term: Term) -> bool:
        return MOST_LISTED < term.first < len(self.outcomes.orders.get(term.attribute, ())) - MOST_LISTED

    @cached_property
    def _names(self) -> dict[Term, str]:
        schema, names = self.model.binned_schema(), {}
        for term in self.outcomes.terms:
            attribute = schema.attributes[term.attribute]
            names[term] = name = name_text(attribute.name)
            if self._is_too_long(term):
                names[term] = f"[{name} in its top {len(attribute.values) - term.first:,} values]"
            elif term.first:
                order = self.outcomes.orders[term.attribute]
                listed = order[term.first :] if 2 * term.first >= len(order) else order[: term.first]
                spell = one_of if listed[-1] == order[-1] else none_of
                names[term] = f"[{spell(name, [name_text(attribute.values[code]) for code in sorted(listed)])}]"
        return names


def typical_size(term: Term) -> float:
    """The root mean square of a numeric attribute's training values, or 1 for an indicator."""
    return 1.0 if term.first else math.hypot(term.fill, term.deviation)
