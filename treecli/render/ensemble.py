"""An ensemble as text. Its trees are too many to read, so this is a summary, and `--member` shows one of them."""

from collections.abc import Iterator
from dataclasses import replace

from treecli.models.ensemble import Ensemble
from treecli.models.model import Model
from treecli.render import importance
from treecli.render.outcomes import outcome_texts
from treecli.render.summary import summary
from treecli.render.tree import weka as tree_weka
from treecli.render.view import View
from treecli.render.words import amount, counted
from treecli.support.errors import OptionError

# About a third of the trees judge a row. From this many on, that third predicts nearly as well as all of them.
ENOUGH_TREES = 50


def member_model(model: Model, number: int) -> Model:
    """One member, counted from 1, as a model of its own."""
    members = _ensemble(model).members
    if not 1 <= number <= len(members):
        raise OptionError(f"--member must be from 1 to {len(members)}, not {number}")
    return replace(
        model.as_learned(),
        learner=f"tree {number} of {model.learner}",
        hypothesis=members[number - 1],
        training=replace(model.training, score=None, resampled=True),
    )


def lines(model: Model, view: View) -> Iterator[str]:
    screen = view.screen
    yield from screen.wrapped(summary(model))
    yield ""
    yield from screen.paragraphs(facts(model))
    yield ""
    yield from importance.chart(model, screen) if view.importance else importance.line(model, screen)
    yield from screen.wrapped("Use --member N to see one of the trees.")


def facts(model: Model) -> Iterator[str]:
    ensemble = _ensemble(model)
    yield _size(model, ensemble)
    if ensemble.votes is not None:
        yield f"Votes: {', '.join(f'{vote:.2f}' for vote in ensemble.votes.tolist())}"
    asked = model.settings.get("trees")  # A file may hold anything here.
    if model.learner == "adaboost" and isinstance(asked, int) and len(ensemble.members) < asked:
        yield "Boosting stopped early, at a tree that was wrong on no rows or on half of them."
    if ensemble.out_of_bag_withheld:
        yield "No out-of-bag score, as the cuts saw every row's class; `treecli evaluate` gives a fair one."
    elif ensemble.out_of_bag:
        yield _out_of_bag(model, ensemble)
        if len(ensemble.members) < ENOUGH_TREES:
            yield f"That is likely too poor a score, as each row is judged by only {_judges(model)} of these few trees."


def as_weka(model: Model, view: View) -> Iterator[str]:
    """The layout of Weka's AdaBoostM1, or of its Bagging with -print."""
    ensemble = _ensemble(model)
    if model.learner == "forest":
        raise OptionError("a forest has no --format weka, but each of its trees has: add --member N")
    if model.learner != "adaboost":
        yield from (f"Bagging with {len(ensemble.members)} iterations", "", "All the base classifiers: ", "")
    elif ensemble.votes is None:
        yield "AdaBoostM1: No boosting possible, one classifier used!"
    else:
        yield from ("AdaBoostM1: Base classifiers and their weights: ", "")
    for number, member in enumerate(ensemble.members):
        yield from tree_weka.lines(replace(model, learner=str(model.settings.get("tree")), hypothesis=member), view)
        yield from ("", "")
        if ensemble.votes is not None:
            yield from (f"Weight: {float(amount(ensemble.votes.item(number)))}", "")
    if ensemble.votes is not None:
        yield f"Number of performed Iterations: {len(ensemble.members)}"


def _ensemble(model: Model) -> Ensemble:
    assert isinstance(model.hypothesis, Ensemble)
    return model.hypothesis


def _size(model: Model, ensemble: Ensemble) -> str:
    sizes = [member.size for member in ensemble.members]
    spread = f", from {min(sizes):,} to {max(sizes):,} in each" if min(sizes) < max(sizes) else ""
    return f"{counted(len(sizes), 'tree')} with {counted(sum(sizes), 'leaf', 'leaves')}{spread}"


def _out_of_bag(model: Model, ensemble: Ensemble) -> str:
    assert ensemble.out_of_bag
    rows, score = ensemble.out_of_bag
    texts = outcome_texts(model, model.training.prior)
    notes = "" if ensemble.factors is None else ", with the classes weighted as in training"
    if model.schema.classes and not model.as_learned().predicts_likeliest:
        notes += ", if the likeliest class were predicted"
    return f"Out-of-bag {texts.score_name} {texts.score(score)}, on {counted(rows, 'row')}{notes}"


def _judges(model: Model) -> str:
    """Smaller bags leave a row out more often."""
    return "about a third" if model.settings.get("bag_size", 100) == 100 else "some"
