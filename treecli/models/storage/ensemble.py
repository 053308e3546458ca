"""An ensemble in the model file. Each member is stored as it would be alone, but with its arrays packed."""

from dataclasses import replace
from typing import Any

import numpy as np

from treecli.data.schema import Schema
from treecli.models.ensemble import Ensemble, OutOfBag
from treecli.models.hypothesis import Hypothesis
from treecli.models.storage import hypothesis as hypothesis_storage
from treecli.models.storage.fields import class_factors, integers, member, number, numbers, require
from treecli.models.storage.packing import packed
from treecli.models.tree import Tree
from treecli.support.threads import in_threads

MEMBER_CODECS = {"tree": hypothesis_storage.RULE_BASED["tree"]}
LARGEST_VOTE = 1e6  # No sum of such votes can overflow.


def to_document(ensemble: Ensemble) -> dict[str, Any]:
    return {
        "votes": ensemble.votes,
        "out_of_bag": ensemble.out_of_bag and ensemble.out_of_bag._asdict(),
        **({"out_of_bag_withheld": True} if ensemble.out_of_bag_withheld else {}),
        "permutation_importance": ensemble.permutation_importance,
        "members": map(_member_document, ensemble.members),  # They are packed as they are written.
    }


def from_document(document: Any, schema: Schema) -> Ensemble:
    def read_member(stored: Any) -> Hypothesis:
        tree = hypothesis_storage.from_document(stored, schema, MEMBER_CODECS)
        assert isinstance(tree, Tree)
        return replace(tree)  # The copy is without the arrays that validation cached.

    members = tuple(in_threads(read_member, member(document, "members", list)))
    require(members, "the ensemble has no members")
    votes = estimate = importance = None
    if document.get("votes") is not None:
        require(schema.class_attribute.is_nominal, "members cannot vote on a numeric target")
        votes = numbers(document, "votes", len(members), 0, LARGEST_VOTE)
        require(votes.all(), "a member has no vote")
    if (judged := document.get("out_of_bag")) is not None:
        score = number(judged, "score", 0, 1 if schema.class_attribute.is_nominal else np.inf)
        estimate = OutOfBag(integers({"rows": [judged.get("rows")]}, "rows", 1, 1, 2**31 - 1).item(), score)
    if document.get("permutation_importance") is not None:
        importance = numbers(document, "permutation_importance", len(schema.attributes), -1e300, 1e300)
    withheld = "out_of_bag_withheld" in document and member(document, "out_of_bag_withheld", bool)
    return Ensemble(members, votes, estimate, importance, class_factors(document, len(schema.classes)), withheld)


def _member_document(tree: Hypothesis) -> dict[str, Any]:
    ((family, fields),) = hypothesis_storage.to_document(tree, MEMBER_CODECS).items()
    return {family: {key: packed(value) if isinstance(value, np.ndarray) else value for key, value in fields.items()}}
