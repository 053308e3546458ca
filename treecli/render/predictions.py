"""The columns that `predict` writes."""

import numpy as np

from treecli.data.formats.sheet import Words
from treecli.data.write import number_words
from treecli.kernels.arrays import FloatGrid
from treecli.models.model import Model, Prediction


class PredictionColumns:
    def __init__(self, model: Model, probabilities: bool, why: bool) -> None:
        self.classes = model.schema.classes
        self.probabilities = probabilities
        self.reason_text = None
        if why:
            from treecli.render.reasons import reason_texts

            self.reason_text = reason_texts(model)

    def __call__(self, prediction: Prediction) -> dict[str, Words]:
        columns = {"predicted": Words(self.classes, prediction.classes)}
        if self.probabilities:
            columns |= probability_columns(self.classes, prediction.probabilities)
        if self.reason_text:
            reasons, places = np.unique(prediction.reasons, return_inverse=True)
            columns["why"] = Words(list(map(self.reason_text, reasons.tolist())), places.astype(np.int32))
        return columns


def probability_columns(classes: tuple[str, ...], probabilities: FloatGrid) -> dict[str, Words]:
    rounded = probabilities.round(6)
    return {f"p_{label}": number_words(column, _short) for label, column in zip(classes, rounded.T, strict=False)}


def _short(probability: float) -> str:
    return f"{probability:.6f}".rstrip("0").rstrip(".")
