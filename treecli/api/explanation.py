"""`treecli explain`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

lazy from matplotlib.figure import Figure

from treecli.analysis.rule_trace import RuleTrace
from treecli.analysis.trace import InductionTrace
from treecli.api.classifier import Classifier
from treecli.api.formats import EXPLANATION, RULES_EXPLANATION
from treecli.api.parameters import arguments
from treecli.api.parameters.arguments import public
from treecli.api.parameters.learners import LearnerChoice, training_spec
from treecli.api.parameters.options import SHOWING_EXPLANATIONS
from treecli.api.parameters.reading import Data, take_reading, training_table
from treecli.api.result import JsonResult
from treecli.data.reading.column_names import ColumnNames
from treecli.data.sample import Sample
from treecli.learn.catalog import EXPLAINED, LEARNERS
from treecli.render.explain.attribute import AttributeAtNode
from treecli.render.explain.explainer import TreeExplainer
from treecli.render.screen import Screen
from treecli.render.view import View
from treecli.support.errors import DataError, OptionError
lazy from treecli.render.plots import draw
lazy from treecli.render.plots import explain as plots

# Each of these would leave the options after it without effect.
RIVALS = {
    "--format html": ("--interactive", "--attribute", "--node", "--depth"),
    "--format json": ("--interactive", "--attribute", "--rows"),
    "--interactive": ("--attribute", "--node", "--depth", "--rows", "--plot"),
    "--attribute": ("--depth", "--rows"),
    "--node": ("--depth",),
}


class Explanation(JsonResult):
    """Why each node of a tree has its test, and why each was kept or pruned."""

    def __init__(self, trace: InductionTrace) -> None:
        self.trace = trace

    @property
    def classifier(self) -> Classifier:
        """The tree that is explained."""
        return Classifier(self.trace.final)

    @public
    def plot(self, attribute: str | Sequence[str] | None = None, node: int | None = None) -> Figure:
        """Draw the impurity and gain of one or several attributes at a node or else error against tree size."""
        chosen = arguments.take(SHOWING_EXPLANATIONS, {"attribute": attribute, "node": node})
        if not chosen.get("attribute"):
            return draw(plots.size, self.trace)
        return draw(plots.attributes, self._at_node(chosen["attribute"], chosen.get("node", 0)))

    @public
    def export(self, /, format: str = "text", **options: Any) -> str:
        """Return what `treecli explain` prints."""
        return super().export(format, **options)

    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        chosen = arguments.take(SHOWING_EXPLANATIONS, options)
        arguments.refuse_rest(options, "export")
        check_rivals(format, chosen)
        if attributes := chosen.pop("attribute", ()):
            first, *others = self._at_node(attributes, chosen.get("node", 0))
            return [*first.lines(screen), *(line for other in others for line in ("", *other.lines(screen)))]
        rows = self.trace.raw_sample.table if chosen.pop("rows", False) else None
        return EXPLANATION.lines(self.trace, format, View(screen, rows=rows, **chosen))

    def _at_node(self, attributes: Sequence[str], node: int) -> list[AttributeAtNode]:
        table, explainer = self.trace.raw_sample.table, TreeExplainer(self.trace)
        names, whole = ColumnNames(list(table.schema.positions), table.source), ",".join(attributes)
        # The command line splits one name that has commas in it.
        positions = names.several(attributes if names.by_name(whole) is None else [whole], "--attribute")
        for position in set(positions) - set(self.trace.context.sample.schema.inputs):
            raise DataError(f"--attribute {names.names[position]!r} is the class, or is left out", table.source)
        return [AttributeAtNode(explainer, node, position) for position in positions]


class RulesExplanation(JsonResult):
    """Each condition that rule post-pruning tried to drop, or OneR's errors for each attribute."""

    def __init__(self, trace: RuleTrace) -> None:
        self.trace = trace

    @property
    def classifier(self) -> Classifier:
        """The rules that are explained."""
        return Classifier(self.trace.final)

    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        chosen = arguments.take(SHOWING_EXPLANATIONS, options)
        arguments.refuse_rest(options, "export")
        check_rivals(format, chosen, of_rules=True)
        return RULES_EXPLANATION.lines(self.trace, format, View(screen))


@public
def explain(data: Data, learner: LearnerChoice = None, **options: Any) -> Explanation | RulesExplanation:
    """Learn a tree or rules, and record each step."""
    reading = take_reading(options)
    if options.get("tune"):
        raise OptionError("explain follows one learner: give it the settings that tuning chose")
    spec = training_spec(learner, options)
    if spec.learner not in EXPLAINED:
        raise OptionError(f"explain follows {', '.join(EXPLAINED)}, and not {spec.learner}")
    table = training_table(data, reading, spec)
    if LEARNERS[spec.learner].family == "rules":
        return RulesExplanation(RuleTrace(spec.for_table(table, reading), Sample.of(table)))
    return Explanation(InductionTrace(spec.for_table(table, reading), Sample.of(table)))


def check_rivals(format: str, options: Mapping[str, Any], of_rules: bool = False) -> None:
    (RULES_EXPLANATION if of_rules else EXPLANATION).check(format, View())
    chosen = {f"--{name}" for name, value in options.items() if value is not None and value is not False}
    if of_rules and chosen:
        raise OptionError(f"{min(chosen)} is for the explanation of a tree")
    for option, rivals in RIVALS.items():
        if option in (*chosen, f"--format {format}") and (rival := next((r for r in rivals if r in chosen), None)):
            raise OptionError(f"{option} and {rival} contradict each other")
