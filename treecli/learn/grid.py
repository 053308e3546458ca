"""Reading --grid, which gives several values to some of a learner's options."""

import math
from itertools import product
from typing import Any, NamedTuple

from treecli.learn.options import Option
from treecli.learn.spec import LearnerSpec
from treecli.support.errors import OptionError

MOST_COMBINATIONS = 10_000
USUAL_GRID = "confidence=0.05,0.1,0.25,0.5 min-leaf=1,2,5,10,25"


class Axis(NamedTuple):
    """One option of a grid, with its name and its values as they were typed."""

    option: Option
    key: str
    values: str


def grid_axes(spec: LearnerSpec, grid: str) -> list[Axis]:
    options = {flag.lstrip("-"): option for option in spec.options for flag in option.flags}
    axes = [
        Axis(option, key, values)
        for key, _, values in (axis.partition("=") for axis in (grid or USUAL_GRID).split())
        if (option := options.get(key.lstrip("-").replace("_", "-")))
    ]
    return axes if grid else [a for a in axes if a.option.name not in spec.given and _applies(a.option, spec)]


def grid_points(spec: LearnerSpec, grid: str) -> list[dict[str, Any]]:
    """Every combination of the values of the grid's axes."""
    axes = grid_axes(spec, grid)
    values = {option.name: [_parsed(option, word) for word in text.split(",")] for option, _, text in axes}
    if len(values) < len(axes):
        raise OptionError("--grid names an option twice; list its values together, as in 'M=2,10'")
    if clash := next((axis.option for axis in axes if axis.option.name in spec.given), None):
        raise OptionError(f"{clash} and --grid both set it for {spec.learner}")
    if math.prod(map(len, values.values())) > MOST_COMBINATIONS:
        raise OptionError(f"--grid has more than {MOST_COMBINATIONS:,} combinations")
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]


def _applies(option: Option, spec: LearnerSpec) -> bool:
    return not option.needs or spec.settings[option.needs[0]] in option.needs[1]


def _parsed(option: Option, word: str) -> Any:
    if isinstance(option.kind, tuple) or word == option.word:
        return word
    try:
        if option.kind is bool:
            return {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}[word.lower()]
        if option.kind in (int, float):
            return option.kind(word)
    except KeyError, ValueError:
        pass
    raise OptionError(f"--grid cannot give {option} the value {word!r}")
