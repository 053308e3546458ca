"""Pictures, by matplotlib. Each is a function that fills a figure."""

import io
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from treecli.support.errors import OptionError, TreecliError
from treecli.support.files import output_file

PLOTS = {
    "attribute": "workings:attribute",
    "size": "workings:size",
    "regions": "data:regions",
    "bins": "data:bins",
    "evaluation": "evaluation:evaluation",
}
STYLE: Any = {
    "text.parse_math": False,  # a label with dollar signs is text
    "svg.fonttype": "none",
    "svg.hashsalt": "treecli",  # with no date either, the same command gives the same bytes
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def check_plot(path: str) -> None:
    if not path.lower().endswith((".svg", ".png")):
        raise OptionError(f"--plot must name a file that ends in .svg or .png, not {path!r}")
    if not find_spec("matplotlib"):
        raise TreecliError("--plot needs matplotlib: install treecli with the extra `plot`")


def save(name: str, path: str, *subject: Any) -> None:
    import matplotlib.style
    from matplotlib.figure import Figure

    module, _, function = PLOTS[name].partition(":")
    kind, picture = path[-3:].lower(), io.BytesIO()
    # Of the user's own settings only the fonts are kept, which labels may need. Others, such as TeX, break the plots.
    fonts: Any = {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key.startswith("font.")}
    with matplotlib.style.context(["default", fonts, STYLE]):
        figure = Figure(layout="constrained")
        getattr(import_module(f"{__name__}.{module}"), function)(figure, *subject)
        figure.savefig(picture, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else {})
    with output_file(path, is_picture=True) as stream:
        stream.write(picture.getvalue())
