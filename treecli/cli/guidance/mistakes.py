"""Replies to common mistakes, with the command that was probably meant.

They are looked for only after a command has failed. Each rule finds one kind of mistake and corrects it, and the rules
are applied until none finds another.
"""

import os
import re
import shlex
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

import click

from treecli.cli.guidance.command_line import LEARNING, CommandLine, Item
from treecli.cli.guidance.weka_flags import WEKA_FLAGS
from treecli.data.bundled import SAMPLES
from treecli.learn.catalog import LEARNERS, learner_name, options_of
from treecli.learn.weka_names import nearest_to
from treecli.support.errors import OptionError
from treecli.support.saved_files import SAVED_MODEL, is_model_file

MOST_CORRECTIONS = 8
SYNONYMS = {
    "train": ("fit", "learn", "build", "grow", "tree"),
    "evaluate": ("test", "eval", "cv", "crossvalidate", "cross-validate", "validate", "compare", "experiment"),
    "predict": ("score", "classify", "apply"),
    "inspect": ("describe", "info", "summary", "stats"),
    "show": ("print", "export", "view"),
    "--version": ("version", "-v", "-V"),
    "--class": ("--target", "--label"),
    "--learner": ("--algorithm", "--classifier"),
    "--folds": ("--cv",),
}
MEANT = {synonym: word for word, synonyms in SYNONYMS.items() for synonym in synonyms}
DATA_SUFFIXES = (".arff", ".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".arff.gz", ".csv.gz")


class Correction(NamedTuple):
    cause: str
    meant: CommandLine | str | None = None  # A text is final, and None means that no one command can be offered.


def reply(program: click.Group, arguments: list[str]) -> tuple[list[str], str | None]:
    """Return the known mistakes of a command line, and the command to try if there is one."""
    line: CommandLine | str | None = CommandLine(program, arguments[0], tuple(arguments[1:])) if arguments else None
    causes: list[str] = []
    while isinstance(line, CommandLine) and len(causes) < MOST_CORRECTIONS and (found := _first_mistake(line)):
        causes.append(found.cause)
        line = found.meant
    return list(dict.fromkeys(filter(None, causes))), str(line) if line and causes else None


def _first_mistake(line: CommandLine) -> Correction | None:
    if line.command not in line.commands:
        return _unknown_command(line)
    rules = (_wrong_learner, _unknown_flag, _wrong_case, _model_for_data, _data_for_model, _surplus_argument)
    return next(filter(None, (rule(line) for rule in (*rules, _absent_sample))), None)


def _unknown_command(line: CommandLine) -> Correction | None:
    word = line.command
    cause = f"there is no command {word!r}"
    if word == "help":
        return _unknown_topic(line, line.words[0]) if line.words else None
    if MEANT.get(word) == "--version":
        return Correction(cause, "treecli --version")
    if word.startswith("-"):
        words = [word, *line.words]
        if command := next((other for other in words if other in line.commands), None):
            words.remove(command)
            return Correction("the command comes first", CommandLine(line.program, command, tuple(words)))
        return Correction("a command comes first", CommandLine(line.program, "train", tuple(words)))
    if word not in MEANT and _is_learner(word):
        return Correction(f"{word} is a learner, not a command", line.moved_to("train").extended("--learner", word))
    if os.path.isfile(word) and word not in MEANT:
        command = "show" if is_model_file(word) else "train"
        return Correction("a command comes before the file", CommandLine(line.program, command, (word, *line.words)))
    if meant := _closest(word.rpartition(".")[2], line.commands):
        return Correction(cause, line.moved_to(meant))
    return Correction(f"{cause}; the commands are {', '.join(line.commands)}")


def _unknown_topic(line: CommandLine, topic: str) -> Correction | None:
    cause = f"there is no command {topic!r}"
    if _is_learner(topic):
        return Correction(cause, CommandLine(line.program, "train", ("--learner", topic, "--help")))
    command = _closest(topic, line.commands)
    return Correction(cause, f"treecli help {command}") if command else None


def _wrong_learner(line: CommandLine) -> Correction | None:
    if line.command not in LEARNING:
        return None
    for item in line.given("--learner", "--tree"):
        typed, space, options = (item.value or "").strip().partition(" ")
        try:
            name = learner_name(typed)
        except OptionError as error:
            if item.flag == "--tree" and not nearest_to(typed):
                return None
            meant = nearest_to(typed) or _closest(typed, LEARNERS)
            return Correction(str(error), line.replaced(item, item.flag, meant + space + options) if meant else None)
        if item.flag == "--tree" and name != typed:
            return Correction(f"{typed} is {name} here", line.replaced(item, "--tree", name))
        if item.flag == "--learner" and line.command in ("train", "rules") and _command_of(name) != line.command:
            cause = f"--learner {typed} belongs to `treecli {_command_of(name)}`"
            if any(o.name == "tree" and isinstance(o.kind, tuple) and name in o.kind for o in options_of("tree")):
                cause += f", and `treecli rules --tree {name}` gives the rules of its tree"
            return Correction(cause, line.moved_to(_command_of(name)))
    return None


def _unknown_flag(line: CommandLine) -> Correction | None:
    for item in line.items:
        flag = item.flag
        if flag == "--" and line.given("--tree") and "".join(line.words[item.end :]).startswith("-"):
            return Correction("the base learner's options need no --", line.replaced(item))
        if flag in ("", "--", *line.flags):
            continue
        if flag in WEKA_FLAGS and line.command in LEARNING:
            return _weka_flag(line, item)
        if f"-{flag}" in line.flags:
            return Correction(f"-{flag} has two dashes", line.replaced(item, f"-{flag}", item.value))
        if len(flag) == 2 or flag[:2] not in line.flags:  # Otherwise it has its value attached, as in -M5.
            return _flag_from_elsewhere(line, item)
    return None


def _weka_flag(line: CommandLine, item: Item) -> Correction:
    advice, replacement, _ = WEKA_FLAGS[item.flag]
    cause = f"Weka's {item.flag} {advice}"
    if replacement is None:
        return Correction(cause)
    meant = line.replaced(item, *replacement, item.value if replacement else None)
    only_trains = item.flag == "-no-cv" and line.command == "evaluate" and not line.given("-T", "--test")
    return Correction(cause, meant.moved_to("train") if only_trains else meant)


def _flag_from_elsewhere(line: CommandLine, item: Item) -> Correction | None:
    """The flag may be another command's, another learner's, or misspelt."""
    flag = item.flag
    commands = [command for command in line.commands if flag in line.flags_of(command)]
    learners = [name for name, entry in LEARNERS.items() if any(flag in option.flags for option in entry.options)]
    if line.command in ("predict", "show") and flag in ("-l", "--model", "-T", "--test", "-t"):
        return Correction(f"`treecli {line.command}` takes its files without {flag}", line.replaced(item, item.value))
    if line.command in LEARNING and learners:
        cause = f"{flag} is an option of --learner {_either(learners)}"
        return Correction(cause, None if line.given("--learner") else line.extended("--learner", learners[0]))
    if line.command in LEARNING and (command := next((c for c in LEARNING if c in commands), None)):
        cause, meant = f"{flag} is an option of `treecli {command}`", line.moved_to(command)
        if lost := [other.flag for other in line.given(*line.flags) if other.flag not in meant.flags]:
            return Correction(f"{cause}, which has no {_either(lost)}: run the two commands one after the other")
        return Correction(cause, meant)
    if len(flag) == 2 and flag.swapcase() in line.flags:
        return Correction(f"there is no option {flag}", line.replaced(item, flag.swapcase(), item.value))
    if commands:
        return Correction(f"{flag} is an option of {_either(f'`treecli {command}`' for command in commands)}")
    if len(flag) > 2 and (spelling := _closest(flag, (known for known in line.flags if len(known) > 2))):
        return Correction(f"there is no option {flag}", line.replaced(item, spelling, item.value))
    return Correction(f"there is no option {flag}; `treecli {line.command} --help` lists them")


def _wrong_case(line: CommandLine) -> Correction | None:
    """Some letters are options in both cases, and the value shows which was meant."""
    for item in line.given("-m", "-M", "-c", "-C"):
        value, other = item.value or "", item.flag.swapcase()
        is_number = bool(re.fullmatch(r"\d+\.?\d*|\.\d+", value))
        causes = {
            "-m": is_number and not os.path.exists(value) and "-m takes a cost matrix, and -M the size of a leaf",
            "-M": not is_number and os.path.isfile(value) and "-M takes the size of a leaf, and -m a cost matrix",
            "-c": is_number and 0 < float(value) < 1 and "-c takes the class column, and -C the pruning confidence",
            "-C": value.isidentifier()
            and value not in ("nan", "inf")
            and "-C takes the pruning confidence, and -c the class column",
        }
        if (cause := causes[item.flag]) and other in line.flags and not line.given(other):
            return Correction(cause, line.replaced(item, other, value))
    return None


def _model_for_data(line: CommandLine) -> Correction | None:
    files = sorted(line.arguments + line.given("-t", "--training"), key=lambda item: item.start)
    models = [item for item in files if is_model_file(item.value or "")]
    if len(models) != 1 or len(files) > 2 or line.command in ("show", "sample") or line.given("-l", "--model"):
        return None
    (model,), data = models, next((item for item in files if item not in models), None)
    cause = f"{model.value}: {SAVED_MODEL}"
    if line.command == "predict":
        if data and data.start < model.start:
            return Correction("the model comes first", line.replaced(model, data.value).replaced(data, model.value))
        return None
    if line.command == "evaluate":
        meant = line.replaced(model, "--model", model.value)
        return Correction(cause, meant if data or line.given("-T", "--test") else f"{meant} DATA")
    if line.command == "rules":
        return None
    words = ("predict", model.value, data.value) if data else ("show", model.value)
    return Correction(cause, shlex.join(["treecli", *map(str, words)]))


def _data_for_model(line: CommandLine) -> Correction | None:
    files = [item.value or "" for item in line.arguments]
    if line.command not in ("show", "predict") or not files or not _is_data_file(files[0]):
        return None
    cause = f"{files[0]}: this is not a model file"
    training = shlex.join(["treecli", "train", files[0]])
    if line.command == "show":
        return Correction(cause, training)
    return Correction(cause, f"{training} -o - | {line.replaced(line.arguments[0], '-')}" if files[1:] else None)


def _surplus_argument(line: CommandLine) -> Correction | None:
    files = line.given("-t", "--training") + line.arguments
    if line.command not in LEARNING or len(files) < 2:
        return None
    for item in line.arguments:
        if not os.path.exists(word := item.value or "") and _is_learner(word):
            return Correction("a learner is named with --learner", line.replaced(item, "--learner", word))
    if line.command == "evaluate" or not all(os.path.exists(item.value or "") for item in files):
        return None
    cause = f"`treecli {line.command}` takes one data file"
    if line.command == "explain" or line.given("-T", "--test"):
        return Correction(cause)
    if len(files) > 2:
        return Correction(f"{cause}, and `treecli evaluate` compares several", line.moved_to("evaluate"))
    return Correction(f"{cause}, and a test file follows -T", line.replaced(files[1], "-T", files[1].value))


def _absent_sample(line: CommandLine) -> Correction | None:
    """The examples name the bundled data sets as if they were in the current folder."""
    if line.command not in (*LEARNING, "inspect", "discretize"):
        return None
    named = {item.value for item in line.arguments + line.given("-t", "--training", "-T", "--test")}
    absent = [name for name in SAMPLES if f"{name}.arff" in named and not os.path.lexists(f"{name}.arff")]
    if not absent:
        return None
    writing = [f"treecli sample {name} > {name}.arff" for name in absent]
    cause = f"{absent[0]}.arff: there is no such file here, but a bundled data set has that name"
    return Correction(cause, " && ".join([*writing, str(line)]))


def _is_learner(word: str) -> bool:
    try:
        return bool(learner_name(word))
    except OptionError:
        return nearest_to(word) is not None


def _is_data_file(path: str) -> bool:
    return path.lower().endswith(DATA_SUFFIXES) and os.path.isfile(path) and not is_model_file(path)


def _command_of(learner: str) -> str:
    return "rules" if LEARNERS[learner].family == "rules" else "train"


def _closest(word: str, known: Iterable[str]) -> str | None:
    known = list(known)
    if MEANT.get(word) in known:
        return MEANT[word]
    begun = [other for other in known if len(word) > 2 and other.startswith(word.lower())]
    return next(iter(begun or get_close_matches(word.lower(), known, 1, 0.7)), None)


def _either(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last
