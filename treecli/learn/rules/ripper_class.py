"""RIPPER's work on one class: build a list of rules, then revise it."""

import numpy as np

from treecli.data.folds import held_out_groups
from treecli.data.target import dealt
from treecli.kernels.arrays import Ints, NDArray
from treecli.kernels.constants import EPSILON
from treecli.kernels.rules.covering import RuleCoverage
from treecli.kernels.rules.foil_gain import TestSearch
from treecli.kernels.table.shuffle import JavaRandom
from treecli.learn.options import Settings
from treecli.learn.rules.crediting import CreditedRules, Tests
from treecli.learn.rules.description import Credit, Description, Totals
from treecli.support.threads import in_parts, thread_count, threads_for

SURPLUS_BITS = 64  # The description length may exceed the shortest so far by this much.
CELL_COST = 4  # This search counts as so much dearer than a tree's for each cell, and so takes to threads sooner.


class ClassRules:
    def __init__(
        self,
        coverage: RuleCoverage,
        rows: Ints,
        class_ranks: NDArray[np.int16],
        class_rank: int,
        groups: Ints | None,
        random: JavaRandom,
        settings: Settings,
    ) -> None:
        """`rows` are those that no earlier class's rule covers. Classes are learned in the order of their ranks."""
        self.class_rank, self.groups = class_rank, groups
        self.coverage, self.rows, self.class_ranks, self.random, self.settings = (
            coverage,
            rows,
            class_ranks,
            random,
            settings,
        )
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
        return self._credited(self.rules).left(
            order if self.rules and not self.settings["optimizations"] else self.rows
        )

    def _build(self) -> Ints:
        """Return the order of the first split into growing and pruning rows, from which all later ones start."""
        self._length = self._shortest = self.description.of_errors(self.description.empty)
        order = rows = self.rows if self.settings["no_pruning"] else self._deal(self.rows)
        before = self._credited([])
        while self._add_rule(before, rows):
            before.extend(self.rules[-1:])
            if not self._has_positives(before):
                break
            rows = before.left(order)
            rows = rows if self.settings["no_pruning"] else self._deal(rows)
        return order

    def _add_rule(self, before: CreditedRules, rows: Ints) -> bool:
        """`before` has all the rules so far."""
        if self.settings["no_pruning"]:
            rule = self._grown(self._for_sums(rows), ())
        else:
            growing, pruning = self._parted(rows)
            rule = self._pruned(self._grown(growing, ()), pruning, by_accuracy=False)
        position, credits = len(self.rules), before.followed_by([rule]).credits
        self._length += self._length_with(credits, position) - self.description.at_best(before.credits, position)
        self._shortest = min(self._shortest, self._length)
        too_wrong = self.description.check_errors and credits[-1].error_rate >= 0.5
        if self._length > self._shortest + SURPLUS_BITS or credits[-1].positive <= EPSILON or too_wrong:
            return False
        self.rules.append(rule)
        return True

    def _revise(self) -> None:
        self._length = self._shortest = self.description.of_errors(self.description.empty)
        before, rows = self._credited([]), self.rows
        while True:
            position, rows = len(before.credits), self._deal(rows)
            if position == len(self.rules):
                if not self._add_rule(before, rows):
                    break
            elif before.followed_by([self.rules[position]]).credits[-1].total > 0:
                self.rules[position] = self._best_variant(before, rows)
            else:
                before.extend([self.rules[position]])
                continue
            before.extend([self.rules[position]])
            if not self._has_positives(before):
                del self.rules[position + 1 : position + 2]
                break
            rows = before.left(self.rows)
        credits = self._credited(self.rules).credits
        totals = self.description.totals(credits)
        for position in reversed(range(len(credits))):
            if self.description.saving(totals, credits[position], self.description.of_errors(totals)) is not None:
                totals = totals.moved(credits[position], -1)
                del self.rules[position]
        self._covered = {rule: self._covered[rule] for rule in self.rules}

    def _best_variant(self, before: CreditedRules, rows: Ints) -> Tests:
        """Choose among the rule that comes next, its revision and its replacement."""
        position = len(before.credits)
        old, *after = self.rules[position:]
        others = before.followed_by(after)
        growing, pruning = self._parted(rows)
        pruning = others.left(pruning)
        revision, replacement = (self._pruned(self._grown(growing, seed), pruning, True) for seed in (old, ()))
        without = self.description.at_best(others.credits, position)
        lengths = {
            rule: self._length_with(before.followed_by([rule, *after]).credits, position) - without
            for rule in dict.fromkeys((old, revision, replacement))
        }
        if lengths[old] <= lengths[revision] and lengths[old] <= lengths[replacement]:
            return old
        return revision if lengths[revision] <= lengths[replacement] else replacement

    def _grown(self, rows: Ints, seed: Tests) -> Tests:
        """Add the test with the most information gain, again and again."""
        coverage, rule = self.coverage, list(seed)
        coverage.prefix_weights(rows, seed)
        used = (np.asarray(coverage.sizes) == 0).astype(np.uint8)
        for attribute, _, _ in seed:
            used[attribute] = coverage.nominal[attribute]

        def search(part: int, parts: int) -> tuple[float, tuple[int, int, int], float]:
            return self._searches[part].best(used, part, parts)

        while coverage.count and 1 - (coverage.positive + 1) / (coverage.total + 1) > EPSILON:
            found = in_parts(search, threads_for(CELL_COST * coverage.count * len(used)))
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

    def _length_with(self, credits: list[Credit], position: int) -> float:
        """The description length of a list that is sure to keep the rule at a position."""
        return self.description.at_best(credits, position + 1) + self.description.of_rule(credits[position].tests)

    def _credited(self, rules: list[Tests]) -> CreditedRules:
        return CreditedRules(self.coverage, self._covered_by, len(self.class_ranks)).followed_by(rules)

    def _covered_by(self, rule: Tests) -> Ints:
        if rule not in self._covered:
            self._covered[rule] = self.coverage.covered_by(self.rows, rule)
        return self._covered[rule]

    def _has_positives(self, credited: CreditedRules) -> bool:
        return self.description.totals(credited.credits).false_negative > EPSILON

    def _deal(self, rows: Ints) -> Ints:
        class_ranks = self.class_ranks.take(rows)
        grouped = rows.take(np.argsort(class_ranks, kind="stable"))
        start = 0
        for size in np.bincount(class_ranks).tolist():
            self.random.shuffle(grouped[start : start + size])
            start += size
        return dealt(grouped, self.settings["pruning_folds"])

    def _parted(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the rows to grow on and to prune on. A group on both sides would confirm its own quirks."""
        folds = self.settings["pruning_folds"]
        if self.groups is not None:
            prunes = held_out_groups(self.groups[rows], self.class_ranks[rows] == self.class_rank, folds)
            return self._for_sums(rows[~prunes]), self._for_sums(rows[prunes])
        size = len(rows) * (folds - 1) // folds
        return self._for_sums(rows[:size]), self._for_sums(rows[size:])

    def _for_sums(self, rows: Ints) -> Ints:
        """Rows are fetched far faster in order, but with fractions the order of a sum decides ties."""
        return np.sort(rows) if self.coverage.whole_weights else rows
