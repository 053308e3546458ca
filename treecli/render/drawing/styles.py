"""How a node shows its outcome in a picture: as a class mix, as the rate of one class, or as a mean."""

from abc import ABC, abstractmethod
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats
from treecli.models.linear import LinearModels
from treecli.models.model import Model
from treecli.models.outcomes import Means
from treecli.render.colours import colour_of
from treecli.render.outcomes import outcome_texts
from treecli.render.outcomes.classes import ClassTexts
from treecli.render.outcomes.linear import LinearTexts
from treecli.render.outcomes.means import MeanTexts, ShrunkMeanTexts
from treecli.render.outcomes.rates import RateTexts
from treecli.render.outcomes.texts import OutcomeTexts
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
    prediction_name = "Predicts"
    fit_name: str  # It heads the column of `fit` in a list of leaves.

    def __init__(self, texts: OutcomeTexts) -> None:
        self.texts, self.model, self.outcomes = texts, texts.model, texts.outcomes
        self.target = name_text(self.model.schema.class_attribute.name)

    def prediction(self, node: int) -> str:
        """The title of a leaf."""
        return self.texts.predictions[node]

    @abstractmethod
    def fit(self, node: int) -> str:
        """The one figure that a leaf has beside its prediction and its size."""

    @abstractmethod
    def figure(self, node: int, is_leaf: bool) -> str:
        """A few words on the node's rows."""

    @abstractmethod
    def tint(self, node: int) -> tuple[str, float]:
        """A leaf's colour, and how much of it is mixed with the background."""

    @abstractmethod
    def bar(self, node: int) -> list[tuple[str, float]]:
        """The colour and the share of each part of the bar that is drawn along a node."""

    @abstractmethod
    def details(self, node: int) -> list[list[str]]:
        """A table about a node's rows, with a heading. If it has a row for each part of the bar, they correspond."""

    @abstractmethod
    def key(self) -> Key: ...

    @abstractmethod
    def caption(self) -> str:
        """What the bar and the figures mean."""


class ClassMix(Style):
    fit_name = "Correct"

    texts: ClassTexts

    def __init__(self, texts: OutcomeTexts) -> None:
        super().__init__(texts)
        self._first_nodes: dict[bytes, int] = {}
        self._bar, self._details = cache(partial(_class_bar, self.texts)), cache(partial(_class_table, self.texts))

    def _first_like(self, node: int) -> int:
        """Most nodes of a large tree are small, and have the same counts as many others."""
        return self._first_nodes.setdefault(self.outcomes.counts[node].tobytes(), node)

    def bar(self, node: int) -> list[tuple[str, float]]:
        return self._bar(self._first_like(node))

    def details(self, node: int) -> list[list[str]]:
        return self._details(self._first_like(node))

    @cached_property
    def _predicted_shares(self) -> list[float]:
        counts = self.outcomes.counts[np.arange(len(self.outcomes)), self.model.decisions(self.outcomes)]
        return (counts / self.outcomes.weight.clip(1e-300)).tolist()

    def fit(self, node: int) -> str:
        return share_text(self._predicted_shares[node])

    def figure(self, node: int, is_leaf: bool) -> str:
        return f"{self.fit(node)} {'correct' if is_leaf else self.prediction(node)}"

    def tint(self, node: int) -> tuple[str, float]:
        return self.texts.colour(node), CLASS_TINT

    def key(self) -> Key:
        weights, classes = self.model.training.class_weights, self.model.schema.classes
        largest = np.argsort(-weights, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(weights))]
        more = np.count_nonzero(weights) - len(largest)
        title = self.target + (f" (without its {more:,} smallest classes)" if more else "")
        return Key(title, [(colour_of(code), name_text(classes[code])) for code in sorted(largest.tolist())])

    def caption(self) -> str:
        return " ".join(["A bar is the class mix.", *self.texts.footnotes()])


class Scale(Style):
    """Each node has one number, and is shaded by where that lies between the two `ends`."""

    values: Floats
    ends: tuple[float, float]

    def position(self, node: int) -> float:
        low, high = self.ends
        return (self.values.item(node) - low) / (high - low) if high > low else 1.0

    def tint(self, node: int) -> tuple[str, float]:
        return SCALE_COLOUR, PALEST + (DARKEST - PALEST) * self.position(node)


