"""A learner as the user names it: an algorithm from the catalog, and the settings that say what goes around it."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from treecli.data.options import ReadOptions
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.data.target import Target
from treecli.learn.catalog import (
    ANY_TARGET,
    CHOICE_OF_ATTRIBUTES,
    DEFAULT_LEARNERS,
    LEARNERS,
    POSITIVE,
    learner_name,
    learners_for,
    options_of,
    unfit_for,
)
from treecli.learn.learner import BaseLearner, Learner, Observer
from treecli.learn.options import File, Option, resolve
from treecli.learn.reweighting import Reweighted, ThresholdMoving, balancing_factors, cost_factors
from treecli.models.model import Model
from treecli.support.errors import DataError, OptionError
lazy from treecli.learn.setting_files import content_of
lazy from treecli.learn.wrappers import CostMinimizing, Discretized, Restricted, WithPositive

ONLY_FOR_EVALUATION = "--binary is for an evaluation; `treecli discretize --binary` writes such a table to learn from"


@dataclass(eq=False, repr=False)
class LearnerSpec(Learner):
    """Its settings are complete and checked. It is plain data, and so can be sent to another process.

    The default learner and some defaults depend on the kind of target. So a spec keeps what the user asked for, and
    is for the first kind that this suits until `for_table` says which it is.
    """

    learner: str
    settings: dict[str, Any]
    files: dict[str, Any] = field(default_factory=dict)  # This holds the content of each setting that names a file.
    target: str = "nominal"
    named: str | None = None  # If the user named no learner, the target decides.
    given: dict[str, Any] = field(default_factory=dict)
    objects: dict[str, Any] = field(default_factory=dict)  # In Python, these stand in for the files of those names.

    @classmethod
    def of(cls, /, learner: str | None = None, **given: Any) -> LearnerSpec:
        """Options that suit no kind of target are refused here, before any data is read."""
        named = None if learner is None else learner_name(learner)
        unsettled, errors = cls("", {}, named=named, given=given), []
        for target in ANY_TARGET:
            if not (unfit := unsettled.unfit_for(target)):
                try:
                    return unsettled.for_target(target)
                except OptionError as error:
                    errors.append(error)
        raise errors[0] if errors else OptionError(f"{unfit} needs classes, but {named} predicts numbers")

    def for_target(self, target: str) -> Self:
        """Choose the learner, if none was named, and the defaults for that kind of target."""
        learner = self.named or DEFAULT_LEARNERS[target]
        settings = resolve(options_of(learner, self.given.get("tree"), target), self.given, learner)
        return replace(self, learner=learner, settings=settings, target=target)

    @property
    def options(self) -> tuple[Option, ...]:
        return options_of(self.learner, self.settings.get("tree"), self.target)

    def __str__(self) -> str:
        """The learner with the options that shape it and differ from its defaults, as they could be typed."""
        words = [self.learner]
        for option in self.options:
            value = self.settings.get(option.name)
            if value not in (None, option.default) and value is not False and option is not POSITIVE:
                words.append(option.as_typed(value))
        return " ".join(words)

    @property
    def paths(self) -> dict[str, str]:
        """The files that the settings name."""
        return {o.name: self.settings[o.name] for o in self.options if o.kind is File and self.settings[o.name]}

    @property
    def learns_from_costs(self) -> bool:
        """Whether a cost matrix shapes the model, and is not only for an evaluation to report."""
        return bool(self.settings["minimize_cost"] or self.settings["cost_sensitive"])

    def for_table(self, table: Table, reading: ReadOptions) -> Self:
        """Suit the table's target, and read the files that the settings name, once for all the table's models."""
        return self._for_target_of(table)._with_files(table, reading)

    def with_usual_positive(self, table: Table) -> Self:
        """A rate is of one class, so a learner that shows rates takes the rarer of two unless one is named."""
        lacks_positive = LEARNERS[self.learner].shows_rates and self.settings["positive"] is None
        if not lacks_positive or len(table.schema.classes) != 2:
            return self
        weights = Sample.of(table).class_weights
        rarer = table.schema.classes[int(weights[1] <= weights[0])]
        return replace(self, given=self.given | {"positive": rarer}).for_target(self.target)

    def unfit_for(self, target: str) -> str | None:
        return unfit_for(target, self.named or DEFAULT_LEARNERS[target], self.given)

    def _for_target_of(self, table: Table) -> Self:
        target = table.target
        if target.kind == self.target:
            return self
        if unfit := self.unfit_for(target.kind):
            raise DataError(_refusal(unfit, target), table.source)
        return self.for_target(target.kind)

    def _with_files(self, table: Table, reading: ReadOptions) -> Self:
        if self.files or not self.paths:
            return self
        given = {name: self.objects.get(path, path) for name, path in self.paths.items()}
        files = {name: content_of(name, source, table.schema, reading) for name, source in given.items()}
        return replace(self, files=files, objects={})

    def build(self) -> Learner:
        """Put the wrappers around the algorithm, from the inside out."""
        chosen = {option.name: self.settings[option.name] for option in (*CHOICE_OF_ATTRIBUTES, POSITIVE)}
        settings = {name: value for name, value in self.settings.items() if name not in chosen}
        entry = LEARNERS[self.learner]
        algorithm = entry.load()
        if "tree" in settings:
            learn_tree = LEARNERS[settings["tree"]].load()
            algorithm = learn_tree if entry.is_wrapper else partial(algorithm, learn_tree)
        learner: Learner = BaseLearner(self.learner, algorithm, settings, self.files.get("attribute_costs", {}))
        if entry.is_wrapper:
            learner = entry.load()(learner, settings)
        if settings["discretize"]:
            learner = Discretized(learner, settings["discretize"], settings, chosen["binary"])
        if chosen["only"] or chosen["ignore"]:
            learner = Restricted(learner, chosen["only"] or (), chosen["ignore"] or ())
        weighted = ThresholdMoving if entry.estimates_probabilities else Reweighted
        if settings["balance"]:
            learner = weighted(learner, balancing_factors)
        if settings["cost_sensitive"]:
            learner = weighted(learner, partial(cost_factors, self.files["cost_matrix"]), ties_to_costlier=True)
        if settings["minimize_cost"]:
            learner = CostMinimizing(learner, self.files["cost_matrix"])
        return learner if chosen["positive"] is None else WithPositive(learner, chosen["positive"])

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        if observer and self.settings["binary"]:
            raise OptionError(ONLY_FOR_EVALUATION)
        if (validation := self.files.get("validation")) is not None:
            sample = replace(sample, validation=Sample.of(validation))
        return self._for_target_of(sample.table).build().fit(sample, observer)

    def train(self, table: Table, reading: ReadOptions) -> Model:
        """Learn a model of the whole table, which knows its score on that table."""
        if self.settings["binary"]:
            raise OptionError(ONLY_FOR_EVALUATION)
        return self.for_table(table, reading).with_usual_positive(table).full_model(table)

    def full_model(self, table: Table) -> Model:
        """The model that `train` gives, from a spec that is already for the table."""
        sample = Sample.of(table)
        return self.fit(sample).scored(sample)


def only_target_kind(*specs: LearnerSpec) -> str | None:
    """The kind of target that suits all of these learners and their options, if just one does."""
    kinds = [kind for kind in ANY_TARGET if not any(spec.unfit_for(kind) for spec in specs)]
    return kinds[0] if len(kinds) == 1 else None


def _refusal(unfit: str, target: Target) -> str:
    """Say why a learner or an option cannot be used, and what can."""
    needed, wanted, flag = {
        "numeric": ("classes", "numbers", "--nominal"),
        "nominal": ("a numeric target", "classes", "--numeric"),
    }[target.kind]
    name = target.attribute.name
    remedy = "leave it out"
    if unfit.removeprefix("--tree ") in LEARNERS:
        remedy = f"the learners that predict {wanted} are {', '.join(learners_for(target.kind))}"
    return (
        f"{unfit} needs {needed}, but {name!r} is {target.kind}; {remedy}. "
        f"If the target is meant to be another column or type, use --class or {flag}"
    )
