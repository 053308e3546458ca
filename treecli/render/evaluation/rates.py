"""The parts of an evaluation that are about the positive class, and about drift."""

from collections.abc import Callable
from functools import partial

from treecli.evaluate.metrics import ClassEvaluation, Evaluation
from treecli.render.grid import Section
from treecli.render.words import amount, figure, name_text, share_text
lazy from treecli.evaluate.drift import segments

_share = partial(share_text, decimals=1)


def positive_name(evaluation: ClassEvaluation) -> str:
    assert evaluation.positive is not None
    target = evaluation.table.schema.class_attribute
    return f"{name_text(target.name)} = {name_text(target.values[evaluation.positive])}"


def headline(evaluation: ClassEvaluation) -> Section:
    """The baseline gives every row the rate of its training rows, and so cannot rank."""
    ranking, prior = evaluation.ranking, evaluation.prior_ranking
    rows = [
        ["", "Model", "Baseline"],
        ["ROC area", figure(ranking.curve.roc_area, 4), figure(0.5, 4)],
        ["Average precision", figure(ranking.curve.prc_area, 4), figure(ranking.rate, 4)],
        ["Log loss", figure(ranking.log_loss, 4), figure(prior.log_loss, 4)],
        ["Brier score", figure(ranking.brier, 4), figure(prior.brier, 4)],
        ["Lift of the top tenth", figure(ranking.lift, 2), figure(1, 2)],
    ]
    counts = f"{amount(ranking.positives)} of {amount(ranking.total)} rows, {_share(ranking.rate)}"
    return Section(f"{positive_name(evaluation)}: {counts}", rows)


def ranking_sections(evaluation: ClassEvaluation) -> list[Section]:
    ranking = evaluation.ranking
    gains = [
        [f"{g.top:.0%}", _share(g.rate), _share(g.cumulative_rate), figure(g.lift, 2), _share(g.recall)]
        for g in ranking.gains
    ]
    thresholds = [
        [f"{t.threshold:.2f}", amount(t.rows), *map(_share, (t.share, t.precision, t.recall, t.fp_rate))]
        for t in ranking.thresholds
        if t.rows
    ]
    calibration = [
        [f"{c.low:.2f} to {c.high:.2f}", amount(c.rows), _share(c.predicted), _share(c.rate)]
        for c in ranking.calibration
    ]
    return [
        Section(
            "Gains by tenths, from the highest probabilities down",
            [["Top", "Rate in this tenth", "Rate so far", "Lift so far", "Recall"], *gains],
        ),
        Section(
            "Thresholds: the rows with at least this probability",
            [["Threshold", "Rows", "Share", "Precision", "Recall", "FP rate"], *thresholds],
        ),
        Section("Calibration", [["Probability", "Rows", "Mean probability", "Actual rate"], *calibration]),
    ]


def drift_sections(evaluation: Evaluation, mean_text: Callable[[float], str]) -> list[Section]:
    if (model := evaluation.drifting) is None:
        return []
    found = segments(model, evaluation.table)
    size = model.hypothesis.size
    name = "Mean" if not model.schema.classes else "Correct" if model.positive is None else "Rate"
    spell = _share if model.schema.classes else mean_text
    rows = [["Segment", "Share then", "Share now", f"{name} then", f"{name} now", "Rows now"]]
    for entry in found:
        figures = _share(entry.training_share), _share(entry.share), spell(entry.training_value), spell(entry.value)
        rows.append([f"#{entry.rule.number}", *figures, amount(entry.rows)])
    which = f"The {len(found)} largest of {size:,} segments" if len(found) < size else "Segments"
    return [Section(f"{which} in training (then) and in this file (now)", rows)]
