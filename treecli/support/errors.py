"""What treecli tells its user when something is wrong, or worth knowing."""

import warnings


class TreecliError(Exception):
    """A problem that the user can fix. Its message is shown without a traceback."""

    exit_status = 1


class DataError(TreecliError, ValueError):
    """Bad data, or a bad model, cuts or cost file."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        place = ", ".join(part for part in (source, line and f"line {line}") if part)
        super().__init__(f"{place}: {cause}" if place else cause)


class OptionError(TreecliError, ValueError):
    """An option that is unknown, out of range or at odds with another."""

    exit_status = 2


class Notice(UserWarning):
    """A decision that treecli took for the user. The command line prints it on standard error."""


def notice(message: str) -> None:
    warnings.warn(message, Notice, stacklevel=2)
