"""How a class distribution reads."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from treecli.data.parsing import java
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import EPSILON
from treecli.models.outcomes import Distributions, majority
from treecli.render.colours import colour_of
from treecli.render.outcomes.counts import weighting_option
from treecli.render.outcomes.texts import OutcomeTexts, Texts
from treecli.render.screen import Screen
from treecli.render.words import LEAST_AMOUNT, amount, amounts, counted, figure, name_text, percent, share_text
lazy from treecli.analysis.rule_measures import MeasuredRule

MOST_CLASSES = 3  # An inner node lists this many.
MOST_IN_A_CELL = 6


class ClassTexts(OutcomeTexts):
    average, score_name, json_key = "class frequencies", "accuracy", "class"
    loss_name, pure = "errors", "one class"

    outcomes: Distributions

    @cached_property
    def names(self) -> Texts:
        return np.array([name_text(name) for name in self.model.schema.classes], object)

    @cached_property
    def predicted(self) -> Ints:
        return self.model.decisions(self.outcomes)

    def _predictions(self) -> Texts:
        return self.names[self.predicted]

    def painted(self, screen: Screen) -> Texts:
        paints = screen.class_paints(len(self.names))
        return np.array([paint(name) for paint, name in zip(paints, self.names, strict=True)], object)[self.predicted]

    def evidence(self, places: Ints) -> Texts:
        return self._rows_and_errors(places, self.predicted[places], amount)

    def key(self, leaves: Ints) -> list[str]:
        """The leaf with the most errors is the example."""
        errors = self.outcomes.weight[leaves] - self.outcomes.counts[leaves, self.predicted[leaves]]
        if errors.max(initial=0) < LEAST_AMOUNT:
            return []
        leaf = leaves[errors.argmax() :][:1]
        example, rows = f"{self.predictions[leaf[0]]} {self.evidence(leaf)[0]}", amount(self.outcomes.weight[leaf[0]])
        meaning = f"{rows} training rows, {amount(errors.max())} of them of another class"
        return [f"{example} means {meaning}. --positive LABEL shows rates."]

    def contents(self, places: Ints) -> Texts:
        """`yes 9, no 5`: the largest classes of each place, in the order in which the data declares them."""
        counts, rows = self.outcomes.counts[places], np.arange(len(places))
        largest = np.empty((min(MOST_CLASSES, len(self.names)), len(places)), np.intp)
        for classes in largest:
            classes[:] = counts.argmax(axis=1)
            counts[rows, classes] = -1
        texts = np.full(len(places), "", object)
        for classes in np.sort(largest, axis=0):
            weights = self.outcomes.counts[places, classes]
            shown = (weights >= LEAST_AMOUNT) | (classes == largest[0])
            texts[shown & (texts != "")] += ", "
            texts[shown] += (self.names + " ")[classes[shown]] + amounts(weights[shown])
        texts[counts.max(axis=1, initial=0) >= LEAST_AMOUNT] += ", …"
        return texts

    def summary(self, place: int) -> str:
        return ", ".join(f"{self.names[code]} {amount(weight)}" for code, weight, _ in self.present(place))

    def facts(self, place: int) -> dict[str, Any]:
        return {"counts": self.outcomes.counts[place].tolist()}

    def cell(self, place: int, with_rows: bool = True) -> str:
        """Of many classes, it gives all the rows and those outside the majority."""
        counts = self.outcomes.counts[place].tolist()
        return "/".join(
            map(amount, counts if len(counts) <= MOST_IN_A_CELL else (sum(counts), sum(counts) - max(counts)))
        )

    def cell_heading(self, with_rows: bool = True) -> str:
        return "/".join(self.names) if len(self.names) <= MOST_IN_A_CELL else "rows/errors"

    def loss(self, loss: float) -> str:
        return f"{loss:.3f}"

    def error(self, mean_losses: Floats) -> tuple[str, Floats]:
        return "Error (%)", 100 * mean_losses

    def weka_leaves(self) -> tuple[Texts, Texts]:
        """Weka names the first of the classes that are within its tolerance of the largest."""
        classes = majority(self.outcomes.counts) if self.model.predicts_likeliest else self.predicted
        return self.names[classes], self._rows_and_errors(np.arange(len(classes), dtype=np.int32), classes, java.full)

    def weka_rule(self, rule: MeasuredRule, on_test_rows: bool) -> tuple[str, float]:
        """Weka prints the class that a rule was made for, even if most of its rows have another."""
        if on_test_rows:
            errors = rule.coverage and rule.coverage - rule.coverage * rule.measures["confidence"]
            return self.predictions[rule.place], round(errors, 10)
        named = self.outcomes.named if self.model.predicts_likeliest else None
        code = (self.predicted if named is None else named)[rule.place]
        return self.names[code], rule.coverage - self.outcomes.counts.item(rule.place, code)

    def weka_evidence(self, coverage: float, loss: float) -> str:
        rows, errors = (java.full(float(amount(weight))) for weight in (coverage, loss))
        return f"({rows}/{errors})" if loss > EPSILON else f"({rows})"

    def colour(self, place: int) -> str:
        return colour_of(self.predicted.item(place))

    def footnotes(self, on_test_rows: bool = False) -> list[str]:
        if self.model.mistake_costs is not None:
            return ["The class of least expected cost is predicted."]
        if self.model.class_factors is not None:
            option = weighting_option(self.model)
            return [f"Counts are of the real rows. Under {option} the class predicted need not be the commonest."]
        return []

    def target(self) -> str:
        return f"{counted(len(self.names), 'class', 'classes')} of {name_text(self.model.schema.class_attribute.name)}"

    def score(self, score: float) -> str:
        return percent(score)

    def rule_columns(self, on_test_rows: bool) -> dict[str, str]:
        return {"confidence": "confidence", "lift": "lift"}

    def rule_figures(self, measures: dict[str, float]) -> dict[str, str]:
        return {"confidence": share_text(measures["confidence"], 1), "lift": figure(measures["lift"], 2)}

    def present(self, place: int) -> list[tuple[int, float, float]]:
        """The code, the weight and the share of each class that has rows at a place."""
        counts, total = self.outcomes.counts[place].tolist(), self.outcomes.weight.item(place)
        least = min(LEAST_AMOUNT, total / 1000)
        return [(code, count, count / total) for code, count in enumerate(counts) if count and count >= least]

    def _rows_and_errors(self, places: Ints, classes: Ints, spell: Callable[[float], str]) -> Texts:
        """`(rows)`, or `(rows/errors)`."""
        weights = self.outcomes.weight[places]
        errors = weights - self.outcomes.counts[places, classes]
        wrong = errors > EPSILON
        texts = amounts(weights, spell, "(", ")")
        texts[wrong] = amounts(weights[wrong], spell, "(", "/") + amounts(errors[wrong], spell, "", ")")
        return texts
