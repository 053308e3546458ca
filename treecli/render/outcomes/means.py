"""How the mean of a numeric target reads."""

from functools import cached_property
from typing import Any

import numpy as np

from treecli.data.parsing import java
from treecli.data.parsing.numbers import number_text
from treecli.kernels.arrays import Floats, Ints
from treecli.models.outcomes import Means
from treecli.render.colours import colour_of
from treecli.render.digits import Digits
from treecli.render.outcomes.texts import OutcomeTexts, Texts, shrinkage_note
from treecli.render.words import amount, amounts, name_text
lazy from treecli.analysis.rule_measures import MeasuredRule


class MeanTexts(OutcomeTexts):
    average, score_name, json_key = "mean", "RMSE", "predicted"
    loss_name, pure = "squared errors", "the same target"

    outcomes: Means

    @cached_property
    def digits(self) -> Digits:
        prior = self.model.training.prior
        assert isinstance(prior, Means)
        return Digits(prior.mean.item(), prior.deviation.item())

    @cached_property
    def means(self) -> Texts:
        return self.digits.means(self.outcomes.mean, self.outcomes.deviation)

    def _predictions(self) -> Texts:
        return self.means

    def in_full(self, place: int, exact: bool = False) -> str:
        return number_text(self.outcomes.mean.item(place)) if exact else self.means[place]

    def evidence(self, places: Ints) -> Texts:
        return np.array([f"({text})" for text in self._rows_and_spread(places)], object)

    def contents(self, places: Ints) -> Texts:
        texts = map("mean {}, {}".format, self.means[places], self._rows_and_spread(places), strict=True)
        return np.array(list(texts), object)

    def summary(self, place: int) -> str:
        return f"mean {self.means[place]}"

    def facts(self, place: int) -> dict[str, Any]:
        arrays = {"counts": self.outcomes.counts, "mean": self.outcomes.mean, "variance": self.outcomes.impurity}
        return {name: array[place].tolist() for name, array in arrays.items()}

    def cell(self, place: int, with_rows: bool = True) -> str:
        return (f"{amount(self.outcomes.weight[place])}/" if with_rows else "") + str(self.means[place])

    def cell_heading(self, with_rows: bool = True) -> str:
        return "rows/mean" if with_rows else "Mean"

    def loss(self, loss: float) -> str:
        return self.digits.squared(loss)

    def error(self, mean_losses: Floats) -> tuple[str, Floats]:
        return "Root mean squared error", np.sqrt(mean_losses.clip(0))

    def weka_leaves(self) -> tuple[Texts, Texts]:
        """The layout is J48's, with the mean squared error in place of the errors, as REPTree has it."""
        evidence = map(self.weka_evidence, self.outcomes.weight.tolist(), self.outcomes.impurity.tolist(), strict=True)
        return self.predictions, np.array(list(evidence), object)

    def weka_rule(self, rule: MeasuredRule, on_test_rows: bool) -> tuple[str, float]:
        return self.predictions[rule.place], rule.measures["rmse"] ** 2

    def weka_evidence(self, coverage: float, loss: float) -> str:
        return f"({java.full(float(amount(coverage)))}{f'/{self.digits.squared(loss)}' if coverage > 0 else ''})"

    def colour(self, place: int) -> str:
        return colour_of(0)

    def footnotes(self, on_test_rows: bool = False) -> list[str]:
        rest = "the mean, sd (standard deviation) and RMSE beside it are of the test rows"
        return [
            "Each prediction is the mean of its training rows; "
            + (f"{rest}." if on_test_rows else "sd is their standard deviation.")
        ]

    def target(self) -> str:
        return f"numeric target {name_text(self.model.schema.class_attribute.name)}"

    def score(self, score: float) -> str:
        return self.digits.spread(score)

    def rule_columns(self, on_test_rows: bool) -> dict[str, str]:
        """On the training rows the mean is the prediction, and so the RMSE is the deviation."""
        return {"mean": "mean", "deviation": "sd", "rmse": "RMSE"} if on_test_rows else {"deviation": "sd"}

    def rule_figures(self, measures: dict[str, float]) -> dict[str, str]:
        spreads = {name: self.digits.spread(measures[name]) for name in ("deviation", "rmse")}
        return spreads | {"mean": self.digits.mean(measures["mean"], measures["deviation"])}

    def _rows_and_spread(self, places: Ints) -> list[str]:
        rows, deviations = amounts(self.outcomes.weight[places]), self.digits.spreads(self.outcomes.deviation[places])
        pairs = zip(rows.tolist(), deviations.tolist(), strict=True)
        return [f"{count} {'row' if count == '1' else 'rows'}, sd {deviation}" for count, deviation in pairs]


class ShrunkMeanTexts(MeanTexts):
    numbers_leaves = True

    def footnotes(self, on_test_rows: bool = False) -> list[str]:
        rest = "The mean, sd and RMSE beside each are of the test rows. " if on_test_rows else ""
        return [shrinkage_note("Predictions", "the training rows' means"), f"{rest}sd is the rows' standard deviation."]
