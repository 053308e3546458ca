"""The commands as Python functions. Each option is a keyword with its long name: `-M 10` is `min_leaf=10`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from treecli.api import arguments
from treecli.api.class_values import class_values
from treecli.api.formats import EVALUATION, render_model
from treecli.data.bundled import SAMPLES, sample_path
from treecli.data.formats.opening import Source
from treecli.data.reading.matching import read_matching
from treecli.data.reading.training import read_table
from treecli.evaluate.metrics import Evaluation
from treecli.evaluate.single import evaluate_learner, evaluate_model
from treecli.models.model import Model, Prediction
from treecli.models.storage.model import load_model, save_model
from treecli.render.evaluation.json import document
from treecli.render.reasons import reason_texts
from treecli.render.view import View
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
        return "\n".join(EVALUATION.lines(self._evaluation, arguments.text("format", format), View()))

    def __repr__(self) -> str:
        return self.export()


class Classifier:
    """A trained tree or rule set."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def classes(self) -> list[str]:
        """As text, in the order of the columns of probabilities."""
        return list(self._model.schema.classes)

    def predict(
        self, data: Source, *, probabilities: bool = False, why: bool = False, **options: Any
    ) -> "pd.DataFrame":
        """The columns of `treecli predict`, with a DataFrame's own index. Predictions have the class's own type."""
        import pandas as pd

        model = self._model
        batches = read_matching(arguments.source(data), model.schema, arguments.only_reading(options), model.tested())
        parts = [model.predict(batch.table) for batch in batches]
        prediction = Prediction(*map(np.concatenate, zip(*parts, strict=True)))
        columns: dict[str, Any] = {"predicted": class_values(model.schema.class_attribute).take(prediction.predicted)}
        if arguments.switch("probabilities", probabilities):
            columns |= {f"p_{label}": column for label, column in zip(self.classes, prediction.scores.T, strict=True)}
        if arguments.switch("why", why):
            reasons, places = np.unique(prediction.reasons, return_inverse=True)
            columns["why"] = np.array(list(map(reason_texts(model), reasons.tolist())), object)[places]
        return pd.DataFrame(columns, index=data.index if isinstance(data, pd.DataFrame) else None)

    def evaluate(self, data: Source, **options: Any) -> Report:
        return Report(evaluate_model(self._model, arguments.source(data), arguments.only_reading(options)))

    def export(self, format: str = "text", **options: Any) -> str:
        """What `treecli show --format` prints."""
        return "\n".join(render_model(self._model, arguments.text("format", format), arguments.view(options)))

    def save(self, path: str | os.PathLike[str]) -> None:
        save_model(self._model, arguments.path(path))

    def __repr__(self) -> str:
        return self.export()


def train(data: Source, learner: str = "j48", **options: Any) -> Classifier:
    """Learn from a file, a pandas, Polars or pyarrow table, or what liac-arff loads. `target` names the class."""
    reading = arguments.take_reading(options)
    return Classifier(arguments.spec(learner, options).train(read_table(arguments.source(data), reading), reading))


def cross_validate(data: Source, learner: str = "j48", **options: Any) -> Report:
    """On Weka's folds or, with `split`, on one share of the rows."""
    reading, plan = arguments.take_reading(options), arguments.take_plan(options)
    spec = arguments.spec(learner, options)
    return Report(evaluate_learner(spec, read_table(arguments.source(data), reading), plan, reading))


def load(path: str | os.PathLike[str]) -> Classifier:
    return Classifier(load_model(arguments.path(path)))


def sample(name: str) -> Path:
    """Where a bundled data set is."""
    if arguments.text("name", name) not in SAMPLES:
        raise OptionError(f"the samples are {', '.join(SAMPLES)}, not {name!r}")
    return sample_path(name)
