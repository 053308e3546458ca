"""Bringing the document of an older model file up to date, one version at a time. It is checked afterwards."""

from collections.abc import Callable
from typing import Any

from treecli.models.storage.fields import member


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """Version 1 knew only classes, so it did not name the type of its outcomes."""
    upgraded: dict[str, Any] = document | {"positive": None, "threshold": None}
    for family in document.keys() & {"tree", "tree_rules", "rules"}:
        hypothesis = member(document, family, dict)
        upgraded[family] = hypothesis | {
            "outcomes": "points" if hypothesis.get("scheme") == "points" else "distributions"
        }
    return upgraded


# Each step turns a document of the version that is its key into one of the next version.
STEPS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {1: _from_version_1}
VERSION = len(STEPS) + 1


def migrated(document: dict[str, Any], version: int) -> dict[str, Any]:
    for step in range(version, VERSION):
        document = STEPS[step](document)
    return document
