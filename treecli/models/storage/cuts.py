"""Cut points in the model file, and in a file of their own that people may edit."""

from typing import Any, NamedTuple

import numpy as np

from treecli.data.schema import Kind, Schema
from treecli.models.cuts import LABEL_STYLES, Bins, Cuts
from treecli.models.storage.fields import Damaged, laid_out, member, numbers, parse, plain_values, require, texts
from treecli.support.errors import DataError
from treecli.support.files import name_of, read_bytes

FORMAT = "treecli cuts"
VERSION = 1
_KINDS = {"dates": Kind.DATE, "times": Kind.TIME}  # These members list the attributes of each kind.


class CutsFile(NamedTuple):
    cuts: Cuts
    binary: bool
    labels: str


def to_document(cuts: Cuts) -> dict[str, Any]:
    return {
        "cuts": {name: bins.cuts.tolist() for name, bins in cuts.bins.items()},
        "shown": {name: bins.shown.tolist() for name, bins in cuts.bins.items() if (bins.shown != bins.cuts).any()},
        "dates": cuts.names(Kind.DATE),
        **({"times": times} if (times := cuts.names(Kind.TIME)) else {}),
    }


def from_document(document: Any, schema: Schema | None = None) -> Cuts:
    listed = member(document, "cuts", dict)
    plain_values({"cuts": dict.fromkeys(listed)}, "cuts")
    shown = member(document, "shown", dict) if "shown" in document else {}
    kinds = {name: kind for key, kind in _KINDS.items() if key in document for name in texts(document, key)}
    bins = {}
    for name in listed:
        cuts = numbers(listed, name)
        require((np.diff(cuts) > 0).all(), f"the cuts of {name!r} do not rise")
        if schema:
            position = schema.positions.get(name, schema.target)
            assert position is not None
            require(position != schema.target and schema.attributes[position].is_number, f"{name!r} is not numeric")
        bins[name] = Bins.of(cuts, numbers(shown, name) if name in shown else cuts, kinds.get(name, Kind.NUMERIC))
    return Cuts(bins)


def cuts_text(saved: CutsFile) -> str:
    header = {"format": FORMAT, "version": VERSION}
    document = {**header, **to_document(saved.cuts), "binary": saved.binary, "labels": saved.labels}
    return "".join(laid_out(document)) + "\n"


def load_cuts(path: str) -> CutsFile:
    """Only `cuts` need be there, so that the file is easy to write by hand."""
    try:
        document = parse(read_bytes(path))
        require(isinstance(document, dict), "it is not a JSON object")
        document = {"version": VERSION, "binary": False, "labels": "readable"} | document
        require(member(document, "version", int) <= VERSION, "its version needs a newer treecli")
        require(member(document, "labels", str) in LABEL_STYLES, f"'labels' must be one of {', '.join(LABEL_STYLES)}")
        return CutsFile(from_document(document), member(document, "binary", bool), document["labels"])
    except Damaged as damage:
        raise DataError(f"this is not a usable file of cuts: {damage}", name_of(path)) from None
