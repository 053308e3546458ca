"""How plots tell classes apart: by colour and, past the eight colours, by shape, dash or hatching too."""

from collections.abc import Sequence
from typing import Any

from matplotlib.ticker import FuncFormatter, MaxNLocator

from treecli.data.schema import Attribute, Kind
from treecli.render.screen import CLASS_COLOURS, shortened
from treecli.render.words import label_text, value_text

MOST_IN_A_LEGEND = 32


def short(label: str, width: int = 28) -> str:
    return shortened(label_text(label), width)


def marker(label: int) -> str:
    return "os^DvP<X>"[label % 9]


def dashes(label: int) -> str:
    return ("-", "--", ":", "-.")[label // len(CLASS_COLOURS) % 4]


def hatch(label: int) -> str:
    return ("", "////", "....", "xxxx")[label // len(CLASS_COLOURS) % 4]


def add_legend(figure: Any, handles: Sequence[Any], labels: Sequence[str]) -> None:
    if len(labels) <= MOST_IN_A_LEGEND:
        figure.legend(handles, labels, loc="outside right upper", fontsize=7 if len(labels) > 16 else 9)


def label_axis(axis: Any, attribute: Attribute) -> None:
    axis.set_label_text(short(attribute.name, 40))
    if attribute.kind is Kind.DATE:
        axis.set_major_locator(MaxNLocator(3))
        axis.set_major_formatter(FuncFormatter(lambda value, _: value_text(attribute, value)[:10]))
    elif attribute.is_number:
        axis.set_major_locator(MaxNLocator(6))
    elif len(attribute.labels) <= 30:
        turned = (
            {"rotation": 40, "ha": "right"} if axis.axis_name == "x" and len("".join(attribute.labels)) > 45 else {}
        )
        axis.set_ticks(range(len(attribute.labels)), [short(label, 20) for label in attribute.labels], **turned)
