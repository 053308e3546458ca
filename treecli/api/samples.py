"""`treecli sample`."""

from pathlib import Path

from treecli.api.parameters import arguments
from treecli.api.parameters.arguments import public
from treecli.data.bundled import SAMPLES, sample_path
from treecli.support.errors import OptionError


@public
def sample(name: str) -> Path:
    """Return the path of a bundled data set."""
    if arguments.text("name", name) not in SAMPLES:
        raise OptionError(f"the samples are {', '.join(SAMPLES)}, not {name!r}")
    return sample_path(name)
