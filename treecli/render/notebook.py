"""Models and results as HTML for a notebook. There is no script, and what is long is folded."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

from treecli.evaluate.metrics import Evaluation
from treecli.models.model import Model
from treecli.render.drawing import svg
from treecli.render.drawing.boxes import TreeBoxes
from treecli.render.evaluation.text import sections
from treecli.render.rules.listing import RuleListing
from treecli.render.summary import summary
from treecli.render.view import View
from treecli.support.text import printable

OPEN_ROWS, MOST_ROWS, MOST_COLUMNS = 25, 500, 40  # Rows past the first are folded, and past the second left out.
MOST_BOXES = 50


def of_model(model: Model, text: Iterable[str]) -> str:
    """A tree is drawn, with its text folded below, since only that has all its nodes and its linear models."""
    hypothesis, heading = model.hypothesis, _heading(summary(model))
    if hypothesis.family == "tree":
        drawing = b64encode("\n".join(svg.lines(model, View(depth=_depth_that_fits(model)))).encode()).decode()
        image = f'<img alt="{escape(printable(summary(model)))}" src="data:image/svg+xml;base64,{drawing}">'
        return _block(heading, f'<div style="overflow:auto">{image}</div>', _folded("As text", _listing(text)))
    if hypothesis.family in ("rules", "tree_rules"):
        listing = RuleListing(model, View())
        notes = (f"<p>{_text(note)}</p>" for note in listing.notes())
        return _block(heading, _table(listing.rows(), words=3), *notes, _folded("As text", _listing(text)))
    return of_text(text)


def of_evaluation(evaluation: Evaluation) -> str:
    tables = (f"<p>{_text(title)}</p>{_table(rows, words=1)}" for title, rows, *_ in sections(evaluation))
    return _block(_heading(evaluation.title), *tables)


def of_text(lines: Iterable[str]) -> str:
    remaining = iter(lines)
    first, rest = list(islice(remaining, 2 * OPEN_ROWS)), list(islice(remaining, MOST_ROWS + 1))
    return _block(_listing(first), _folded("The rest", _listing(rest)) if rest else "")


def _depth_that_fits(model: Model) -> int:
    boxes, depth = TreeBoxes(model), 0
    while len(boxes.down_to(depth)) < len(boxes.down_to(depth + 1)) <= MOST_BOXES:
        depth += 1
    return depth


def _table(rows: Sequence[Sequence[str]], words: int) -> str:
    """The first row is the heading. The first `words` columns hold words, and the others figures."""

    def row(cells: Sequence[str], tag: str) -> str:
        shown = [*cells[:MOST_COLUMNS], *["…"] * (len(cells) > MOST_COLUMNS)]
        sides = ["left" if column < words else "right" for column in range(len(shown))]
        tagged = (f'<{tag} style="text-align:{s}">{_text(cell)}</{tag}>' for cell, s in zip(shown, sides, strict=True))
        return f"<tr>{''.join(tagged)}</tr>"

    def table(body: Sequence[Sequence[str]]) -> str:
        head = f"<thead>{row(rows[0], 'th')}</thead>" if any(rows[0]) else ""
        cells = "".join(row(cells, "td") for cells in body)
        return f'<table style="margin-left:0;table-layout:auto">{head}<tbody>{cells}</tbody></table>'

    if len(rest := rows[1 + OPEN_ROWS :]) == 0:
        return table(rows[1:])
    left_out = f"<p>Print it to see the other {len(rest) - MOST_ROWS:,}.</p>" if len(rest) > MOST_ROWS else ""
    return table(rows[1 : 1 + OPEN_ROWS]) + _folded(f"{len(rest):,} more", table(rest[:MOST_ROWS]) + left_out)


def _listing(lines: Iterable[str]) -> str:
    shown = list(islice(lines, MOST_ROWS + 1))
    shown[MOST_ROWS:] = ["… print it to see the rest"] * (len(shown) > MOST_ROWS)
    return '<pre style="white-space:pre;overflow:auto">' + "\n".join(map(_text, shown)) + "</pre>"


def _folded(title: str, content: str) -> str:
    return f"<details><summary>{title}</summary>{content}</details>"


def _heading(title: str) -> str:
    return f"<p><b>{_text(title)}</b></p>"


def _block(*parts: str) -> str:
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _text(text: str) -> str:
    """Not every notebook heeds the classes of `_block`, but none finds a formula that starts in another element."""
    return escape(printable(text)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
