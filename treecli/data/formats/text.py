"""A text file as chunks of whole lines in UTF-8."""

import codecs
import io
import json
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from treecli.data.limits import MAX_RECORD_BYTES
from treecli.support.errors import DataError, OptionError

CHUNK_BYTES = 1 << 20


class Chunk(NamedTuple):
    text: bytearray  # ends with a line end
    line: int  # the number of its first line
    lines: int
    share: float | None


class TextFile:
    def __init__(self, stream: BinaryIO, source: str, encoding: str | None, share: Callable[[], float | None]) -> None:
        self.source = source
        self.line = 1
        self._share = share
        start = stream.read(CHUNK_BYTES)
        self._encoding = encoding or json.detect_encoding(start)
        self._pieces = self._in_utf8(start, stream)
        self.head = bytearray(next(self._pieces, b""))  # what has been read but not yet taken
        self.is_small = len(start) < CHUNK_BYTES // 16
        self._old_mac = b"\r" in self.head and self.head.count(b"\r") > 2 * self.head.count(b"\n")
        if self._old_mac:
            self.head = self.head.replace(b"\r", b"\n")

    def read_more(self) -> bool:
        piece = next(self._pieces, b"")
        self.head += piece.replace(b"\r", b"\n") if self._old_mac else piece
        return bool(piece)

    def take(self, size: int) -> Chunk:
        text, self.head = self.head, self.head[size:]
        del text[size:]
        chunk = Chunk(text, self.line, int(np.count_nonzero(np.frombuffer(text, np.uint8) == 10)), self._share())
        self.line += chunk.lines
        return chunk

    def chunks(
        self, end_of_records: Callable[[bytearray], int] = lambda text: text.rfind(b"\n") + 1
    ) -> Iterator[Chunk]:
        while True:
            if end := end_of_records(self.head):
                yield self.take(end)
            elif len(self.head) > MAX_RECORD_BYTES:
                raise self.too_long(self.line)
            if not self.read_more():
                break
        if self.head:
            self.head += b"\n"
            yield self.take(len(self.head))

    def too_long(self, line: int) -> DataError:
        cause = f"this row is longer than the limit of {MAX_RECORD_BYTES >> 20} MB, or has a quote left open"
        return DataError(cause, self.source, line)

    def decoded(self, text: bytes | bytearray, line: int) -> str:
        try:
            return text.decode()
        except UnicodeDecodeError as error:
            raise self._undecodable(line + text.count(b"\n", 0, error.start)) from None

    def _in_utf8(self, start: bytes, stream: BinaryIO) -> Iterator[bytes]:
        pieces = (piece for part in ([start], iter(lambda: stream.read(CHUNK_BYTES), b"")) for piece in part)
        if self._encoding == "utf-8":
            yield from pieces
            return
        try:
            io.TextIOWrapper(io.BytesIO(), self._encoding)
        except LookupError:
            raise OptionError(f"--encoding {self._encoding} is not a known text encoding") from None
        try:
            for index, text in enumerate(codecs.iterdecode(pieces, self._encoding)):
                yield (text if index else text.removeprefix("\ufeff")).encode()
        except UnicodeError:
            raise self._undecodable(None) from None

    def _undecodable(self, line: int | None) -> DataError:
        cause = f"this is not {self._encoding} text; name its encoding, as in --encoding cp1252"
        return DataError(cause, self.source, line)
