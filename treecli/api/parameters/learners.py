"""From the learners and options that a user names to checked specifications."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from treecli.api.parameters import arguments
from treecli.learn.catalog import DEFAULT_LEARNERS, learner_name, options_of
from treecli.learn.options import File, Option
from treecli.learn.spec import LearnerSpec
from treecli.learn.weka_names import DEFAULT_BASES
from treecli.support.errors import OptionError, notice
lazy from treecli.evaluate.measures import measure_names
lazy from treecli.evaluate.tuning import expand

# A learner is a name, a dict with `learner` and that learner's own options, or None for the default.
type LearnerChoice = str | Mapping[str, Any] | LearnerSpec | None
# A grid is written as on the command line, or gives each option its values.
type Grid = str | Mapping[str, Iterable[Any]] | None

DEFAULT = "the default learner"


def learner_specs(learners: Sequence[LearnerChoice], options: Mapping[str, Any]) -> list[LearnerSpec]:
    """Return one for each learner and point of the grid. The options go to all the learners that have them."""
    if not options and all(isinstance(learner, LearnerSpec) for learner in learners):
        return [learner for learner in learners if isinstance(learner, LearnerSpec)]
    shared = dict(options)
    grid, tune = _grid_text(shared.pop("grid", None)), arguments.switch("tune", shared.pop("tune", None))
    metrics: Sequence[str] = arguments.texts("metric", shared.pop("metric", None))
    if metrics and not tune:
        raise OptionError("--metric needs --tune here; an experiment compares learners by it")
    objects: dict[str, Any] = {}
    chosen = [_with_options(learner, shared, objects) for learner in learners]
    if unused := [name for name in shared if not any(name in given for _, given in chosen)]:
        subject = f"{chosen[0][0] or DEFAULT} has no" if len(chosen) == 1 else "no learner has the"
        raise OptionError(f"{subject} option {unused[0]}")
    if grid or tune:
        if len(metrics := measure_names(metrics)) > 1:
            raise OptionError("--tune goes by one --metric")
        specs = expand(chosen, grid, tune, *metrics)
    else:
        specs = [LearnerSpec.of(name, **given) for name, given in chosen]
    return [replace(spec, objects=objects) for spec in specs]


def one_spec(learner: LearnerChoice, options: Mapping[str, Any]) -> LearnerSpec:
    first, *others = learner_specs([learner], options)
    if others:
        raise OptionError("--grid gives several learners: --tune picks one of them, and an experiment compares them")
    return first


def training_spec(learner: LearnerChoice, options: Mapping[str, Any]) -> LearnerSpec:
    """Where nothing is evaluated, costs that do not shape the model would have no effect."""
    spec = one_spec(learner, options)
    if spec.settings["cost_matrix"] and not spec.learns_from_costs:
        cause = "needs --minimize-cost, --cost-sensitive or --tune to change a model; an evaluation reports it"
        raise OptionError(f"-m (--cost-matrix) {cause}")
    return spec


def _with_options(
    learner: LearnerChoice, shared: Mapping[str, Any], objects: dict[str, Any]
) -> tuple[str | None, dict[str, Any]]:
    individual = dict(learner) if isinstance(learner, Mapping) else {"learner": learner}
    if not isinstance(name := individual.pop("learner", None), str | None):
        remedy = "give one table that holds the class too, and name that column with target="
        raise OptionError(f"learner must be a name such as 'j48', not {arguments.described(name)}; {remedy}")
    tree = arguments.single("tree", {**shared, **individual}.get("tree"))
    candidates = DEFAULT_LEARNERS.values() if name is None else [learner_name(name)]
    if name and not tree and name.lower() not in DEFAULT_BASES and (base := DEFAULT_BASES.get(learner_name(name))):
        notice(f"without --tree the base learner is j48, or cart for a numeric target, and not {base} as in Weka")
    known = {option.name: option for candidate in candidates for option in options_of(candidate, tree)}
    if unknown := [option for option in individual if option not in known]:
        raise OptionError(f"{name or DEFAULT} has no option {unknown[0]}")
    given = {option: value for option, value in shared.items() if option in known} | individual
    for option, value in given.items():
        if known[option].kind is File and not arguments.is_single(value):
            given[option] = _name_for(option, value, objects)
    return name, {option: _checked(known[option], value) for option, value in given.items()}


def _checked(option: Option, value: Any) -> Any:
    return arguments.texts(option.name, value) or None if option.kind is list else arguments.single(option.name, value)


def _name_for(option: str, value: Any, objects: dict[str, Any]) -> str:
    """Settings are saved and printed, so an object that takes the place of a file gets a name, as a file has."""
    name = next((name for name, known in objects.items() if known is value), f"<{option} {len(objects) + 1}>")
    objects[name] = value
    return name


def _grid_text(grid: Grid) -> str:
    if not isinstance(grid, Mapping):
        return "" if grid is None else arguments.text("grid", grid)
    return " ".join(f"{name}={','.join(arguments.texts('grid', values))}" for name, values in grid.items())
