"""A trained model. Its methods stand for several commands, so each imports the code that only it needs."""

from __future__ import annotations  # `public.py` reads the signatures, which must not import pandas or matplotlib.

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal, overload

lazy import pandas as pd
lazy from matplotlib.figure import Figure

from treecli.api.parameters import arguments
from treecli.api.parameters.arguments import FilePath, public
from treecli.api.parameters.options import SHOWING_MODELS
from treecli.api.parameters.reading import Data, source, take_reading
from treecli.api.result import Result
from treecli.data.formats.opening import BufferedInput, Source, rereadable
from treecli.data.options import ReadOptions
from treecli.data.table import Table
from treecli.models.model import Model
from treecli.models.tree import Tree, TreeRules
from treecli.render.screen import Screen
from treecli.render.view import View
from treecli.support.errors import OptionError
from treecli.support.saved_files import is_model, is_model_file
lazy from treecli.api.evaluation import Report, report_on_model
lazy from treecli.api.formats import RULES, render_model, render_png
lazy from treecli.api.frames import importance_series, predictions_frame, rules_frame
lazy from treecli.api.prediction import Predictions
lazy from treecli.data.reading.matching import read_matching_table
lazy from treecli.models.storage.model import load_model, parse_model, save_model
lazy from treecli.render import notebook
lazy from treecli.render.plots import data as plots
lazy from treecli.render.plots import draw


class Classifier(Result):
    """A trained tree, rule set or ensemble. As in Weka, one that predicts a number has this name too."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __reduce__(self) -> tuple[Any, ...]:
        """joblib would map the arrays of an ordinary pickle as read-only, and kernels take only writable ones."""
        return _unpickled, (pickle.dumps(self.model, protocol=4),)

    @property
    def classes(self) -> list[str]:
        """The classes as text, in the order of the columns of probabilities. A numeric target has none."""
        return list(self.model.schema.classes)

    @property
    def settings(self) -> dict[str, Any]:
        """The learner's name and the value of each of its options, among them those that tuning chose."""
        return {"learner": self.model.learner, **self.model.settings}

    @public
    def predict(self, /, data: Source, *, keep: str | Sequence[str] = (), **options: Any) -> pd.DataFrame:
        """Return the columns of `treecli predict`, with a DataFrame's own index and the class's own type."""
        return predictions_frame(Predictions(self._model_for(options), data, keep, options), data)

    @public
    def write_predictions(
        self, /, data: Source, path: FilePath, *, keep: str | Sequence[str] = (), **options: Any
    ) -> None:
        """Write the CSV of `treecli predict`, a batch of rows at a time, so that a file of any size will do."""
        Predictions(self._model_for(options), data, keep, options).write(arguments.path(path))

    @public
    def evaluate(self, /, data: Source, *, cost_matrix: Any = None, rows: bool = False, **options: Any) -> Report:
        """Test it on new rows. `rows` also reads the columns that it does not test, for a page that lists them."""
        return report_on_model(self._model_for(options), data, cost_matrix, arguments.switch("rows", rows), options)

    @public
    def with_positive(self, positive: str | float | bool | None) -> Classifier:
        """Return the same model with another class of interest. None keeps the one that it has."""
        return Classifier(self.model.with_positive(None if positive is None else arguments.text("positive", positive)))

    def _model_for(self, options: dict[str, Any]) -> Model:
        return self.with_positive(options.pop("positive", None)).model

    @public
    def to_rules(self) -> Classifier:
        """Return the same model as a rule set. A tree gives a rule for each leaf."""
        hypothesis = self.model.rule_based
        return (
            Classifier(replace(self.model, hypothesis=TreeRules.of(hypothesis))) if type(hypothesis) is Tree else self
        )

    @public
    def rules(self, /, test: Data | None = None, **options: Any) -> pd.DataFrame:
        """Return the rules with their measures, which are on the training rows or else on those of `test`."""
        model, view = self.to_rules()._model_for(options), self._view(Screen(), options | {"test": test})
        RULES.check("csv", view)
        return rules_frame(model, view)

    @public
    def importance(self) -> pd.Series[float]:
        """Return each attribute's share of the impurity removed, or of the weight that rules cover, largest first."""
        return importance_series(self.model)

    @public
    def plot(self, /, data: Data, axes: Sequence[str] = (), **options: Any) -> Figure:
        """Draw the decision regions over two attributes, by default the most important, with these rows on top."""
        reading = take_reading(options)
        arguments.refuse_rest(options, "plot")
        table = self._table(data, reading, self.model.schema.inputs)
        return draw(plots.regions, self.model, table, arguments.texts("axes", axes))

    @public
    def save(self, path: FilePath) -> None:
        """Write the model file."""
        save_model(self.model, arguments.path(path))

    @overload
    def export(self, /, format: Literal["png"], **options: Any) -> bytes: ...

    @overload
    def export(self, /, format: str = "text", **options: Any) -> str: ...

    @public
    def export(
        self, /, format: str = "text", *, test: Data | None = None, rows: Data | None = None, **options: Any
    ) -> str | bytes:
        """Return what `treecli show` prints, as bytes if it is a PNG.

        `test` is data to measure rules on, and `rows` is data to put in a page.
        """
        options |= {"test": test, "rows": rows}
        return self.png(options) if format == "png" else super().export(format, **options)

    def png(self, options: dict[str, Any]) -> bytes:
        return render_png(self.model, self._view(Screen(), options))

    def _repr_html_(self) -> str:
        return notebook.of_model(self.model, self.lines("text", Screen(), {}))

    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        return render_model(self._model_for(options), format, self._view(screen, options))

    def _view(self, screen: Screen, options: dict[str, Any]) -> View:
        view = View(screen, **arguments.take(SHOWING_MODELS, options))
        test, rows = options.pop("test", None), options.pop("rows", None)
        reading = ReadOptions() if test is None and rows is None else take_reading(options)
        if options:
            known = ", ".join([*(keyword.name for keyword in SHOWING_MODELS), "test", "rows"])
            raise OptionError(f"{next(iter(options))} is not an option of export; it takes {known}")
        return replace(
            view,
            test=None if test is None else self._table(test, reading),
            rows=None if rows is None else self._table(rows, reading, self.model.schema.inputs),
        )

    def _table(self, data: Data, reading: ReadOptions, optional: Sequence[int] = ()) -> Table:
        if isinstance(data, Table):
            return data
        return read_matching_table(source(data), self.model.schema, reading, self.model.tested(), optional)


@public
def load(path: FilePath) -> Classifier:
    """Read a model file."""
    return Classifier(load_model(arguments.path(path)))


def _unpickled(model: bytes) -> Classifier:
    return Classifier(pickle.loads(model))


def model_or_data(path: str) -> Classifier | Source:
    """Load a file if it is a model. Otherwise return it as data, with what had to be read of a pipe to tell."""
    if isinstance(data := rereadable(path), BufferedInput):
        return Classifier(parse_model(*data)) if is_model(data.content) else data
    return load(path) if is_model_file(path) else path
