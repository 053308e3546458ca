"""`predict --top`: keeping the rows with the highest scores."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from treecli.data.formats.reader import TextColumn
from treecli.kernels.arrays import Floats, Longs
from treecli.models.model import Model
from treecli.render.predictions import Columns
from treecli.support.errors import OptionError

DIGITS = 12  # Probabilities that agree to this many decimals differ by rounding alone.


class Top:
    """A number of rows or a percentage of them, which is rounded up."""

    def __init__(self, text: str, model: Model) -> None:
        found = re.fullmatch(r"(\d{1,15})|(\d{1,3}(?:\.\d{1,15})?|\.\d{1,15}) ?%", text.strip(), re.ASCII)
        if not found or not 0 < Fraction(found[1] or found[2]) <= (math.inf if found[1] else 100):
            raise OptionError(f"--top must be a number of rows such as 500, or a share such as 10%, not {text!r}")
        if model.schema.classes and model.positive is None:
            raise OptionError("--top needs the class of interest; name it with --positive")
        self.count, self.share = int(found[1] or 0), Fraction(found[2] or 0) / 100
        self.is_probability = bool(model.schema.classes)
        self.column = f"p_{model.schema.classes[model.positive or 0]}" if self.is_probability else "predicted"

    def rows(self, scores: Floats) -> Longs:
        """The highest come first, and ties keep the file's order."""
        order = np.argsort(-(scores.round(DIGITS) if self.is_probability else scores), kind="stable")
        return order[: self.count or math.ceil(self.share * len(scores))]


def taken(pieces: Sequence[Columns], rows: Longs) -> Columns:
    """The given rows of the pieces, which are counted as if each piece stood below the last."""
    return {name: _taken([piece[name] for piece in pieces], rows) for name in pieces[0]}


def _taken(parts: list[Any], rows: Longs) -> Any:
    if not isinstance(parts[0], TextColumn):
        return np.concatenate(parts)[rows]
    if all(part.texts is parts[0].texts for part in parts):
        return TextColumn(parts[0].texts, np.concatenate([part.codes for part in parts])[rows])
    return TextColumn.of(np.concatenate([np.array([*part.texts, None], object)[part.codes] for part in parts])[rows])
