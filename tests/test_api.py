import arff
import pandas as pd
import pytest

import treecli


@pytest.fixture
def weather():
    loaded = arff.loads(treecli.sample("weather").read_text())
    return pd.DataFrame(loaded["data"], columns=[name for name, _ in loaded["attributes"]], index=range(100, 114))


def test_a_path_gives_what_the_command_gives(cli):
    path = treecli.sample("labor")
    assert f"{treecli.train(path, min_leaf=1, unpruned=True)}\n" == cli("train", path, "-M", 1, "-U").out
    assert (
        f"{treecli.cross_validate(path, 'cart', folds=3)}\n" == cli("evaluate", path, "--learner", "cart", "-x", 3).out
    )


def test_a_data_frame_trains_and_is_scored_in_place(weather):
    model = treecli.train(weather[weather.columns[::-1]], target="play", ignore="temperature")
    assert "humidity <= 75: yes (2)" in str(model)
    scored = model.predict(weather.drop(columns="play"), probabilities=True, why=True)
    assert scored["predicted"].astype(str).to_dict() == weather["play"].to_dict()
    assert scored.loc[100, ["p_no", "why"]].tolist() == [1, "rule 2: outlook = sunny AND humidity > 75"]
    assert model.predict(weather[:0]).empty


def test_saving_loading_and_evaluating(weather, tmp_path):
    treecli.train(treecli.sample("weather")).save(tmp_path / "model.json")
    assert treecli.load(tmp_path / "model.json").evaluate(weather).accuracy == 1
    assert treecli.cross_validate(treecli.sample("weather")).correct == 9


@pytest.mark.parametrize("options", [{"min_leaves": 2}, {"min_leaf": "2"}, {"criterion": "luck"}, {"learner": "oak"}])
def test_bad_options_are_named(options):
    with pytest.raises(treecli.OptionError, match=next(iter(options))):
        treecli.train(treecli.sample("weather"), **options)


def test_none_is_the_default_and_one_name_will_do_for_a_list(weather):
    model = treecli.train(weather, target=None, weight=None, ignore=None)
    assert 'AS "day",' in model.export("sql", keep="day")
