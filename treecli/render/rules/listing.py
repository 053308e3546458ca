"""What every view of rules shares: which rules are listed, their cells, and how they are to be read."""

from treecli.analysis.rule_measures import MeasuredRule, measured_rules, selected
from treecli.models.hypothesis import Combination
from treecli.models.model import Model
from treecli.render.conditions import ConditionTexts
from treecli.render.outcomes import outcome_texts
from treecli.render.outcomes.counts import count_notes
from treecli.render.view import View
from treecli.render.words import amount, capitalized

HOW_TO_READ = {
    Combination.TREE: "Each row matches one rule. Where a tested value is missing, the rules below that test blend by "
    "their coverage; a value that no rule names gets the {average} of the rules around it.",
    Combination.FIRST: "The first rule that matches decides. A missing value fails its condition.",
    Combination.PARTIAL: "The first rule that matches decides. A missing value passes in part, and later rules get the "
    "rest.",
    Combination.ALL: "Each rule that matches gives its points to its class. The most points win, and of tied classes "
    "the first in the data. A missing value fails its condition.",
}


class RuleListing:
    def __init__(self, model: Model, view: View) -> None:
        hypothesis, rules = model.rule_based, measured_rules(model, view.test)
        self.rules = selected(model, rules, view.only_class, view.min_support, view.min_confidence, view.sort)
        self.conditions = ConditionTexts(model.binned_schema())
        self.outcomes = outcome_texts(model, hypothesis.outcomes)
        self.has_points = hypothesis.combination is Combination.ALL
        self.how_to_read = self.outcomes.how_to_read(
            HOW_TO_READ[hypothesis.combination].format(average=self.outcomes.average)
        )
        self._columns = self.outcomes.rule_columns(view.test is not None)
        self.figure_names = ["coverage", *self._columns.values()]
        points = ["Points"] if self.has_points else []
        self.headings = ["Rule", "If", "Then", *points, *map(capitalized, self.figure_names)]
        self._model, self._on_test_rows = model, view.test is not None

    def rows(self) -> list[list[str]]:
        """The headings and a row for each rule, with the figures rounded for people."""
        return [self.headings, *map(self.cells, self.rules)]

    def cells(self, rule: MeasuredRule) -> list[str]:
        points = [f"+{rule.points}"] if self.has_points else []
        return [
            str(rule.number),
            self.antecedent(rule),
            self.outcomes.in_full(rule.place),
            *points,
            *self.figures(rule),
        ]

    def notes(self) -> list[str]:
        """What a reader must be told below the rules. The last note says how they combine."""
        counts = [] if self._on_test_rows else count_notes(self._model)
        return [*self.outcomes.footnotes(self._on_test_rows), *counts, self.how_to_read]

    def antecedent(self, rule: MeasuredRule) -> str:
        """The conditions, or a word for a rule that has none."""
        unconditional = "always" if self.has_points or rule.number == 1 else "otherwise"
        return self.conditions.joined(rule.conditions) or unconditional

    def figures(self, rule: MeasuredRule) -> list[str]:
        """The measures that people are shown, in the order of `figure_names`."""
        figures = self.outcomes.rule_figures(rule.measures)
        return [amount(rule.coverage), *(figures[name] for name in self._columns)]
