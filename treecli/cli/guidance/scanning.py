"""Finding an option's values without click, which cannot parse the arguments until it knows the learners."""

from collections.abc import Sequence


def values_of(flag: str, args: Sequence[str]) -> list[str]:
    args = args[: args.index("--")] if "--" in args else args
    separate = {place + 1 for place, word in enumerate(args) if word == flag}
    return [w.removeprefix(f"{flag}=") for place, w in enumerate(args) if place in separate or w.startswith(f"{flag}=")]
