"""What a view can ask about the outcomes of a tree's nodes or of a rule set's rules."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from treecli.kernels.arrays import Floats, Ints, NDArray
from treecli.models.model import Model
from treecli.models.outcomes import Outcomes
from treecli.render.screen import Screen
lazy from treecli.analysis.rule_measures import MeasuredRule

Texts = NDArray[np.object_]


class OutcomeTexts(ABC):
    """A place is a node or a rule. Texts are safe to print, and come in arrays so that large trees print quickly."""

    average: ClassVar[str]  # It names what several places give together.
    score_name: ClassVar[str]  # It names the target's `measure`.
    json_key: ClassVar[str]  # It names a rule's prediction in JSON.
    loss_name: ClassVar[str]  # It names what pruning counts.
    pure: ClassVar[str]  # It says what the rows of a pure node all have.
    numbers_leaves: ClassVar[bool] = False  # A tree's leaves then have the numbers that `predict --segment` gives.

    def __init__(self, model: Model, outcomes: Outcomes) -> None:
        self.model, self.outcomes = model, outcomes

    @cached_property
    def predictions(self) -> Texts:
        """What each place predicts, such as `yes` or `23.5`."""
        return self._predictions()

    @abstractmethod
    def _predictions(self) -> Texts: ...

    def in_full(self, place: int, exact: bool = False) -> str:
        """What a place predicts, spelled out where `predictions` has only a name for it."""
        return self.predictions[place]

    def definition(self, place: int) -> list[str]:
        """Lines that say what such a name stands for."""
        return []

    def painted(self, screen: Screen) -> Texts:
        """The predictions in a terminal's colours."""
        return self.predictions

    def leaves(self, places: Ints, screen: Screen) -> Texts:
        """All that follows the condition of each of these leaves."""
        return self.painted(screen)[places] + " " + self.evidence(places)

    def key(self, leaves: Ints) -> list[str]:
        """How to read these leaves of a tree in text, if that is not plain."""
        return []

    @abstractmethod
    def evidence(self, places: Ints) -> Texts:
        """What follows a leaf's prediction: its rows, and how well it fits them."""

    @abstractmethod
    def contents(self, places: Ints) -> Texts:
        """A few words on the rows at inner nodes."""

    @abstractmethod
    def summary(self, place: int) -> str:
        """All that is known of a place's targets but their impurity."""

    @abstractmethod
    def facts(self, place: int) -> dict[str, Any]:
        """The same for JSON."""

    @abstractmethod
    def cell(self, place: int, with_rows: bool = True) -> str:
        """The same for a table, with the number of rows unless another column has it."""

    @abstractmethod
    def cell_heading(self, with_rows: bool = True) -> str: ...

    @abstractmethod
    def loss(self, loss: float) -> str:
        """A sum of errors, or of squared errors."""

    @abstractmethod
    def error(self, mean_losses: Floats) -> tuple[str, Floats]:
        """The name and the values of the error that is plotted for those losses per row."""

    @abstractmethod
    def weka_leaves(self) -> tuple[Texts, Texts]:
        """Each place's prediction and evidence, in Weka's layout."""

    @abstractmethod
    def weka_rule(self, rule: MeasuredRule, on_test_rows: bool) -> tuple[str, float]:
        """A rule's prediction and its loss, as Weka gives them."""

    @abstractmethod
    def weka_evidence(self, coverage: float, loss: float) -> str:
        """What follows a rule's prediction in Weka's layout."""

    @abstractmethod
    def colour(self, place: int) -> str:
        """A place's colour, as #rrggbb."""

    def footnotes(self, on_test_rows: bool = False) -> list[str]:
        """What a reader must be told below the tree or the rules."""
        return []

    def how_to_read(self, usual: str) -> str:
        """How the rules combine, given what is usually said of rules like these."""
        return usual

    @abstractmethod
    def target(self) -> str:
        """A few words on the target, for a model's first line."""

    @abstractmethod
    def score(self, score: float) -> str:
        """The target's `measure` of a model."""

    @abstractmethod
    def rule_columns(self, on_test_rows: bool) -> dict[str, str]:
        """The measures of a rule that people are shown after its coverage, each with its name in a sentence."""

    @abstractmethod
    def rule_figures(self, measures: dict[str, float]) -> dict[str, str]:
        """Those measures as text."""


def shrinkage_note(figures: str, plain: str) -> str:
    return (
        f"{figures} are shrunk toward a forest's, and so differ a little from {plain}. "
        'A missing value takes the larger branch, unless a test says "or missing".'
    )
