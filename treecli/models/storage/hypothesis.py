"""A hypothesis in the model file. It stands under the name of its family, so one can hold others in the same way."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from treecli.data.schema import Schema
from treecli.models.hypothesis import Hypothesis
from treecli.models.storage import rules, tree
from treecli.models.storage.fields import member, require
from treecli.models.tree import TreeRules


class Codec(NamedTuple):
    to_document: Callable[[Any], dict[str, Any]]
    from_document: Callable[[Any, Schema], Hypothesis]


# These families hold no other hypothesis. One that does is listed in `storage.model`, and reads its members with these.
RULE_BASED = {
    "tree": Codec(tree.to_document, tree.from_document),
    "tree_rules": Codec(tree.to_document, lambda *arguments: TreeRules.of(tree.from_document(*arguments))),
    "rules": Codec(rules.to_document, rules.from_document),
}


def to_document(hypothesis: Hypothesis, codecs: Mapping[str, Codec] = RULE_BASED) -> dict[str, Any]:
    factors = {} if hypothesis.class_factors is None else {"class_factors": hypothesis.class_factors}
    return {hypothesis.family: codecs[hypothesis.family].to_document(hypothesis) | factors}


def from_document(document: Any, schema: Schema, codecs: Mapping[str, Codec] = RULE_BASED) -> Hypothesis:
    families = [family for family in codecs if isinstance(document, dict) and family in document]
    require(len(families) == 1, f"it must hold just one of {', '.join(map(repr, codecs))}")
    return codecs[families[0]].from_document(member(document, families[0], dict), schema)
