"""The data that the functions take, and the options that say how to read it."""

import io
from contextlib import AbstractContextManager
from numbers import Real
from typing import Any

from treecli.api.parameters import arguments
from treecli.api.parameters.options import READING
from treecli.data.formats.opening import Source
from treecli.data.options import ReadOptions
from treecli.data.reading.column_names import ColumnNames
from treecli.data.table import Table
from treecli.kernels import are_compiled
from treecli.models.model import Model
from treecli.support.errors import OptionError, notice
from treecli.support.threads import thread_limit
lazy from treecli.data.reading.training import read_table
lazy from treecli.learn.spec import LearnerSpec, only_target_kind

# A table that has been read already is taken as it is, since a command cannot read its standard input twice.
type Data = Source | Table

TOO_SMALL_FOR_THREADS, LARGE_FOR_PLAIN_PYTHON = 10_000, 100_000  # These count cells.


def source(data: Any, name: str = "data") -> Source:
    if data is None or isinstance(data, bytes | Real | io.IOBase):
        raise OptionError(f"{name} must be a path or a table, not {arguments.described(data)}")
    return data


def take_reading(options: dict[str, Any]) -> ReadOptions:
    if type(options.get("header")) is int:  # To pandas, header=0 says that there is one.
        raise OptionError(f"header must be True or False, not {options['header']}")
    return ReadOptions(**arguments.take(READING, options))


def training_table(data: Data, reading: ReadOptions, spec: LearnerSpec) -> Table:
    if isinstance(data, Table):
        return data
    table = read_table(source(data), reading, only_target_kind(spec))
    if len(table) * len(table.schema.inputs) > LARGE_FOR_PLAIN_PYTHON and not are_compiled():
        remedy = "install treecli with a C compiler, and start Python outside the folder of its source"
        notice(f"the kernels are not compiled, so this will be slow; {remedy}")
    return table


def single_threaded_if_small(table: Table) -> AbstractContextManager[None]:
    """On a small table threads would only wait for each other."""
    return thread_limit(1 if len(table) * len(table.schema.inputs) < TOO_SMALL_FOR_THREADS else None)


def read(data: Source, spec: LearnerSpec, **options: Any) -> Table:
    """Read a table ahead, for a command that gives it to several functions."""
    return training_table(data, take_reading(options), spec)


def check_roles(model: Model, reading: ReadOptions) -> None:
    """A model fixes its class and the types of its columns. Options may repeat those, but not change them."""
    schema = model.schema
    columns = ColumnNames([attribute.name for attribute in schema.attributes], "the model")
    named = reading.target not in (None, "", "first", "last")
    if named and columns.one(reading.target or "", "--class") != schema.target:
        raise OptionError(f"--class cannot change the class of a saved model, which is {schema.class_attribute.name!r}")
    for option, choices, is_number in ("--nominal", reading.nominal, False), ("--numeric", reading.numeric, True):
        for position in set(columns.several(choices, option)) & model.tested():
            if (attribute := schema.attributes[position]).is_number != is_number:
                raise OptionError(f"{option} cannot change the type of {attribute.name!r} in a saved model")
