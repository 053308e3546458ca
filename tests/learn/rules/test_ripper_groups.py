"""With --group, RIPPER grows a rule on some groups and prunes it on others."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import random_table, table_of, train

from treecli.data.folds import held_out_groups
from treecli.learn.rules.ripper_class import ClassRules
from treecli.support.errors import DataError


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


@pytest.mark.parametrize("count", [3, 4, 10])
def test_a_class_of_one_group_still_gets_its_rule(count):
    rows = np.arange(200, dtype=np.int32)
    table = replace(table_of([rows], classes=rows >= 20), groups=rows * count // 200)
    assert train(table, "ripper").predict(table).predicted.tolist() == table.classes.tolist()


@pytest.mark.parametrize("count", [1, 2])
def test_fewer_groups_than_pruning_folds_are_refused(count):
    rows = np.arange(200, dtype=np.int32)
    table = replace(table_of([rows], classes=rows >= 20), groups=rows % count)
    with pytest.raises(DataError, match="too few rows or groups for -N 3"):
        train(table, "ripper")
    assert train(table, "ripper", no_pruning=True).predict(table).predicted.tolist() == table.classes.tolist()


@pytest.mark.parametrize(("groups", "held_out"), [([7, 7], []), ([7, 4, 7], [4]), ([7, 4, 5, 6], [5])])
def test_the_few_groups_that_earlier_rules_leave_still_give_rows_to_prune_on(groups, held_out):
    groups = np.array(groups)
    assert groups[held_out_groups(groups, np.ones(len(groups), bool), 3)].tolist() == held_out
