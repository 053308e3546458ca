"""A text file as chunks of whole lines in UTF-8."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from treecli.data.limits import MAX_RECORD_BYTES
from treecli.support.errors import DataError, OptionError

CHUNK_BYTES = 1 << 20
START_BYTES = 1 << 16  # The encoding and the line ends are detected from this many bytes.
SAMPLE_BYTES, SAMPLE_LINES = 1 << 15, range(8, 400)

Bytes = bytes | bytearray


def is_ascii(text: Bytes) -> bool:
    """On a chunk this is several times faster than `isascii`, and lets other threads run."""
    return bool(np.frombuffer(text, np.uint8).max(initial=0) < 128)


class Chunk(NamedTuple):
    text: bytearray  # It ends with a line end.
    line: int  # This is the number of its first line.
    lines: int
    share: float | None


class TextFile:
    def __init__(self, stream: BinaryIO, source: str, encoding: str | None, share: Callable[[], float | None]) -> None:
        """`share` tells how much of the file has been read, or None of a pipe."""
        self.source = source
        self.can_rewind = share() is not None
        self._stream, self._share, self._encoding = stream, share, encoding or ""
        self._origin = stream.tell() if self.can_rewind else 0
        self._begin()

    def _begin(self) -> None:
        self.line = 1
        start = self._stream.read(START_BYTES)
        self._encoding = self._encoding or json.detect_encoding(start)
        self._pieces = self._in_utf8(start, self._stream)
        self.head = bytearray(next(self._pieces, b""))  # This has been read but not yet taken.
        self._old_mac = b"\r" in self.head and len(re.findall(rb"\r[^\r\n]", self.head)) > self.head.count(b"\n")
        if self._old_mac:
            self.head = self.head.replace(b"\r", b"\n")

    def go_to(self, line: int) -> None:
        """Move to the start of one of the first lines. Only a file that `can_rewind` can go back."""
        if line < self.line:
            self._stream.seek(self._origin)
            self._begin()
        end = 0
        for lines in range(line - self.line):
            end = self._end_of_line(end, self.line + lines)
        self.take(end)
        self.line = line

    def sample(self) -> bytes:
        """Return the next few whole lines, which stay unread."""
        end = lines = 0
        while lines < SAMPLE_LINES.start or (end < SAMPLE_BYTES and lines < SAMPLE_LINES.stop):
            end, lines = self._end_of_line(end, self.line + lines), lines + 1
        sample = bytes(self.head[:end])
        if b"\0" in sample:
            cause = "there is a NUL byte here, so this is damaged text or a kind of file that treecli does not read"
            raise DataError(cause, self.source, self.line + sample.count(b"\n", 0, sample.index(b"\0")))
        self.decoded(sample, self.line)
        return sample if sample.endswith(b"\n") else sample + b"\n"

    def _end_of_line(self, start: int, line: int) -> int:
        while (found := self.head.find(b"\n", start)) < 0:
            if len(self.head) - start > MAX_RECORD_BYTES:
                raise self.too_long(line)
            if not self.read_more():
                return len(self.head)
        return found + 1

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

    def chunks(self, size: int = 1) -> Iterator[Chunk]:
        """Yield chunks of about `size` times CHUNK_BYTES."""
        more = True
        while more:
            more = all(self.read_more() for _ in range(size))
            if end := self.head.rfind(b"\n") + 1:
                yield self.take(end)
            elif len(self.head) > MAX_RECORD_BYTES:
                raise self.too_long(self.line)
        if self.head:
            self.head += b"\n"
            yield self.take(len(self.head))

    def too_long(self, line: int) -> DataError:
        cause = f"this row is longer than the limit of {MAX_RECORD_BYTES >> 20} MB, or has a quote left open"
        return DataError(cause, self.source, line)

    def decoded(self, text: Bytes, line: int) -> str:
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
            "".encode(self._encoding)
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