class Rate(Scale):
    prediction_name, fit_name = "Rate", "Lift"

    texts: RateTexts

    def __init__(self, texts: OutcomeTexts) -> None:
        super().__init__(texts)
        self.values = self.texts.rates
        self.ends = 0.0, float(self.values.max())

    def prediction(self, node: int) -> str:
        return share_text(self.values.item(node), 1)

    def fit(self, node: int) -> str:
        return figure(self.texts.lifts.item(node), 2)

    def figure(self, node: int, is_leaf: bool) -> str:
        if not is_leaf:
            return f"rate {self.prediction(node)}"
        return f"lift {self.fit(node)}" + (f" → {self.texts.predictions[node]}" if self.texts.names_prediction else "")

    def bar(self, node: int) -> list[tuple[str, float]]:
        return [(SCALE_COLOUR, self.values.item(node))]

    def details(self, node: int) -> list[list[str]]:
        return _class_table(self.texts, node)

    def key(self) -> Key:
        name = self.texts.names[self.texts.classes[0]]
        return Key(f"Rate of {self.target} = {name}", [], tuple(share_text(end, 1) for end in self.ends))

    def caption(self) -> str:
        return " ".join(["A bar is the rate, out of 100%.", *self.texts.footnotes()])


class Mean(Scale):
    fit_name = "sd"

    outcomes: Means
    texts: MeanTexts

    def __init__(self, texts: OutcomeTexts) -> None:
        super().__init__(texts)
        self.values = self.outcomes.mean
        self.ends = float(self.values.min()), float(self.values.max())

    def fit(self, node: int) -> str:
        return self.texts.digits.spread(self.outcomes.deviation.item(node))

    def figure(self, node: int, is_leaf: bool) -> str:
        return f"{self.fit_name} {self.fit(node)}" if is_leaf else f"mean {self.texts.means[node]}"

    def bar(self, node: int) -> list[tuple[str, float]]:
        return [(SCALE_COLOUR, self.position(node))]

    def details(self, node: int) -> list[list[str]]:
        deviation = self.texts.digits.spread(self.outcomes.deviation.item(node))
        figures = [self.texts.means[node], amount(self.outcomes.weight[node]), deviation]
        return [["Mean", "Rows", "Standard deviation"], figures]

    def key(self) -> Key:
        return Key(f"Mean {self.target}", [], tuple(self.texts.means[[self.values.argmin(), self.values.argmax()]]))

    def caption(self) -> str:
        return " ".join(["A bar puts the mean on that scale.", *self.texts.footnotes()])


class LinearModel(Mean):
    fit_name = "RMSE"

    outcomes: LinearModels
    texts: LinearTexts

    def fit(self, node: int) -> str:
        return self.texts.digits.spread(self.outcomes.error.item(node))

    def details(self, node: int) -> list[list[str]]:
        heading, figures = super().details(node)
        if node not in self.texts.numbers:
            return [heading, figures]
        return [[*heading, self.fit_name], [*figures, self.fit(node)]]


STYLES: dict[type[OutcomeTexts], type[Style]] = {
    ClassTexts: ClassMix,
    RateTexts: ClassMix,  # One scale can show the rates only if they are all of one class.
    MeanTexts: Mean,
    ShrunkMeanTexts: Mean,
    LinearTexts: LinearModel,
}


def style_of(model: Model) -> Style:
    texts = outcome_texts(model, model.rule_based.outcomes)
    return (STYLES[type(texts)] if model.positive is None else Rate)(texts)


def _class_bar(texts: ClassTexts, node: int) -> list[tuple[str, float]]:
    return [(colour_of(code), share) for code, _, share in texts.present(node)]


def _class_table(texts: ClassTexts, node: int) -> list[list[str]]:
    rows = [[texts.names[code], amount(weight), share_text(share, 1)] for code, weight, share in texts.present(node)]
    return [["Class", "Rows", "Share"], *rows]
