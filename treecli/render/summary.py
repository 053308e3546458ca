"""What is said of a model as a whole, whatever its kind: its first line, and any advice at its end."""

from treecli.models.model import Model
from treecli.models.outcomes import Distributions
from treecli.render.outcomes import outcome_texts
from treecli.render.words import counted, name_text
from treecli.support.text import printable

MOST_TO_READ = 50  # This counts leaves or rules.


def summary(model: Model) -> str:
    """One line on the training data and how well the model fits it."""
    schema, training = model.schema, model.training
    texts = outcome_texts(model, training.prior)
    parts = [counted(training.rows, "row"), counted(len(schema.inputs), "attribute"), texts.target()]
    score = "" if training.score is None else f"; training {texts.score_name} {texts.score(training.score)}"
    return f"{printable(model.learner)} on {name_text(schema.relation)}: {', '.join(parts)}{score}"


def advice(model: Model) -> list[str]:
    """A line for a model that is of little use as it stands."""
    if model.learner == "zeror":  # It is the baseline.
        return []
    is_tree, size = model.hypothesis.family == "tree", model.hypothesis.size
    if size > MOST_TO_READ:
        return [f"This is too big to read; try {_smaller(model, is_tree)}."]
    if not _is_baseline(model):
        return []
    predicted = outcome_texts(model, model.training.prior).predictions[0]
    if model.schema.classes and not model.is_segments:
        weighting = "--balance" if model.mistake_costs is None else "--cost-sensitive"
        remedy = "try `train --learner segments` for rates"
        if model.class_factors is None:
            remedy += f", or {weighting}"
    else:
        remedy = "`evaluate --learner forest` shows whether there is anything to find"
    return [f"This is no better than always predicting {predicted}; {remedy}."]


def _smaller(model: Model, is_tree: bool) -> str:
    if model.is_segments:
        return "a smaller --max-leaves"
    if not model.schema.classes:
        return "--learner segments" if is_tree else "a larger -M, or --min-support to show fewer"
    if is_tree:
        return "--learner segments, or --max-leaves" if model.learner == "compact" else "--learner segments or compact"
    remedy = "--min-support to show fewer"
    return remedy if model.learner == "pruned" else f"--learner pruned, or {remedy}"


def _is_baseline(model: Model) -> bool:
    """Where rates are shown, leaves of one class can still rank the rows."""
    hypothesis, prior = model.rule_based, model.training.prior
    if isinstance(prior, Distributions) and prior.rates.max() == 1:
        return False  # Reading the table has said that it has a single class.
    if not hypothesis.tested():
        return True
    if not model.schema.classes or model.positive is not None or model.is_segments:
        return False
    return bool((model.decisions(hypothesis.outcomes) == model.decisions(prior)[0]).all())
