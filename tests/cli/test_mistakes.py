import shlex
import shutil

import pytest
from helpers import ROOT

from treecli.learn.catalog import EXPLAINED, LEARNERS
from treecli.learn.weka_names import NEAREST, SAME


@pytest.fixture(autouse=True)
def files(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "w.arff", "test.arff":
        shutil.copy(ROOT / "datasets" / "weather.arff", name)
    cli("train", "w.arff", "-o", "m.json")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("trian w.arff", "train w.arff"),
        ("Evaluate w.arff", "evaluate w.arff"),
        ("fit w.arff", "train w.arff"),
        ("w.arff", "train w.arff"),
        ("m.json", "show m.json"),
        ("version", "--version"),
        ("help trian", "help train"),
        ("help JRip", "rules --learner JRip --help"),
        ("-t w.arff -no-cv", "train -t w.arff"),
        ("predict -l m.json -T w.arff", "predict m.json w.arff"),
        ("-q train w.arff", "train -q w.arff"),
        ("J48 -t w.arff", "train -t w.arff --learner J48"),
        ("weka.classifiers.trees.J48 -t w.arff -x 5", "evaluate -t w.arff -x 5 --learner weka.classifiers.trees.J48"),
        ("JRip -t w.arff -no-cv", "rules -t w.arff --learner JRip"),
        ("trees.RandomForest -t w.arff -I 5", "train -t w.arff -I 5 --learner forest"),
        ("AdaBoostM1 -t w.arff -W trees.J48 -- -M 3", "train -t w.arff --tree j48 -M 3 --learner AdaBoostM1"),
        ("weka.filters.supervised.attribute.Discretize -i w.arff", "discretize -i w.arff"),
        ("train w.arff -no-cv", "train w.arff"),
        ("evaluate w.arff -no-cv", "train w.arff"),
        ("evaluate w.arff -no-cv -T test.arff", "evaluate w.arff -T test.arff"),
        ("train w.arff -g", "train w.arff --format dot"),
        ("train w.arff -do-not-check-capabilities", "train w.arff"),
        ("train w.arff -output new.json", "train w.arff --output new.json"),
        ("train w.arff -x 10", "evaluate w.arff -x 10"),
        ("rules w.arff --learner part --folds 5", "evaluate w.arff --learner part --folds 5"),
        ("train w.arff -T test.arff", "evaluate w.arff -T test.arff"),
        ("train w.arff --node 1", "explain w.arff --node 1"),
        ("train w.arff -I 5", "train w.arff -I 5 --learner forest"),
        ("train w.arff -m 5", "train w.arff -M 5"),
        ("evaluate w.arff -m 5", "evaluate w.arff -M 5"),
        ("train w.arff -c 0.1", "train w.arff -C 0.1"),
        ("train w.arff -C play", "train w.arff -c play"),
        ("train w.arff -u", "train w.arff -U"),
        ("train w.arff --min_leaf 3", "train w.arff --min-leaf 3"),
        ("train w.arff --target play", "train w.arff --class play"),
        ("train m.json", "show m.json"),
        ("inspect m.json", "show m.json"),
        ("train m.json w.arff", "predict m.json w.arff"),
        ("evaluate m.json w.arff", "evaluate --model m.json w.arff"),
        ("predict w.arff m.json", "predict m.json w.arff"),
        ("show w.arff", "train w.arff"),
        ("rules w.arff --learner j48", "train w.arff --learner j48"),
        ("train w.arff --learner part", "rules w.arff --learner part"),
        ("train w.arff --learner forrest", "train w.arff --learner forest"),
        ("train cart w.arff", "train --learner cart w.arff"),
        ("train w.arff test.arff", "evaluate w.arff -T test.arff"),
        ("rules w.arff test.arff", "rules w.arff -T test.arff"),
    ],
)
def test_a_mistake_gets_a_command_that_works(cli, tmp_path, typed, meant):
    run = cli(*shlex.split(typed))
    assert (run.status > 0, run.out) == (True, "")
    assert run.err.endswith(f"\nTry: treecli {meant}\n")
    assert len(list(tmp_path.iterdir())) == 3
    assert cli(*shlex.split(meant)).status == 0


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("rules w.arff --learner j48", "`treecli rules --tree j48`"),
        ("evaluate w.arff test.arff -x 2", "`treecli evaluate w.arff -T test.arff`"),
        ("predict w.arff test.arff", "treecli train w.arff -o - | treecli predict - test.arff"),
        ("train w.arff -x 5 -o new.json", "`treecli evaluate`, which has no -o"),
        ("train w.arff --learner cart -I 5", "--learner forest, bagging or adaboost"),
        ("train w.arff -distribution", "--probabilities"),
        ("train w.arff --learner NaiveBayes", "bayes.NaiveBayes is not offered"),
        ("train w.arff --learner AdaBoostM1", "not DecisionStump"),
        ("explain w.arff --learner part", ", ".join(EXPLAINED)),
        ("xyzzy", "the commands are train, predict"),
        ("inspect iris.arff", "Try: treecli sample iris > iris.arff && treecli inspect iris.arff\n"),
        ("evaluate vote.arff -T labor.arff", "> labor.arff && treecli sample vote > vote.arff && treecli evaluate"),
        ("train absent.arff -UA -M5", "absent.arff"),
    ],
)
def test_what_is_said(cli, typed, said):
    assert said in cli(*shlex.split(typed)).err


def test_a_sample_is_never_offered_in_place_of_a_file(cli, tmp_path):
    (tmp_path / "iris.arff").write_text("@relation unfinished")
    run = cli("train", "iris.arff")
    assert (run.status, "treecli sample" in run.err) == (1, False)


def test_a_model_in_a_pipe_is_not_read_as_data(cli, tmp_path):
    assert "a saved model, not data" in cli("inspect", "-", stdin=(tmp_path / "m.json").read_bytes()).err


@pytest.mark.parametrize(("name", "learner"), SAME.items())
def test_wekas_class_names_are_learners(cli, name, learner):
    words = ["evaluate", "w.arff", "-x", 2, "-c", "play" if "nominal" in LEARNERS[learner].targets else "humidity"]
    expected = cli(*words, "--learner", learner)
    assert expected.status == 0
    for spelling in f"weka.classifiers.{name}", name, name.split(".")[1]:
        assert cli(*words, "--learner", spelling).out == expected.out


@pytest.mark.parametrize("name", NEAREST)
def test_other_class_names_get_the_nearest_learner(cli, name):
    run = cli("evaluate", "w.arff", "-x", 2, "--learner", name)
    assert (run.status, "the nearest is" in run.err) == (2, True)
    assert cli(*shlex.split(run.err.split("Try: treecli ")[1])).status == 0


def test_a_guess_never_hides_the_real_error(cli):
    run = cli("train", "-", "--header", "-c", "0.5", "--ignore", "zz", stdin=b"x,0.5\n1,a\n2,b\n")
    error, hint, _ = run.err.splitlines()
    assert (error.startswith("Error:"), "zz" in error, hint.startswith("Hint: -c takes")) == (True, True, True)


def test_a_guess_that_only_repeats_the_error_is_left_out(cli):
    assert cli("train", "m.json").err == "Error: m.json: this is a saved model, not data\nTry: treecli show m.json\n"
