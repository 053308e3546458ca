"""Reading and writing whole files, where `-` is standard input or output."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TextIO

from treecli.support.errors import DataError, OptionError

PICTURE_ENDINGS = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".eps", ".pdf")
BINARY_ENDINGS = (".xlsx", ".xls", ".ods", ".parquet", ".gz", ".bz2", ".xz", ".zip")

_partial_files: set[str] = set()


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


@contextmanager
def input_file(path: str) -> Iterator[BinaryIO]:
    if path == "-":
        yield sys.stdin.buffer
        return
    _check_name(path)
    try:
        stream = open(path, "rb")  # noqa: SIM115 (only errors in opening are this file's)
    except OSError as error:
        raise DataError(f"cannot read it: {_cause(error)}", path) from None
    with stream:
        yield stream


def read_bytes(path: str) -> bytes:
    with input_file(path) as stream:
        return stream.read()


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str], picture: str | None = None) -> None:
    """Check all that a command will write. Those that were not asked for are None."""
    inputs, seen = tuple(inputs), set()
    for path in filter(None, (*outputs, picture)):
        check_output(path, inputs, is_picture=path == picture)
        if (real := path if path == "-" else os.path.realpath(path)) in seen and real != os.devnull:
            raise OptionError(f"two outputs of this command would both go to {_output_name(path)}")
        seen.add(real)


def check_output(path: str, inputs: Iterable[str], is_picture: bool = False) -> None:
    """Refuse, before any work is done, to write over an input, under a misleading name or where it cannot be done."""
    _check_name(path)
    if any(_same_file(0 if source == "-" else source, 1 if path == "-" else path) for source in inputs):
        raise OptionError(f"{_output_name(path)} is also an input of this command; write to another file")
    if path == "-" or _descriptor(path) is not None:
        return
    if path.lower().endswith(PICTURE_ENDINGS) and not is_picture:
        raise OptionError(f"{path} is a picture's name, but this output is no picture; see --plot and --format svg")
    if path.lower().endswith(BINARY_ENDINGS):
        raise OptionError(f"{path} would hold plain text, not what its ending says; choose another ending")
    if os.path.isdir(path) or not os.path.basename(path):
        raise DataError("cannot write it: it is a folder", path)
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise DataError("cannot write it: no such folder", path)
    # Renaming would replace a read-only file, and the superuser has access to any.
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        raise DataError("cannot write it: it is read-only", path)


def is_standard_output(path: str) -> bool:
    """Recognise standard output under any of its names, among them that of the file to which the shell redirects it."""
    return path == "-" or _descriptor(path) == 1 or _same_file(path, 1)


@contextmanager
def output_file(path: str, is_picture: bool = False) -> Iterator[BinaryIO]:
    """The file appears whole when the block ends, or else not at all. Pipes and devices are written as they are."""
    check_output(path, (), is_picture)
    if is_standard_output(path):
        with until_reader_leaves():
            sys.stdout.flush()
            yield sys.stdout.buffer
        return
    try:
        if (descriptor := _descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:  # Opening it by name would undo the shell's >>.
                yield stream
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as stream:
                yield stream
        else:
            with _replacement(os.path.realpath(path)) as replacement:
                yield replacement
    except OSError as error:
        raise DataError(f"cannot write it: {_cause(error)}", path) from None


@contextmanager
def until_reader_leaves() -> Iterator[None]:
    """Guard a block that writes to standard output. A reader such as `head` ends the block, but not the command."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        discard(sys.stdout)


def discard(stream: TextIO) -> None:
    """Send all that a broken standard stream holds, or is yet given, to nowhere."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def remove_partial_files() -> None:
    """Remove unfinished outputs, for a process that must end without unwinding."""
    for partial in list(_partial_files):
        with suppress(OSError):
            os.remove(partial)


@contextmanager
def _replacement(target: str) -> Iterator[BinaryIO]:
    partial = os.path.join(os.path.dirname(target), f".{os.urandom(6).hex()}.partial")
    _partial_files.add(partial)
    try:
        with open(partial, "xb") as stream:
            if os.path.exists(target):
                os.chmod(partial, stat.S_IMODE(os.stat(target).st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(partial, target)
    finally:
        with suppress(OSError):
            os.remove(partial)
        _partial_files.discard(partial)


def _check_name(path: str) -> None:
    """Python can pass a name that the system cannot take, though a shell cannot."""
    with suppress(UnicodeError):
        if b"\0" not in os.fsencode(path):
            return
    raise OptionError(f"{path!r} cannot be the name of a file")


def _descriptor(path: str) -> int | None:
    """Return the open file that a name such as /dev/fd/3 or /dev/stderr stands for."""
    folder, name = os.path.split(path)
    if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
        return int(name) if os.path.exists(path) else None
    is_sound_link = os.path.islink(path) and os.path.exists(path)
    return _descriptor(os.path.join(folder, os.readlink(path))) if is_sound_link else None


def _same_file(one: str | int, other: str | int) -> bool:
    """Tell whether two names or descriptors are of one ordinary file. A terminal can well be both input and output."""
    try:
        return os.path.samefile(one, other) and os.path.isfile(one)
    except OSError, ValueError:
        return False


def _output_name(path: str) -> str:
    return "standard output" if path == "-" else path


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
