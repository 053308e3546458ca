"""The commands as Python functions. Each option is a keyword with its long name: `-M 10` is `min_leaf=10`."""

import os
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from treecli.data.bundled import SAMPLES, sample_path
from treecli.data.formats.opening import Source
from treecli.data.match import read_matching
from treecli.data.options import ReadOptions
from treecli.data.read import read_table
from treecli.evaluate.metrics import Evaluation
from treecli.evaluate.plan import Plan
from treecli.evaluate.single import evaluate_model, evaluate_recipe
from treecli.learn.recipe import Recipe
from treecli.models.model import Model, Prediction
from treecli.models.storage.model import load_model, save_model
from treecli.render.evaluation_json import document
from treecli.render.formats import View, render, render_model
from treecli.render.reasons import reason_texts
from treecli.support.errors import DataError, Notice, OptionError

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Classifier", "DataError", "Notice", "OptionError", "Report", "cross_validate", "load", "sample", "train"]


class Report:
    """The result of an evaluation. Each key of `evaluate --format json` is an attribute."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        vars(self).update(document(evaluation))

    def to_dict(self) -> dict[str, Any]:
        return document(self._evaluation)

    def export(self, format: str = "text") -> str:
        return "\n".join(render("evaluation", self._evaluation, format, View()))

    def __repr__(self) -> str:
        return self.export()


class Classifier:
    """A trained tree or rule set."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def classes(self) -> list[str]:
        return list(self._model.schema.classes)

    def predict(
        self, data: Source, *, probabilities: bool = False, why: bool = False, **options: Any
    ) -> "pd.DataFrame":
        """The columns of `treecli predict`, with a DataFrame's own index."""
        import pandas as pd

        model = self._model
        batches = read_matching(data, model.schema, _only_reading(options), model.tested())
        parts = [model.predict(batch.table) for batch in batches]
        prediction = Prediction(*map(np.concatenate, zip(*parts, strict=True)))
        columns: dict[str, Any] = {"predicted": pd.Categorical.from_codes(prediction.classes, pd.Index(self.classes))}
        if probabilities:
            columns |= {
                f"p_{label}": column for label, column in zip(self.classes, prediction.probabilities.T, strict=True)
            }
        if why:
            reasons, places = np.unique(prediction.reasons, return_inverse=True)
            columns["why"] = np.array(list(map(reason_texts(model), reasons.tolist())), object)[places]
        return pd.DataFrame(columns, index=data.index if isinstance(data, pd.DataFrame) else None)

    def evaluate(self, data: Source, **options: Any) -> Report:
        return Report(evaluate_model(self._model, data, _only_reading(options)))

    def export(self, format: str = "text", **options: Any) -> str:
        """What `treecli show --format` prints."""
        view = View(keep=_names(options.pop("keep", None)), **options)
        return "\n".join(render_model(self._model, format, view))

    def save(self, path: str | os.PathLike[str]) -> None:
        save_model(self._model, os.fspath(path))

    def __repr__(self) -> str:
        return self.export()


def train(data: Source, learner: str = "j48", **options: Any) -> Classifier:
    """Learn from a file, a DataFrame, or the dict that liac-arff loads. `target` names the class."""
    reading = _take_reading(options)
    return Classifier(Recipe.of(learner, **options).train(read_table(data, reading), reading))


def cross_validate(data: Source, learner: str = "j48", **options: Any) -> Report:
    """On Weka's folds or, with `split`, on one share of the rows."""
    reading, plan = _take_reading(options), Plan(**_take(Plan, options))
    return Report(evaluate_recipe(Recipe.of(learner, **options), read_table(data, reading), plan, reading))


def load(path: str | os.PathLike[str]) -> Classifier:
    return Classifier(load_model(os.fspath(path)))


def sample(name: str) -> Path:
    """Where a bundled data set is."""
    if name not in SAMPLES:
        raise OptionError(f"the samples are {', '.join(SAMPLES)}, not {name!r}")
    return sample_path(name)


def _take(kind: Any, options: dict[str, Any]) -> dict[str, Any]:
    return {field.name: options.pop(field.name) for field in fields(kind) if field.name in options}


def _names(value: Any) -> tuple[str, ...]:
    """Where the command line takes a list, one name will do."""
    return () if value is None else (str(value),) if isinstance(value, str | int) else tuple(map(str, value))


def _take_reading(options: dict[str, Any]) -> ReadOptions:
    values = _take(ReadOptions, options)
    for name, value in values.items():
        if getattr(ReadOptions, name) == ():
            values[name] = _names(value)
        elif value is not None and name in ("target", "weight", "group"):
            values[name] = str(value)
    if values.get("target", "") is None:
        del values["target"]
    return ReadOptions(**values)


def _only_reading(options: dict[str, Any]) -> ReadOptions:
    reading = _take_reading(options)
    if options:
        raise OptionError(f"{next(iter(options))} is not an option for reading data")
    return reading
