"""The results file: a line of CSV for each finished fold, from which a run resumes. docs/files.md describes it."""

import csv
import hashlib
import math
import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from treecli.data.table import Table
from treecli.data.writing.writers import CsvWriter
from treecli.evaluate.experiment.tasks import FoldResult, Workload
from treecli.evaluate.measures import MEASURES
from treecli.evaluate.resampling import Resampling
from treecli.learn.spec import LearnerSpec
from treecli.support.errors import DataError
from treecli.support.version import __version__

VERSION = "1"
FIRST_COLUMNS = ["dataset", "learner", "run", "fold", "training_rows", "test_rows"]
LAST_COLUMNS = ["seconds", "key", "version"]


class ResultsFile:
    """The header says which measures a file has. A new file gets those of the experiment's kind of target."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.measures: tuple[str, ...] = ()
        self.known: dict[tuple[str, int], FoldResult] = {}
        self._writer = CsvWriter()
        if os.path.exists(path) and not os.path.isfile(path):
            raise DataError("--results needs an ordinary file", path)
        with open(path, "a+b") as stream:
            stream.seek(0)
            content = stream.read()
            whole = content.rfind(b"\n") + 1  # A kill may have cut the last line short.
            lines = content[:whole].decode(errors="replace").splitlines(keepends=True)
            if not _is_header(lines[0] if lines else content.decode(errors="replace")):
                raise DataError("this is not a results file of treecli, so it is left as it is", path)
            stream.truncate(whole)
        if lines:
            self._read(csv.DictReader(lines))

    def begin(self, usual: Sequence[str], further: Sequence[str], compared: Sequence[str]) -> None:
        """Get ready for an experiment whose target has those measures, and that compares its learners by some."""
        if not self.measures:
            self.measures = (*usual, *(name for name in further if name in compared))
            self._append([[*FIRST_COLUMNS, *self.measures, *LAST_COLUMNS]])
        if not set(self.measures) <= {*usual, *further}:
            raise DataError("these results are for another kind of target; give --results a new file", self.path)
        if absent := [name for name in compared if name not in self.measures]:
            raise DataError(f"these results have no column for {absent[0]}; give --results a new file", self.path)

    def record(self, dataset: str, learner: str, run: int, key: str, results: dict[int, FoldResult]) -> None:
        rows = []
        for fold, result in results.items():
            figures = run + 1, fold + 1, result.training_rows, result.test_rows, *map(result.scores.get, self.measures)
            cells = ["" if value is None or math.isnan(value) else repr(value) for value in (*figures, result.seconds)]
            rows.append([dataset, learner, *cells, key, VERSION])
        self._append(rows)

    def _read(self, rows: csv.DictReader[str]) -> None:
        self.measures = tuple((rows.fieldnames or ())[len(FIRST_COLUMNS) : -len(LAST_COLUMNS)])
        for line, row in enumerate(rows, 2):
            try:
                if row["version"] == VERSION:
                    scores = {name: float(row[name] or "nan") for name in self.measures}
                    sizes, seconds = (int(row["training_rows"]), int(row["test_rows"])), float(row["seconds"] or "nan")
                    self.known[row["key"], int(row["fold"]) - 1] = FoldResult(*sizes, scores, seconds)
            except TypeError, ValueError:
                message = "this line of results is damaged; delete it to have it run again"
                raise DataError(message, self.path, line) from None

    def _append(self, rows: list[list[str]]) -> None:
        with open(self.path, "ab") as stream:
            stream.write("".join(f"{self._writer.line(row)}\n" for row in rows).encode(errors="backslashreplace"))


def _is_header(line: str) -> bool:
    """Without its line end, a header that was cut short will do."""
    names = line.rstrip("\r\n").split(",")
    measures = [name for name in names if name in MEASURES]
    headers = ([*FIRST_COLUMNS, *measures, *rest] for rest in (LAST_COLUMNS, *([name] for name in MEASURES)))
    if line.endswith("\n"):
        return names == next(headers) and "size" in measures
    return any(",".join(header).startswith(",".join(names)) for header in headers)


def workload_hash(workload: Workload) -> str:
    return _digest(*(table for table in (workload.table, workload.test) if table is not None))


def run_key(table_hash: str, spec: LearnerSpec, resampling: Resampling, percent: int) -> str:
    """Hash all that a run's results depend on. That includes the release, so a key need not outlast one."""
    learner = str(spec), spec.settings["positive"], *spec.files.values()
    return _digest(__version__, table_hash, vars(resampling), percent, *learner)[:20]


def _digest(*parts: Any) -> str:
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Table):
            attributes = part.schema.attributes
            numbers = (part.column(position) for position, a in enumerate(attributes) if a.is_number)
            codes = (part.column(position) for position, a in enumerate(attributes) if a.is_nominal)
            part = _digest(attributes, part.schema.target, numbers, codes, part.weights, part.groups)
        of_part = hashlib.sha256()
        for piece in part if isinstance(part, Iterator) else [part]:
            if isinstance(piece, np.ndarray):
                of_part.update(piece.ravel().data)
            else:
                of_part.update(ascii(piece).encode())
        digest.update(of_part.digest())
    return digest.hexdigest()
