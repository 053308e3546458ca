"""The learners' options, arranged so that the help describes each once although many learners share it."""

from collections.abc import Iterable, Iterator

from treecli.learn.catalog import LEARNERS, WRAPPERS
from treecli.learn.options import Option


def option_groups(learners: list[str]) -> Iterator[tuple[str, list[Option], str]]:
    """Yield a title, the options that no earlier group has, and a note on those that one has."""
    bases = [*_choices(o) for name in learners for o in LEARNERS[name].options if o.name == "tree"]
    described: dict[str, list[Option]] = {}
    yield "Options of every learner", list(WRAPPERS), ""
    for name in (name for name in LEARNERS if name in learners or name in bases):
        own = {_identity(option): option for option in LEARNERS[name].options}
        notes, defaults = [], []
        for other, options in described.items():
            if shared := [option for option in options if _identity(option) in own]:
                notes.append(_sharing(other, shared, options))
                defaults += [mine for o in shared if (mine := own.pop(_identity(o))).default != o.default]
        notes += _defaults(name, defaults)
        if any(option.name == "tree" for option in LEARNERS[name].options):
            notes.append("It also takes the options of the learner that --tree names.")
        described[name] = list(own.values())
        if own or notes:
            yield f"Options of {'' if name in learners else '--tree '}{name}", described[name], " ".join(notes)


def _choices(option: Option) -> tuple[str, ...]:
    return option.kind if isinstance(option.kind, tuple) else ()


def _identity(option: Option) -> object:
    return option.flags, option.kind, option.help


def _sharing(other: str, shared: list[Option], options: list[Option]) -> str:
    rest = [option for option in options if option not in shared]
    if len(shared) <= len(rest) or len(shared) <= 2:
        return f"It takes {_flags(shared)} as {other} does."
    return f"It takes the options listed for {other}{f', except {_flags(rest)}' if rest else ''}."


def _defaults(learner: str, differing: list[Option]) -> Iterator[str]:
    if differing:
        yield f"Its defaults are {' '.join(option.as_typed(option.default) for option in differing)}."
    numeric = [o for o in LEARNERS[learner].options if o.numeric_default and o.needs_classes is not True]
    if numeric and "numeric" in LEARNERS[learner].targets:
        yield f"For a numeric target the default is {' '.join(o.as_typed(o.numeric_default) for o in numeric)}."


def _flags(options: Iterable[Option]) -> str:
    *others, last = (option.long_flag for option in options)
    return f"{', '.join(others)} and {last}" if others else last
