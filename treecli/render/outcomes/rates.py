"""How class distributions read as rates: of the positive class, or else of each place's likeliest class."""

from functools import cached_property

import numpy as np

from treecli.kernels.arrays import Floats, Ints
from treecli.models.outcomes import MEstimates
from treecli.render.outcomes.classes import ClassTexts
from treecli.render.outcomes.texts import Texts, shrinkage_note
from treecli.render.screen import Screen
from treecli.render.words import amounts, figure, name_text, share_text


class RateTexts(ClassTexts):
    numbers_leaves = True

    @cached_property
    def classes(self) -> Ints:
        """The class whose rate each place shows."""
        positive = self.model.positive
        return self.predicted if positive is None else np.full(len(self.outcomes), positive, np.int32)

    @cached_property
    def rates(self) -> Floats:
        return self.outcomes.rates[np.arange(len(self.outcomes)), self.classes]

    @cached_property
    def lifts(self) -> Floats:
        """These are for the nodes of a tree, whose first place is the root."""
        overall = self.outcomes.rates[0, self.classes]
        return self.rates / np.where(overall > 0, overall, np.nan)

    @property
    def names_prediction(self) -> bool:
        """Segments are for ranking rows, so they name a prediction only if the user has said how to decide."""
        return not (self.model.is_segments and self.model.predicts_likeliest)

    def leaves(self, places: Ints, screen: Screen) -> Texts:
        if not self.names_prediction or self.model.positive is None:
            return self.contents(places)
        return self.contents(places) + " → " + self.painted(screen)[places]

    def contents(self, places: Ints) -> Texts:
        """`rate 18.6%, lift 3.82 (91 of 489 rows, 9.6% of all)`."""
        classes, weights = self.classes[places], self.outcomes.weight[places]
        columns = (
            self.names[classes] + " at" if self.model.positive is None else ["rate"] * len(places),
            (share_text(rate, 1) for rate in self.rates[places].tolist()),
            (figure(lift, 2) for lift in self.lifts[places].tolist()),
            amounts(self.outcomes.counts[places, classes]),
            amounts(weights),
            (share_text(share, 1) for share in (weights / self.outcomes.weight[0]).tolist()),
        )
        return np.array(list(map("{} {}, lift {} ({} of {} rows, {} of all)".format, *columns, strict=True)), object)

    def key(self, leaves: Ints) -> list[str]:
        return []

    def footnotes(self, on_test_rows: bool = False) -> list[str]:
        target, notes = name_text(self.model.schema.class_attribute.name), []
        if self.model.positive is not None:
            rate = f"Rate is the share of rows with {target} = {self.names[self.model.positive]}"
            notes.append(f"{rate}, and lift is that over the overall rate.")
        if isinstance(self.outcomes, MEstimates) and not on_test_rows:
            notes.append(shrinkage_note("Rates", "the counts"))
        return notes + super().footnotes(on_test_rows)

    def rule_columns(self, on_test_rows: bool) -> dict[str, str]:
        if self.model.positive is None:
            return super().rule_columns(on_test_rows)
        return {"support": "share", "rate": "rate", "rate_lift": "lift"}

    def rule_figures(self, measures: dict[str, float]) -> dict[str, str]:
        if self.model.positive is None:
            return super().rule_figures(measures)
        shares = {name: share_text(measures[name], 1) for name in ("support", "rate")}
        return shares | {"rate_lift": figure(measures["rate_lift"], 2)}
