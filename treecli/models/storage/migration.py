"""Bringing the document of an older model file up to date. It is checked afterwards."""

from typing import Any

from treecli.models.storage.fields import member

VERSION = 2


def migrated(document: dict[str, Any], version: int) -> dict[str, Any]:
    if version == 1:  # It knew only classes, so it did not name the type of its outcomes.
        document = document | {"positive": None, "threshold": None}
        for family in document.keys() & {"tree", "tree_rules", "rules"}:
            hypothesis = member(document, family, dict)
            outcomes = "points" if hypothesis.get("scheme") == "points" else "distributions"
            document[family] = hypothesis | {"outcomes": outcomes}
    return document
