"""`treecli discretize`."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Any

lazy import pandas as pd
lazy from matplotlib.figure import Figure

from treecli.api.parameters import arguments
from treecli.api.parameters.arguments import FilePath, public
from treecli.api.parameters.options import BIN_LABELS
from treecli.api.parameters.reading import source, take_reading
from treecli.api.result import Result
from treecli.data.formats.opening import Source
from treecli.data.positive import positive_class
from treecli.data.table import Table
from treecli.learn.discretize.binning import Binning
from treecli.learn.discretize.options import ON_ITS_OWN
from treecli.learn.options import resolve
from treecli.models.storage.cuts import cuts_text, load_cuts
from treecli.render.data import cuts as cuts_view
from treecli.render.screen import Screen
from treecli.support.errors import DataError, OptionError
from treecli.support.files import check_outputs, output_file
lazy from treecli.api.frames import binned_frame, evidence_frame
lazy from treecli.render.plots import data, draw

TABLE_FORMATS = ("arff", "csv")


class Discretization(Result):
    """Cut points, with the table that they bin. As `text` it is the bins' class counts, and as `json` the cuts file."""

    def __init__(self, binning: Binning, positive: str | None = None) -> None:
        self._binning, self._positive = binning, None
        if positive is not None:
            if (schema := self._classified.schema).target is None:
                raise DataError("--positive needs a column of classes; name it with --class", binning.table.source)
            self._positive = positive_class(schema, positive)

    @cached_property
    def _classified(self) -> Table:
        return self._binning.with_class()

    def evidence(self) -> pd.DataFrame:
        """Return each bin's rows, rate and weight of evidence, with the information value of its column."""
        if self._positive is None:
            raise OptionError("evidence needs the class of interest; name it with positive")
        return evidence_frame(self._binning.saved.cuts, self._classified, self._positive)

    @property
    def cuts(self) -> dict[str, list[float]]:
        """Each binned column's cut points. A value that equals one belongs to the bin below it."""
        return {name: bins.cuts.tolist() for name, bins in self._binning.saved.cuts.bins.items()}

    def to_frame(self) -> pd.DataFrame:
        """Return the binned columns alone, as ordered categoricals with a DataFrame's own index."""
        return binned_frame(self._binning)

    @public
    def save(self, cuts: FilePath | None = None, *, table: FilePath | None = None, format: str | None = None) -> None:
        """Write the cuts file, the binned table or both, and neither if one fails.

        Without a `format`, the table gets the one that its path ends with, or else the data's own.
        """
        cuts, table = (None if path is None else arguments.path(path) for path in (cuts, table))
        if not (cuts or table):
            raise OptionError("save needs a path for the cuts or for the table")
        if format is not None:
            arguments.one_of("format", TABLE_FORMATS, format)
        check_outputs((cuts, table), arguments.paths_among([self._binning.source]))
        with ExitStack() as files:
            if cuts:
                stream = files.enter_context(output_file(cuts))
                stream.write(cuts_text(self._binning.saved).encode())
                stream.flush()  # A full disk must show before the table is in place.
            if table:
                ending = table.rpartition(".")[2].lower()
                stream = files.enter_context(output_file(table))
                format = format or (ending if ending in TABLE_FORMATS else None)
                stream.writelines(self._binning.file(format, stream.isatty()))

    @public
    def plot(self) -> Figure:
        """Draw each column's bins over its histogram."""
        return draw(data.bins, self._binning.saved.cuts, self._classified)

    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        arguments.refuse_rest(options, "export")
        arguments.one_of("format", ("text", "json", *TABLE_FORMATS), format)
        if format == "text":
            return cuts_view.lines(self._binning.saved.cuts, self._classified, screen, self._positive)
        whole = (
            cuts_text(self._binning.saved) if format == "json" else b"".join(self._binning.file(format, False)).decode()
        )
        return [whole.removesuffix("\n")]


@public
def discretize(
    data: Source,
    *,
    columns: str | Sequence[str] = (),
    invert: bool = False,
    binary: bool = False,
    labels: str | None = None,
    apply: Discretization | FilePath | None = None,
    positive: str | float | bool | None = None,
    **options: Any,
) -> Discretization:
    """Find cut points for the numeric columns or, with `apply`, use those of an earlier result or of a cuts file."""
    reading, columns = take_reading(options), arguments.texts("columns", columns)
    names = [option.name for option in ON_ITS_OWN if option.name in options]
    method = {name: arguments.single(name, value) for name in names if (value := options.pop(name)) is not None}
    arguments.refuse_rest(options, "discretize")
    spelling: dict[str, Any] = {"binary": True} if arguments.switch("binary", binary) else {}
    if labels is not None:
        spelling["labels"] = arguments.one_of("labels", BIN_LABELS, labels)
    if arguments.switch("invert", invert) and not columns:
        raise OptionError("--invert needs --columns")
    if apply is None:
        binning = Binning.learned(source(data), reading, resolve(ON_ITS_OWN, method, "discretize"), columns, invert)
    elif rivals := [*method, *["columns"] * bool(columns)]:
        raise OptionError(f"--apply and --{rivals[0].replace('_', '-')} contradict each other")
    else:
        saved = apply._binning.saved if isinstance(apply, Discretization) else load_cuts(arguments.path(apply, "apply"))
        binning = Binning.applied(source(data), reading, saved)
    named = None if positive is None else arguments.text("positive", positive)
    return Discretization(replace(binning, saved=binning.saved._replace(**spelling)), named)
