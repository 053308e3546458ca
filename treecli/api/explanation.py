"""`treecli explain`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from treecli.analysis.trace import InductionTrace
from treecli.api import arguments
from treecli.api.arguments import public
from treecli.api.classifier import Classifier
from treecli.api.formats import EXPLANATION
from treecli.api.learners import LearnerChoice, training_spec
from treecli.api.options import SHOWING_EXPLANATIONS
from treecli.api.reading import Data, take_reading, training_table
from treecli.api.result import JsonResult
from treecli.data.reading.column_names import ColumnNames
from treecli.data.sample import Sample
from treecli.learn.catalog import LEARNERS
from treecli.render.explain.attribute import AttributeAtNode
from treecli.render.explain.explainer import TreeExplainer
from treecli.render.screen import Screen
from treecli.render.view import View
from treecli.support.errors import DataError, OptionError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
    def plot(self, attribute: str | None = None, node: int | None = None) -> "Figure":
        """Draw an attribute's impurity and gain at a node or, without an attribute, error against tree size."""
        from treecli.render.plots import draw
        from treecli.render.plots import explain as plots

        chosen = arguments.take(SHOWING_EXPLANATIONS, {"attribute": attribute, "node": node})
        if attribute is None:
            return draw(plots.size, self.trace)
        return draw(plots.attribute, self._at_node(chosen["attribute"], chosen.get("node", 0)))

    @public
    def export(self, /, format: str = "text", **options: Any) -> str:
        """Return what `treecli explain` prints."""
        return super().export(format, **options)

    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        chosen = arguments.take(SHOWING_EXPLANATIONS, options)
        arguments.refuse_rest(options, "export")
        check_rivals(format, chosen)
        if "attribute" in chosen:
            return self._at_node(chosen["attribute"], chosen.get("node", 0)).lines(screen)
        rows = self.trace.raw_sample.table if chosen.pop("rows", False) else None
        return EXPLANATION.lines(self.trace, format, View(screen, rows=rows, **chosen))

    def _at_node(self, attribute: str, node: int) -> AttributeAtNode:
        table = self.trace.raw_sample.table
        position = ColumnNames(list(table.schema.positions), table.source).one(attribute, "--attribute")
        if position not in self.trace.context.sample.schema.inputs:
            raise DataError(f"--attribute {attribute!r} is the class, or is left out", table.source)
        return AttributeAtNode(TreeExplainer(self.trace), node, position)


@public
def explain(data: Data, learner: LearnerChoice = None, **options: Any) -> Explanation:
    """Learn a tree, and record each step of its growing and pruning."""
    reading = take_reading(options)
    if options.get("tune"):
        raise OptionError("explain follows one learner: give it the settings that tuning chose")
    spec = training_spec(learner, options)
    if LEARNERS[spec.learner].family != "tree":
        raise OptionError(f"explain is for the learners of one tree, and {spec.learner} is not one")
    table = training_table(data, reading, spec)
    return Explanation(InductionTrace(spec.for_table(table, reading), Sample.of(table)))


def check_rivals(format: str, options: Mapping[str, Any]) -> None:
    EXPLANATION.check(format, View())
    chosen = {f"--{name}" for name, value in options.items() if value is not None and value is not False}
    for option, rivals in RIVALS.items():
        if option in (*chosen, f"--format {format}") and (rival := next((r for r in rivals if r in chosen), None)):
            raise OptionError(f"{option} and {rival} contradict each other")
