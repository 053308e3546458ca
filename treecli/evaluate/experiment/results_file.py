"""The results file: a line of CSV for each finished fold, from which a run resumes. docs/files.md describes it."""

import csv
import hashlib
import math
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from treecli import __version__
from treecli.data.table import Table
from treecli.data.writing.writers import CsvWriter
from treecli.evaluate.experiment.measures import MEASURES
from treecli.evaluate.experiment.tasks import FoldResult
from treecli.evaluate.resampling import Resampling
from treecli.learn.spec import LearnerSpec
from treecli.support.errors import DataError

VERSION = "1"
COLUMNS = ("dataset", "learner", "run", "fold", "training_rows", "test_rows", *MEASURES, "seconds", "key", "version")


class ResultsFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self.known: dict[tuple[str, int], FoldResult] = {}
        self._writer = CsvWriter()
        header = (",".join(COLUMNS) + "\n").encode()
        if os.path.exists(path) and not os.path.isfile(path):
            raise DataError("--results needs an ordinary file", path)
        with open(path, "a+b") as stream:
            stream.seek(0)
            content = stream.read()
            if not header.startswith(content.replace(b"\r", b"")[: len(header)]):
                raise DataError("this is not a results file of treecli, so it is left as it is", path)
            whole = content.rfind(b"\n") + 1  # a kill may have cut the last line short
            stream.truncate(whole)
            stream.write(b"" if whole else header)
        for line, row in enumerate(
            csv.DictReader(content[:whole].decode(errors="replace").splitlines(keepends=True)), 2
        ):
            try:
                if row["version"] == VERSION:
                    scores = {name: float(row[name] or "nan") for name in MEASURES}
                    sizes = int(row["training_rows"]), int(row["test_rows"])
                    self.known[row["key"], int(row["fold"]) - 1] = FoldResult(
                        *sizes, scores, float(row["seconds"] or "nan")
                    )
            except (TypeError, ValueError):
                raise DataError("this line of results is damaged; delete it to have it run again", path, line) from None

    def record(self, dataset: str, learner: str, run: int, key: str, results: dict[int, FoldResult]) -> None:
        lines = []
        for fold, result in results.items():
            figures = run + 1, fold + 1, result.training_rows, result.test_rows, *map(result.scores.get, MEASURES)
            cells = ["" if value is None or math.isnan(value) else repr(value) for value in (*figures, result.seconds)]
            lines.append(self._writer.line([dataset, learner, *cells, key, VERSION]) + "\n")
        with open(self.path, "ab") as stream:
            stream.write("".join(lines).encode(errors="backslashreplace"))


def fingerprint(table: Table) -> str:
    return _digest(table)


def run_key(table_print: str, spec: LearnerSpec, plan: Resampling) -> str:
    """Of all that a run's results depend on."""
    return _digest(__version__, table_print, str(spec), *spec.files.values(), plan)[:20]


def _digest(*parts: Any) -> str:
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Table):
            attributes = part.schema.attributes
            numbers = (part.column(position) for position, a in enumerate(attributes) if a.is_number)
            codes = (part.column(position) for position, a in enumerate(attributes) if a.is_nominal)
            part = _digest(attributes, part.schema.target, numbers, codes, part.weights, part.groups)
        own = hashlib.sha256()
        for piece in part if isinstance(part, Iterator) else [part]:
            own.update(piece.ravel().data if isinstance(piece, np.ndarray) else ascii(piece).encode())
        digest.update(own.digest())
    return digest.hexdigest()
