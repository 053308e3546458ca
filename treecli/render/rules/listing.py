"""What every view of rules shares: which rules are listed, and how they are to be read."""

from treecli.analysis.rule_measures import MeasuredRule, measured_rules, selected
from treecli.models.hypothesis import Combination
from treecli.models.model import Model
from treecli.render.view import View

HOW_TO_READ = {
    Combination.TREE: "Each row matches one rule. Where a tested value is missing, the rules below that test blend by "
    "their coverage; a label that no rule names gets the class frequencies of the rules around it.",
    Combination.FIRST: "The first rule that matches decides. A missing value fails its condition.",
    Combination.PARTIAL: "The first rule that matches decides. A missing value passes in part, and later rules get the "
    "rest.",
    Combination.ALL: "Each rule that matches gives its points to its class. The most points win, and of tied classes "
    "the first in the data. A missing value fails its condition.",
}


def shown_rules(model: Model, view: View) -> list[MeasuredRule]:
    rules = measured_rules(model, view.test)
    return selected(rules, model.schema.classes, view.only_class, view.min_support, view.min_confidence, view.sort)
