"""treecli explain --interactive"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from treecli.analysis.hand_grown import HandGrown
from treecli.analysis.trace import InductionTrace
from treecli.cli.command import split_words
from treecli.cli.terminal import complain, emit
from treecli.data.parsing.values import value_of
from treecli.data.reading.column_names import ColumnNames
from treecli.data.schema import Kind
from treecli.models.storage.model import save_model
from treecli.render.explain.attribute import AttributeAtNode
from treecli.render.explain.choice import Choice
from treecli.render.explain.explainer import TreeExplainer
from treecli.render.explain.text import heading, rows_at
from treecli.render.grid import grid
from treecli.render.screen import Screen
from treecli.render.tree import text
from treecli.render.view import View
from treecli.support.errors import OptionError, TreecliError
from treecli.support.files import check_output

HELP = """\
split NAME [VALUE]  split by an attribute or its number; VALUE is a threshold
look NAME           see an attribute's thresholds or values
rows                list the rows at this node
quiz                hide the scores until you have split, or show them again
node N              go to a node; splitting it again replaces what is below
next                go to the next leaf that is not pure
undo                take back the last change
finish              let the learner grow and prune the rest; your splits stay
tree                draw your tree
compare             set it beside the learner's own
save FILE           save it as a model
help                show this list
quit"""


class Prompt:
    def __init__(self, trace: InductionTrace, screen: Screen, inputs: Sequence[str], quiz: bool = False) -> None:
        """In a `quiz`, a node's scores stay hidden until it has been split."""
        self.trace, self.screen, self.inputs, self.quiz = trace, screen, inputs, quiz
        self.hand, self.node = HandGrown(trace), 0
        self.numbered: Sequence[int] = ()  # These are the attributes in the order in which they were last listed.
        self.commands: dict[str, Callable[..., None]] = {
            name: getattr(self, f"_{name}") for name in (line.split()[0] for line in HELP.splitlines()[:-1])
        }

    def run(self) -> None:
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` editing and a history)

        emit([HELP, ""])
        self._show()
        while True:
            try:
                name, *words = _words(input(f"node {self.node}> ")) or ["help"]
                if name in ("quit", "exit", "q"):
                    return
                if name not in self.commands:  # A bare attribute or number splits.
                    name, words = "split", [name, *words]
                self.commands[name](*words)
            except EOFError:
                return
            except TreecliError as error:
                complain(str(error))

    @property
    def _explainer(self) -> TreeExplainer:
        return TreeExplainer(self.trace, self.hand.tree)

    def _show(self) -> None:
        explainer = self._explainer
        emit(heading(explainer, self.node, self.screen))
        if self.quiz:
            self.numbered = explainer.schema.inputs
            emit(f"{number}. {explainer.name(position)}" for number, position in enumerate(self.numbered, 1))
        else:
            choice = Choice(explainer, self.node, advising=True)
            self.numbered = [candidate.position for candidate in choice.candidates]
            emit(choice.lines(self.screen, numbered=True))

    def _attribute(self, name: str) -> int:
        if name.isdecimal() and 1 <= int(name) <= len(self.numbered):
            return self.numbered[int(name) - 1]
        schema = self.trace.context.sample.schema
        found = ColumnNames([schema.attributes[position].name for position in schema.inputs], "").by_name(name)
        if found is None:
            raise OptionError(f"{name!r} is neither a command nor an attribute; `help` lists the commands")
        return schema.inputs[found]

    def _split(self, name: str = "1", *value: str) -> None:
        position, threshold = self._attribute(name), None
        if value:
            kind = self.trace.context.sample.schema.attributes[position].kind
            threshold = value_of(kind, value[-1])
            if kind is Kind.NOMINAL or math.isnan(threshold):
                raise OptionError("only a numeric attribute takes a threshold, which is a number, a date or a time")
        answer = [*Choice(self._explainer, self.node, advising=True).lines(self.screen), ""] if self.quiz else []
        self.hand.split(self.node, position, threshold)
        emit(answer)
        self._moved(self.hand.tree.first_child[self.node])

    def _look(self, name: str = "1", *_: str) -> None:
        emit(AttributeAtNode(self._explainer, self.node, self._attribute(name)).lines(self.screen))

    def _rows(self, *_: str) -> None:
        emit(rows_at(self._explainer, self.node, self.screen))

    def _quiz(self, *_: str) -> None:
        self.quiz = not self.quiz
        self._show()

    def _node(self, number: str = "", *_: str) -> None:
        if not number.isdecimal() or int(number) >= len(self.hand.tree):
            raise OptionError(f"the nodes go from 0 to {len(self.hand.tree) - 1}")
        self.node = int(number)
        self._show()

    def _next(self, *_: str) -> None:
        leaves = self.hand.open_leaves() or [self.node]
        self._node(str(leaves[(leaves.index(self.node) + 1) % len(leaves)] if self.node in leaves else leaves[0]))

    def _undo(self, *_: str) -> None:
        self.hand.undo()
        self._moved(self.node)

    def _finish(self, *_: str) -> None:
        self.hand.finish()
        self.node = 0
        self._tree()

    def _moved(self, near: int) -> None:
        self._tree()
        leaves = self.hand.open_leaves()
        self.node = next((leaf for leaf in leaves if leaf >= near), leaves[0] if leaves else 0)
        emit([""])
        if leaves:
            self._show()
        else:
            emit(["Every leaf is pure."])

    def _tree(self, *_: str) -> None:
        emit(text.lines(self.hand.model(), View(self.screen)))

    def _compare(self, *_: str) -> None:
        models = self.hand.model(), self.trace.final
        rows = [["", "Yours", models[1].learner], ["Leaves", *(str(model.hypothesis.size) for model in models)]]
        texts = self._explainer.outcomes
        rows.append([f"Training {texts.score_name}", *(texts.score(model.training.score or 0) for model in models)])
        emit([*text.lines(models[1], View(self.screen)), "", *grid(rows, self.screen)])

    def _save(self, path: str = "", *_: str) -> None:
        if not path:
            raise OptionError("`save` needs the name of a file")
        check_output(path, self.inputs)
        save_model(self.hand.trace.for_use(self.hand.model()), path)
        emit([f"Saved. `treecli predict` takes {path!r}."])

    def _help(self, *_: str) -> None:
        emit([HELP])


def _words(line: str) -> list[str]:
    try:
        return split_words(line)
    except ValueError as error:
        raise OptionError(str(error).lower()) from None
