"""With --group, RIPPER grows a rule on some groups and prunes it on others."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import random_table, table_of, train

from treecli.learn.rules.ripper_class import ClassRules


@pytest.mark.parametrize("options", [{}, {"pruning_folds": 2}, {"discretize": "width"}, {"balance": True}])
def test_no_group_is_on_both_sides_of_a_split(monkeypatch, options):
    table = random_table(3, rows=300, classes=3, missing=0.05)
    groups = np.random.default_rng(0).integers(60, size=300).astype(np.int32)
    parted, splits = ClassRules._parted, []

    def recorded(self, rows):
        splits.append(parted(self, rows))
        assert sorted(np.concatenate(splits[-1])) == sorted(rows)
        return splits[-1]

    monkeypatch.setattr(ClassRules, "_parted", recorded)
    train(replace(table, groups=groups), "ripper", **options)
    labelled = groups[table.classes >= 0]
    sides = [(set(labelled[growing]), set(labelled[pruning])) for growing, pruning in splits]
    assert sides and not any(growing & pruning for growing, pruning in sides)
    growing, pruning = map(len, sides[0])
    assert pruning == (growing + pruning) // options.get("pruning_folds", 3)


@pytest.mark.parametrize("count", [1, 2, 3, 10])
def test_a_class_of_one_group_still_gets_its_rule(count):
    rows = np.arange(200, dtype=np.int32)
    table = replace(table_of([rows], classes=rows >= 20), groups=rows * count // 200)
    assert train(table, "ripper").predict(table).predicted.tolist() == table.classes.tolist()
