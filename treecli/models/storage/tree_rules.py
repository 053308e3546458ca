"""A tree's rules in the model file: the tree itself, under another key."""

from typing import Any

from treecli.data.schema import Schema
from treecli.models.storage import tree
from treecli.models.tree_rules import TreeRules

to_document = tree.to_document


def from_document(document: Any, schema: Schema) -> TreeRules:
    return TreeRules.of(tree.from_document(document, schema))
