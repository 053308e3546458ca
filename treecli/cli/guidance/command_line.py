"""A command line that click has refused, split into files and options so that it can be corrected."""

import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import click

from treecli.cli.guidance.scanning import values_of
from treecli.cli.guidance.weka_flags import WEKA_FLAGS
from treecli.learn.catalog import LEARNERS

LEARNING = ("evaluate", "train", "rules", "explain")  # These commands take a data file and a learner.


class Item(NamedTuple):
    """An option with its value or, if it has no flag, an argument such as a file."""

    flag: str
    value: str | None
    start: int
    end: int


@dataclass(frozen=True)
class CommandLine:
    program: click.Group
    command: str
    words: tuple[str, ...]

    def __str__(self) -> str:
        return shlex.join(["treecli", self.command, *self.words])

    @property
    def commands(self) -> list[str]:
        return self.program.list_commands(click.Context(self.program))

    def flags_of(self, command: str) -> dict[str, bool]:
        """Return the flags that a command has with this line's learners, and whether each takes a value."""
        found = self.program.get_command(click.Context(self.program), command)
        assert found
        choosing = ("--learner", "--tree") if command in LEARNING else ()
        typed = [word for word in self.words if word != "--"]  # In Weka's command lines, more options follow it.
        words = [f"{flag}={value}" for flag in choosing for value in values_of(flag, typed)]
        params = found.get_params(found.make_context(command, words, resilient_parsing=True))
        options = [param for param in params if isinstance(param, click.Option)]
        return {flag: not option.is_flag for option in options for flag in (*option.opts, *option.secondary_opts)}

    @cached_property
    def flags(self) -> dict[str, bool]:
        return self.flags_of(self.command)

    @cached_property
    def items(self) -> list[Item]:
        takes_value = {flag: o.kind is not bool for e in LEARNERS.values() for o in e.options for flag in o.flags}
        takes_value |= {flag: weka.takes_value for flag, weka in WEKA_FLAGS.items()} | self.flags
        items, start = [], 0
        while start < len(self.words):
            word, following = self.words[start], self.words[start + 1 : start + 2]
            flag, equals, value = word.partition("=")
            if word == "-" or not word.startswith("-") or "--" in self.words[:start]:
                item = Item("", word, start, start + 1)
            elif equals or not (following and takes_value.get(word)):
                item = Item(flag, value if equals else None, start, start + 1)
            else:
                item = Item(flag, following[0], start, start + 2)
            items.append(item)
            start = item.end
        return items

    @property
    def arguments(self) -> list[Item]:
        return [item for item in self.items if not item.flag]

    def given(self, *flags: str) -> list[Item]:
        return [item for item in self.items if item.flag in flags]

    def replaced(self, item: Item, *words: str | None) -> Self:
        new = (word for word in words if word is not None)
        return replace(self, words=(*self.words[: item.start], *new, *self.words[item.end :]))

    def extended(self, *words: str) -> Self:
        return replace(self, words=(*self.words, *words))

    def moved_to(self, command: str) -> Self:
        return replace(self, command=command)
