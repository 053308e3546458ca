"""Telling a file's format from its content, whatever it is called."""

import io
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple
lazy import gzip
lazy import zlib

lazy import pandas as pd

from treecli.data.formats.reader import Reader
from treecli.data.formats.text_file import TextFile
from treecli.data.options import ReadOptions
from treecli.support.errors import DataError
from treecli.support.files import input_file, name_of, read_bytes
from treecli.support.saved_files import SAVED_MODEL, is_model, starts_as_json
lazy from treecli.data.formats.arff.rows import ArffReader
lazy from treecli.data.formats.arrow import readers
lazy from treecli.data.formats.arrow.readers import ParquetReader
lazy from treecli.data.formats.delimited.detection import delimited_reader
lazy from treecli.data.formats.workbook.reader import WorkbookReader


class BufferedInput(NamedTuple):
    """The content of a pipe, kept so that it can be read again."""

    content: bytes
    name: str


type Source = str | os.PathLike[str] | BufferedInput | pd.DataFrame | Mapping[str, Any]

# After a few stray lines a declaration still shows that the file was meant as ARFF, whose reader will name them.
_ARFF = re.compile(
    rb"(?:\s++|%[^\n]*+)*+(?:@relation|@attribute)\s"
    rb"|(?:(?:\s++|%[^\n]*+)*+[^\n]++){1,10}?(?:\s++|%[^\n]*+)*+(?:@relation\s[^@]*+)?@attribute[ \t]+\S+[ \t{]",
    re.IGNORECASE,
)


def rereadable(source: Source) -> Source:
    if isinstance(source, str | os.PathLike) and (
        source == "-" or not (os.path.isfile(source) or os.path.isdir(source))
    ):
        return BufferedInput(read_bytes(os.fspath(source)), name_of(os.fspath(source)))
    return source


@contextmanager
def open_reader(source: Source, options: ReadOptions) -> Iterator[Reader]:
    if isinstance(source, BufferedInput):
        with _unpacked(io.BytesIO(source.content), source.name, options) as reader:
            yield reader
    elif isinstance(source, str | os.PathLike) and source != "-" and os.path.isdir(source):
        yield ParquetReader.of_folder(source)
    elif isinstance(source, str | os.PathLike):
        path = os.fspath(source)
        with input_file(path) as stream, _unpacked(stream, name_of(path), options) as reader:
            yield reader
    else:
        if isinstance(source, Mapping) and "attributes" in source and "data" in source:
            yield readers.LoadedArffReader(source)
        else:
            yield readers.FrameReader(source)


@contextmanager
def _unpacked(raw: BinaryIO, name: str, options: ReadOptions) -> Iterator[Reader]:
    size = None
    if raw.seekable():
        start, size = raw.tell(), raw.seek(0, os.SEEK_END)
        raw.seek(start)

    def share() -> float | None:
        return raw.tell() / size if size else None

    stream = _peekable(raw)
    if not stream.peek(2).startswith(b"\x1f\x8b"):
        yield _reader(stream, name, options, share)
        return
    try:
        yield _reader(gzip.GzipFile(fileobj=stream), name, options, share)
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise DataError("this gzip file is damaged or cut short", name) from None


def _peekable(raw: Any) -> Any:
    return raw if hasattr(raw, "peek") else io.BufferedReader(raw)


def _reader(stream: Any, name: str, options: ReadOptions, share: Any) -> Reader:
    start = stream.peek(8)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return WorkbookReader(stream.read(), name, options)
    if start.startswith(b"PAR1") and not start[4:5].isalnum() and start[4:5] not in b",;\t":
        return ParquetReader(stream if share() is not None else io.BytesIO(stream.read()), name)
    file = TextFile(stream, name, options.encoding, share)
    if starts_as_json(file.head):
        is_saved = is_model(_whole(file))
        raise DataError(SAVED_MODEL if is_saved else "this is JSON, which treecli does not read as data", name)
    if file.head.lstrip().startswith(b"%"):  # The comments above a declaration can be long.
        file.read_more()
    if _ARFF.match(file.head):
        return ArffReader(file)
    return delimited_reader(file, options)


def _whole(file: TextFile) -> bytearray:
    while file.read_more():
        pass
    return file.head
