"""How a node shows its outcome in a picture: as a class mix, as the rate of one class, or as a mean."""

from abc import ABC, abstractmethod
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats
from treecli.models.linear import LinearModels
from treecli.models.model import Model
from treecli.models.outcomes import Means
from treecli.render.colours import colour_of
from treecli.render.outcomes import outcome_texts
from treecli.render.outcomes.means import MeanTexts
from treecli.render.outcomes.rates import RateTexts
from treecli.render.words import amount, figure, name_text, share_text

MOST_CLASSES = 32  # A key lists this many.
# A leaf is tinted with this much of its colour. Black text stays legible on the darkest, and white text on a dark page.
CLASS_TINT, PALEST, DARKEST = 0.26, 0.04, 0.62
SCALE_COLOUR = colour_of(0)


class Key(NamedTuple):
    """What the colours stand for. It has either swatches, or the two ends of a scale."""

    title: str
    swatches: list[tuple[str, str]]  # Each is a colour and its class.
    scale: tuple[str, ...] = ()


class Style(ABC):
    """A place is a node."""

    prediction_name = "Predicts"
    fit_name: str  # It heads the column of `fit` in a list of leaves.

    def __init__(self, model: Model) -> None:
        self.model, self.outcomes = model, model.rule_based.outcomes
        self.texts = outcome_texts(model, self.outcomes)
        self.target = name_text(model.schema.class_attribute.name)

    def prediction(self, place: int) -> str:
        """The title of a leaf."""
        return self.texts.predictions[place]

    @abstractmethod
    def fit(self, place: int) -> str:
        """The one figure that a leaf has beside its prediction and its size."""

    @abstractmethod
    def figure(self, place: int, is_leaf: bool) -> str:
        """A few words on the place's rows."""

    @abstractmethod
    def tint(self, place: int) -> tuple[str, float]:
        """A leaf's colour, and how much of it is mixed with the background."""

    def bar(self, place: int) -> list[tuple[str, float]]:
        return self.texts.bar(place)

    def details(self, place: int) -> list[list[str]]:
        return self.texts.details(place)

    def definition(self, place: int) -> list[str]:
        """The lines that spell out a prediction that is only a name."""
        return self.texts.definition(place)

    @abstractmethod
    def key(self) -> Key: ...

    @abstractmethod
    def caption(self) -> str:
        """What the bar and the figures mean."""


class ClassMix(Style):
    fit_name = "Correct"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._first_places: dict[bytes, int] = {}
        self._bar, self._details = cache(self.texts.bar), cache(self.texts.details)

    def _first_like(self, place: int) -> int:
        """Most nodes of a large tree are small, and have the same counts as many others."""
        return self._first_places.setdefault(self.outcomes.counts[place].tobytes(), place)

    def bar(self, place: int) -> list[tuple[str, float]]:
        return self._bar(self._first_like(place))

    def details(self, place: int) -> list[list[str]]:
        return self._details(self._first_like(place))

    @cached_property
    def _predicted_shares(self) -> list[float]:
        counts = self.outcomes.counts[np.arange(len(self.outcomes)), self.model.decisions(self.outcomes)]
        return (counts / self.outcomes.weight.clip(1e-300)).tolist()

    def fit(self, place: int) -> str:
        return share_text(self._predicted_shares[place])

    def figure(self, place: int, is_leaf: bool) -> str:
        return f"{self.fit(place)} {'correct' if is_leaf else self.prediction(place)}"

    def tint(self, place: int) -> tuple[str, float]:
        return self.texts.colour(place), CLASS_TINT

    def key(self) -> Key:
        weights, classes = self.model.training.class_weights, self.model.schema.classes
        largest = np.argsort(-weights, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(weights))]
        more = np.count_nonzero(weights) - len(largest)
        title = self.target + (f" (without its {more:,} smallest classes)" if more else "")
        return Key(title, [(colour_of(code), name_text(classes[code])) for code in sorted(largest.tolist())])

    def caption(self) -> str:
        cheapest = " A leaf predicts the class of least expected cost." if self.model.mistake_costs is not None else ""
        return " ".join([f"A bar is the class mix.{cheapest}", *self.texts.footnotes()])


