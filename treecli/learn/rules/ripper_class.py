"""RIPPER's work on one class: build a list of rules, then revise it."""

import numpy as np

from treecli.data.target import dealt
from treecli.kernels.arrays import Bytes, Ints, NDArray
from treecli.kernels.constants import EPSILON
from treecli.kernels.rules.covering import RuleCoverage, TestSearch
from treecli.kernels.table.shuffle import JavaRandom
from treecli.learn.options import Settings
from treecli.learn.rules.description import Credit, Description, Totals
from treecli.support.threads import in_parts, thread_count, threads_for

Tests = tuple[tuple[int, int, int], ...]  # `kernels.rules.covering` describes these.
SURPLUS_BITS = 64  # The description length may exceed the shortest so far by this much.


class ClassRules:
    def __init__(
        self, coverage: RuleCoverage, rows: Ints, turns: NDArray[np.int16], random: JavaRandom, settings: Settings
    ) -> None:
        """`rows` are those that no earlier class's rule covers. `turns` gives each row its class's turn."""
        self.coverage, self.rows, self.turns, self.random, self.settings = coverage, rows, turns, random, settings
        self.total, self.positive = coverage.prefix_weights(rows, ())[0]
        self.rules: list[Tests] = []
        self._searches = [TestSearch(coverage) for _ in range(thread_count())]
        self._covered: dict[Tests, Ints] = {}

    def learn(self, possible_tests: float, expected_share: float) -> Ints:
        """Fill in `rules`, and return the rows that are left, in the order in which the next class takes them."""
        empty = Totals(0, self.total, 0, self.positive)
        self.description = Description(possible_tests, expected_share, empty, not self.settings["no_error_check"])
        order = self._build()
        if not self.settings["no_pruning"]:
            for _ in range(self.settings["optimizations"]):
                self._revise()
        return self._left(order if self.rules and not self.settings["optimizations"] else self.rows, self.rules)

    def _build(self) -> Ints:
        """Return the order of the first split into growing and pruning rows, from which all later ones start."""
        self._length = self._shortest = self.description.of_errors(self.description.empty)
        order = rows = self.rows if self.settings["no_pruning"] else self._deal(self.rows)
        while self._add_rule(rows) and self._has_positives(self.rules):
            rows = self._left(order, self.rules)
            rows = rows if self.settings["no_pruning"] else self._deal(rows)
        return order

    def _add_rule(self, rows: Ints) -> bool:
        if self.settings["no_pruning"]:
            rule = self._grown(rows, ())
        else:
            growing, pruning = self._parted(rows)
            rule = self._pruned(self._grown(growing, ()), pruning, by_accuracy=False)
        self._length += self._relative_length([*self.rules, rule], len(self.rules))
        self._shortest = min(self._shortest, self._length)
        credit = self._credits([*self.rules, rule])[-1]
        too_wrong = self.description.check_errors and credit.error_rate >= 0.5
        if self._length > self._shortest + SURPLUS_BITS or credit.positive <= EPSILON or too_wrong:
            return False
        self.rules.append(rule)
        return True

    def _revise(self) -> None:
        self._length = self._shortest = self.description.of_errors(self.description.empty)
        position, rows = 0, self.rows
        while True:
            rows = self._deal(rows)
            if position == len(self.rules):
                if not self._add_rule(rows):
                    break
            elif self._credits(self.rules[: position + 1])[-1].total > 0:
                self.rules[position] = self._best_variant(position, rows)
            else:
                position += 1
                continue
            position += 1
            if not self._has_positives(self.rules[:position]):
                del self.rules[position : position + 1]
                break
            rows = self._left(self.rows, self.rules[:position])
        credits = self._credits(self.rules)
        totals = self.description.totals(credits)
        for position in reversed(range(len(credits))):
            if self.description.saving(totals, credits[position], self.description.of_errors(totals)) is not None:
                totals = totals.moved(credits[position], -1)
                del self.rules[position]
        self._covered = {rule: self._covered[rule] for rule in self.rules}

    def _best_variant(self, position: int, rows: Ints) -> Tests:
        before, old, after = self.rules[:position], self.rules[position], self.rules[position + 1 :]
        growing, pruning = self._parted(rows)
        pruning = self._left(pruning, after)
        revision, replacement = (self._pruned(self._grown(growing, seed), pruning, True) for seed in (old, ()))
        variants = dict.fromkeys((old, revision, replacement))
        lengths = {rule: self._relative_length([*before, rule, *after], position) for rule in variants}
        if lengths[old] <= lengths[revision] and lengths[old] <= lengths[replacement]:
            return old
        return revision if lengths[revision] <= lengths[replacement] else replacement

    def _grown(self, rows: Ints, seed: Tests) -> Tests:
        """Add the test with the most information gain, again and again."""
        coverage, rule = self.coverage, list(seed)
        # Rows are fetched far faster in order, but with fractions the order of a sum decides ties.
        coverage.prefix_weights(np.sort(rows) if coverage.whole_weights else rows, seed)
        used = (np.asarray(coverage.sizes) == 0).astype(np.uint8)
        for attribute, _, _ in seed:
            used[attribute] = coverage.nominal[attribute]

        def search(part: int, parts: int) -> tuple[float, tuple[int, int, int], float]:
            return self._searches[part].best(used, part, parts)

        while coverage.count and 1 - (coverage.positive + 1) / (coverage.total + 1) > EPSILON:
            found = in_parts(search, threads_for(4 * coverage.count * len(used)))
            gain, test, positive = min(found, key=lambda best: (-best[0], best[1][0]))
            if gain <= 0 or self.settings["min_weight"] - positive > EPSILON:
                break
            used[test[0]], before = coverage.nominal[test[0]], coverage.count
            coverage.narrow(*test)
            if coverage.count == before and not used[test[0]]:
                break  # Its gain was a rounding error, and would be found again for ever.
            rule.append((int(test[0]), int(test[1]), int(test[2])))  # Uncompiled kernels give numpy's integers.
        return tuple(rule)

    def _pruned(self, rule: Tests, rows: Ints, by_accuracy: bool) -> Tests:
        (total, positive), *prefixes = self.coverage.prefix_weights(rows, rule)
        if total <= EPSILON:
            return rule
        scores = [(positive + 1) / (total + 2)]
        for covered, hits in prefixes:
            rejected = (total - positive) - (covered - hits)
            scores.append((hits + rejected) / total if by_accuracy else (hits + 1) / (covered + 2))
        return rule[: scores.index(max(scores))]

    def _relative_length(self, rules: list[Tests], position: int) -> float:
        without = self.description.at_best(self._credits(rules[:position] + rules[position + 1 :]), position)
        with_it = self.description.at_best(self._credits(rules), position + 1)
        return with_it + self.description.of_rule(len(rules[position])) - without

    def _credits(self, rules: list[Tests], taken: Bytes | None = None) -> list[Credit]:
        taken = np.zeros(len(self.turns), np.uint8) if taken is None else taken
        for rule in rules:
            if rule not in self._covered:
                self._covered[rule] = self.coverage.covered_by(self.rows, rule)
        return [Credit(len(rule), *self.coverage.claim(self._covered[rule], taken)) for rule in rules]

    def _has_positives(self, rules: list[Tests]) -> bool:
        return self.description.totals(self._credits(rules)).false_negative > EPSILON

    def _left(self, rows: Ints, rules: list[Tests]) -> Ints:
        taken = np.zeros(len(self.turns), np.uint8)
        self._credits(rules, taken)
        return rows.compress(taken.take(rows) == 0)

    def _deal(self, rows: Ints) -> Ints:
        turns = self.turns.take(rows)
        grouped = rows.take(np.argsort(turns, kind="stable"))
        start = 0
        for size in np.bincount(turns).tolist():
            self.random.shuffle(grouped[start : start + size])
            start += size
        return dealt(grouped, self.settings["pruning_folds"])

    def _parted(self, rows: Ints) -> tuple[Ints, Ints]:
        size = len(rows) * (self.settings["pruning_folds"] - 1) // self.settings["pruning_folds"]
        return rows[:size], rows[size:]
