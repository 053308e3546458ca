"""The flags of Weka's command line that treecli does not have."""

from typing import NamedTuple


class WekaFlag(NamedTuple):
    advice: str
    replacement: tuple[str, ...] | None = ()  # It is None if no words can simply take the flag's place.
    takes_value: bool = False  # The value follows the replacement, or is dropped if that is empty.


_UNNEEDED = "is not needed here"
_PREDICTIONS = "is `treecli predict MODEL DATA --probabilities` here, or `treecli evaluate DATA --predictions FILE`"
WEKA_FLAGS = {
    "-no-cv": WekaFlag("is not needed here: `treecli train` and `treecli rules` never cross-validate"),
    "-g": WekaFlag("is --format dot here", ("--format", "dot")),
    "-z": WekaFlag("is --format python here", None, takes_value=True),
    "-W": WekaFlag("is --tree here", ("--tree",), takes_value=True),
    "-num-slots": WekaFlag("is --jobs here", ("--jobs",), takes_value=True),
    "-p": WekaFlag(_PREDICTIONS, None, takes_value=True),
    "-distribution": WekaFlag(_PREDICTIONS, None),
    "-classifications": WekaFlag(_PREDICTIONS, None, takes_value=True),
    "-batch-size": WekaFlag(_UNNEEDED, takes_value=True),
    "-num-decimal-places": WekaFlag(_UNNEEDED, takes_value=True),
    "-do-not-check-capabilities": WekaFlag(_UNNEEDED),
    "-do-not-output-per-class-statistics": WekaFlag(_UNNEEDED),
    "-output-debug-info": WekaFlag(_UNNEEDED),
}