class Scale(Style):
    """Each place has one number, and is shaded by where that lies between the two `ends`."""

    values: Floats
    ends: tuple[float, float]

    def position(self, place: int) -> float:
        low, high = self.ends
        return (self.values.item(place) - low) / (high - low) if high > low else 1.0

    def tint(self, place: int) -> tuple[str, float]:
        return SCALE_COLOUR, PALEST + (DARKEST - PALEST) * self.position(place)


class Rate(Scale):
    prediction_name, fit_name = "Rate", "Lift"

    texts: RateTexts

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.values = self.texts.rates
        self.ends = 0.0, float(self.values.max())

    def prediction(self, place: int) -> str:
        return share_text(self.values.item(place), 1)

    def fit(self, place: int) -> str:
        return figure(self.texts.lifts.item(place), 2)

    def figure(self, place: int, is_leaf: bool) -> str:
        """Segments are for ranking rows, so they name a class only if the user has said how to decide."""
        if not is_leaf:
            return f"rate {self.prediction(place)}"
        is_implied = self.model.is_segments and self.model.predicts_likeliest
        return f"lift {self.fit(place)}" + (f" → {self.texts.predictions[place]}" if not is_implied else "")

    def bar(self, place: int) -> list[tuple[str, float]]:
        return [(SCALE_COLOUR, self.values.item(place))]

    def key(self) -> Key:
        name = self.texts.names[self.texts.classes[0]]
        return Key(f"Rate of {self.target} = {name}", [], tuple(share_text(end, 1) for end in self.ends))

    def caption(self) -> str:
        return " ".join(["A bar is the rate, out of 100%.", *self.texts.footnotes()])


class Mean(Scale):
    fit_name = "sd"

    outcomes: Means
    texts: MeanTexts

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.values = self.outcomes.mean
        self.ends = float(self.values.min()), float(self.values.max())

    def fit(self, place: int) -> str:
        return self.texts.digits.spread(self.outcomes.deviation.item(place))

    def figure(self, place: int, is_leaf: bool) -> str:
        return f"{self.fit_name} {self.fit(place)}" if is_leaf else f"mean {self.texts.means[place]}"

    def key(self) -> Key:
        return Key(f"Mean {self.target}", [], tuple(self.texts.means[[self.values.argmin(), self.values.argmax()]]))

    def caption(self) -> str:
        return " ".join(["A bar puts the mean on that scale.", *self.texts.footnotes()])


class LinearModel(Mean):
    fit_name = "RMSE"

    outcomes: LinearModels

    def fit(self, place: int) -> str:
        return self.texts.digits.spread(self.outcomes.error.item(place))


def style_of(model: Model) -> Style:
    if isinstance(model.rule_based.outcomes, LinearModels):
        return LinearModel(model)
    if isinstance(model.rule_based.outcomes, Means):
        return Mean(model)
    return ClassMix(model) if model.positive is None else Rate(model)


def counted_rows(model: Model, subject: str = "Counts and shares") -> str:
    """Say which rows a tree's nodes count, since that is not always each training row once."""
    outcomes = model.rule_based.outcomes
    rows, weights = model.training.rows, outcomes.weight
    total, whole = weights.item(0), float(model.training.class_weights.sum())
    if model.has_weighted_counts:
        return f"{subject} are of the {rows:,} training rows, with the classes weighted as the learner saw them."
    if abs(total - whole) > 1e-6 * whole:
        return f"{subject} are of the {amount(total)} rows that the tree grew on, out of {amount(whole)}."
    if model.training.resampled or not np.allclose(outcomes.counts[0], model.training.class_weights):
        return f"{subject} are of the {rows:,} training rows, as they were resampled or reweighted for this tree."
    if abs(whole - rows) > 1e-6 * rows:
        return f"{subject} are by weight: the {rows:,} training rows weigh {amount(whole)}."
    shared = (
        " A row with a missing value is shared among branches."
        if (abs(weights - weights.round()) > 0.005).any()
        else ""
    )
    return f"{subject} are of the {rows:,} training rows.{shared}"
