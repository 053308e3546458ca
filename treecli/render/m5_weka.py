"""Model trees and their rules in the layouts of Weka's M5P and M5Rules, which name indicators like `motor=C,B,A`."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from treecli.data.parsing.java import fixed
from treecli.models.conditions import Condition
from treecli.models.linear import LinearModels
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.render.outcomes.linear import typical_size
from treecli.render.rules.listing import RuleListing
from treecli.render.view import View
from treecli.render.words import name_text, weka_value_text

LARGEST_SHIFT = 0.01  # Rounding a printed number may move a typical prediction by this share of the target's deviation.


def suits(model: Model) -> bool:
    return isinstance(model.rule_based.outcomes, LinearModels)


def lines(model: Model, view: View) -> Iterator[str]:
    layout = _Layout(model)
    return layout.tree(model.hypothesis) if isinstance(model.hypothesis, Tree) else layout.rules(view)


class _Layout:
    def __init__(self, model: Model) -> None:
        assert isinstance(model.rule_based.outcomes, LinearModels)
        self.model, self.models, self.schema = model, model.rule_based.outcomes, model.binned_schema("weka")
        self.deviation = float(np.sqrt(model.training.prior.impurity[0]))
        pruned = "unpruned" if model.settings.get("no_pruning") else "pruned"
        self.title = f"M5 {pruned} {'regression' if model.settings.get('constant_leaves') else 'model'}"
        self.smoothed = not model.settings.get("no_smoothing")
        self.names = {term: self._name(term.attribute, term.first) for term in self.models.terms}

    def tree(self, tree: Tree) -> Iterator[str]:
        yield f"{self.title} tree:"
        if self.smoothed:
            yield "(using smoothed linear models)"
        leaves = []
        for node in tree.preorder.tolist():
            text = ""
            if node:
                is_left = node == tree.first_child[tree.parent[node]]
                name, threshold = self._test(tree.condition_into(node), is_left)
                text = f"{'|   ' * (tree.depth.item(node) - 1)}{name} {'<=' if is_left else '> '} {threshold} : "
            if not tree.child_count[node]:
                leaves.append(node)
                text += f"LM{len(leaves)} ({self._evidence(node, self.deviation)})"
            yield text
        for number, leaf in enumerate(leaves, 1):
            yield from ("", f"LM num: {number}", *self._model(leaf))
        yield from ("", f"Number of Rules : {len(leaves)}")

    def rules(self, view: View) -> Iterator[str]:
        yield from (
            (f"{self.title} rules ", "(using smoothed linear models) :") if self.smoothed else [f"{self.title} rules :"]
        )
        yield from (f"Number of Rules : {len(self.models)}", "")
        deviations = self._remaining_deviations()
        for rule in RuleListing(self.model, view).rules:
            yield f"Rule: {rule.number}"
            if conditions := self.model.rule_based.learned_conditions(rule.place):
                yield from ("IF", *map(self._rule_test, conditions), "THEN")
            *terms, intercept = self._model(rule.place)
            yield from ("", *terms, f"{intercept} [{self._evidence(rule.place, deviations[rule.place])}]", "")

    def _remaining_deviations(self) -> list[float]:
        """For each rule, the deviation of the training rows that the rules before it have left."""
        weight, distance = self.models.weight[::-1], self.models.mean[::-1] - self.models.mean[-1]
        parts = weight, weight * distance, weight * (distance**2 + self.models.impurity[::-1])
        total, sums, squares = map(np.cumsum, parts)
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.sqrt((squares / total - (sums / total) ** 2).clip(0))[::-1].tolist()

    def _evidence(self, place: int, deviation: float) -> str:
        rows = fixed(self.models.weight.item(place), 2)
        return f"{rows}/{fixed(100 * self.models.error.item(place) / deviation, 3)}%" if deviation > 0 else rows

    def _rule_test(self, condition: Condition) -> str:
        is_left = self._order(condition.attribute)[0] in condition.values if condition.values else bool(condition.high)
        name, threshold = self._test(condition, is_left)
        return f"\t{name} {'<=' if is_left else '>'} {threshold}"

    def _test(self, condition: Condition, is_left: bool) -> tuple[str, str]:
        """The column that a condition tests, and its threshold."""
        attribute = self.schema.attributes[condition.attribute]
        if bound := condition.high or condition.low:
            return name_text(attribute.name), weka_value_text(attribute, bound.shown)
        listed = len(condition.values or ())
        first = listed if is_left != condition.negated else len(attribute.values) - listed
        return self._name(condition.attribute, first), "0.5"

    def _order(self, position: int) -> tuple[int, ...]:
        return self.models.orders.get(position) or tuple(range(len(self.schema.attributes[position].values)))

    def _name(self, position: int, first: int) -> str:
        attribute = self.schema.attributes[position]
        values = ",".join(name_text(attribute.values[code]) for code in self._order(position)[first:])
        return name_text(attribute.name) + (f"={values}" if first else "")

    def _model(self, place: int) -> Iterator[str]:
        yield f"{name_text(self.schema.class_attribute.name)} = "
        for position, (coefficient, term) in enumerate(self.models.terms_at(place)):
            sign = ("- " if coefficient < 0 else "+ ") if position else ("-" if coefficient < 0 else "")
            yield f"\t{sign}{self._number(abs(coefficient), typical_size(term))} * {self.names[term]} "
        intercept = self.models.intercept.item(place)
        yield f"\t{'-' if intercept < 0 else '+'} {self._number(abs(intercept))}"

    def _number(self, value: float, multiplier: float | None = None) -> str:
        """Weka's four decimals, or as many more as it takes to keep the model. A coefficient is never shown as 0."""
        allowed = LARGEST_SHIFT * (self.deviation or 1e-4 * value)
        if multiplier is not None:
            allowed = min(allowed / multiplier if multiplier else value, 0.99 * value)
        texts = (fixed(value, decimals) for decimals in count(4))
        return next(text for text in texts if abs(float(text) - value) <= allowed)
