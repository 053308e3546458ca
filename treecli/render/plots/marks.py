"""How plots tell classes apart: by colour and, past the eight colours, by shape, dash or hatching too."""

from collections.abc import Sequence
from typing import Any

from matplotlib.ticker import FuncFormatter, MaxNLocator

from treecli.data.parsing.times import HOUR, MINUTE, SECOND
from treecli.data.schema import Attribute, Kind
from treecli.render.colours import CLASS_COLOURS
from treecli.render.screen import shortened
from treecli.render.words import name_text, value_text

MOST_IN_A_LEGEND = 32
GUIDE_LINE = {"color": "#999999", "linewidth": 0.7, "zorder": 0}


def short(name: str, width: int = 28) -> str:
    return shortened(name_text(name), width)


def marker(code: int) -> str:
    return "os^DvP<X>"[code % 9]


def dashes(code: int) -> str:
    return ("-", "--", ":", "-.")[code // len(CLASS_COLOURS) % 4]


def hatch(code: int) -> str:
    return ("", "////", "....", "xxxx")[code // len(CLASS_COLOURS) % 4]


def add_legend(figure: Any, handles: Sequence[Any], labels: Sequence[str]) -> None:
    if len(labels) <= MOST_IN_A_LEGEND:
        figure.legend(handles, labels, loc="outside right upper", fontsize=7 if len(labels) > 16 else 9)


class _TimeLocator(MaxNLocator):
    """Puts ticks at whole hours, minutes or seconds: the largest unit of which the axis spans a few."""

    def __init__(self) -> None:
        super().__init__(5, steps=[1, 2, 3, 6, 10], integer=True)

    def tick_values(self, vmin: float, vmax: float) -> Any:
        unit = next((unit for unit in (HOUR, MINUTE, SECOND) if abs(vmax - vmin) >= 3 * unit), 1)
        return [unit * tick for tick in super().tick_values(vmin / unit, vmax / unit)]


def label_axis(axis: Any, attribute: Attribute) -> None:
    axis.set_label_text(short(attribute.name, 40))
    if attribute.kind is Kind.DATE:
        axis.set_major_locator(MaxNLocator(3))
        axis.set_major_formatter(FuncFormatter(lambda value, _: value_text(attribute, value)[:10]))
    elif attribute.kind is Kind.TIME:
        axis.set_major_locator(_TimeLocator())
        axis.set_major_formatter(FuncFormatter(lambda value, _: value_text(attribute, value)))
    elif attribute.is_number:
        axis.set_major_locator(MaxNLocator(6))
    elif len(attribute.values) <= 30:
        turned = (
            {"rotation": 40, "ha": "right"} if axis.axis_name == "x" and len("".join(attribute.values)) > 45 else {}
        )
        axis.set_ticks(range(len(attribute.values)), [short(value, 20) for value in attribute.values], **turned)
