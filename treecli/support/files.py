"""Reading and writing whole files, where `-` is standard input or output."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from treecli.support.errors import DataError, OptionError


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


@contextmanager
def input_file(path: str) -> Iterator[BinaryIO]:
    if path == "-":
        yield sys.stdin.buffer
        return
    try:
        stream = open(path, "rb")  # noqa: SIM115 (only errors in opening are this file's)
    except OSError as error:
        raise DataError(f"cannot read it: {_cause(error)}", path) from None
    with stream:
        yield stream


def read_bytes(path: str) -> bytes:
    with input_file(path) as stream:
        return stream.read()


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str]) -> None:
    """For all that a command will write. Those that were not asked for are None."""
    inputs, seen = tuple(inputs), set()
    for path in filter(None, outputs):
        check_output(path, inputs)
        if (real := path if path == "-" else os.path.realpath(path)) in seen:
            raise OptionError(
                f"two outputs of this command would both go to {'standard output' if path == '-' else path}"
            )
        seen.add(real)


def check_output(path: str, inputs: Iterable[str]) -> None:
    """Refuse, before any work is done, to write over an input or where no file can be made."""
    if path == "-":
        return
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise DataError(f"cannot write it: {'it is a folder' if os.path.isdir(path) else 'no such folder'}", path)
    for source in inputs if os.path.isfile(path) else ():
        with suppress(OSError, ValueError):
            if os.path.samestat(os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source), os.stat(path)):
                break
    else:
        return
    raise OptionError(f"{path} is also an input of this command; write to another file")


@contextmanager
def output_file(path: str) -> Iterator[BinaryIO]:
    """The file appears whole when the block ends, or else not at all."""
    check_output(path, ())
    if path in ("-", "/dev/stdout"):
        sys.stdout.flush()
        yield sys.stdout.buffer
        return
    target = os.path.realpath(path)
    partial = os.path.join(os.path.dirname(target), f".{os.urandom(6).hex()}.partial")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
            with open(path, "wb") as stream:
                yield stream
            return
        with open(partial, "xb") as stream:
            if os.path.exists(target):
                os.chmod(partial, stat.S_IMODE(os.stat(target).st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(partial, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DataError(f"cannot write it: {_cause(error)}", path) from None
    finally:
        with suppress(OSError):
            os.remove(partial)


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
