"""Writing and reading whole model files. docs/files.md describes the format."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from treecli.data.schema import Schema
from treecli.models.hypothesis import Hypothesis
from treecli.models.model import Model, Training
from treecli.models.outcomes import Distributions
from treecli.models.storage import cuts as cuts_storage
from treecli.models.storage import rules, tree
from treecli.models.storage import schema as schema_storage
from treecli.models.storage.fields import Damaged, laid_out, member, number, numbers, parse, plain_values, require
from treecli.models.tree import TreeRules
from treecli.support.errors import DataError
from treecli.support.files import name_of, output_file, read_bytes

FORMAT = "treecli model"
VERSION = 1


class Codec(NamedTuple):
    to_document: Callable[[Any], dict[str, Any]]
    from_document: Callable[[Any, Schema], Hypothesis]


# A hypothesis stands in the file under the name of its family.
CODECS = {
    "tree": Codec(tree.to_document, tree.from_document),
    "tree_rules": Codec(tree.to_document, lambda *arguments: TreeRules.of(tree.from_document(*arguments))),
    "rules": Codec(rules.to_document, rules.from_document),
}


def model_text(model: Model) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "learner": model.learner,
        "settings": model.settings,
        "schema": schema_storage.to_document(model.schema),
        "training": _training_document(model.training),
        "mistake_costs": None if model.mistake_costs is None else model.mistake_costs.ravel().tolist(),
        "attribute_costs": model.attribute_costs,
        "bins": cuts_storage.to_document(model.cuts) if model.cuts else None,
        model.hypothesis.family: CODECS[model.hypothesis.family].to_document(model.hypothesis),
    }
    return laid_out(document) + "\n"


def save_model(model: Model, path: str) -> None:
    content = model_text(model).encode()
    with output_file(path) as stream:
        stream.write(content)


def load_model(path: str) -> Model:
    return parse_model(read_bytes(path), name_of(path))


def looks_like_model(start: bytes) -> bool:
    """From the first bytes of a file that may also be data."""
    return bool(re.match(rb'\W*{\s*"[a-z_]+"\s*:', start.replace(b"\0", b"")))


def parse_model(content: bytes, source: str) -> Model:
    if FORMAT.encode() not in content.replace(b"\0", b""):
        raise DataError("this is not a model file; `treecli train DATA -o FILE` makes one", source)
    try:
        document = parse(content)
        require(member(document, "format", str) == FORMAT, "it has another format")
        version = member(document, "version", int)
        if version > VERSION:
            raise DataError(f"this model file has version {version}, which needs a newer treecli", source)
        require(version == VERSION, "its version is unknown")
        return _from_document(document)
    except Damaged as damage:
        raise DataError(f"this model file is damaged: {damage}", source) from None


def _from_document(document: Any) -> Model:
    schema = schema_storage.from_document(member(document, "schema", dict))
    classes = len(schema.classes)
    families = [family for family in CODECS if family in document]
    require(len(families) == 1, "it must hold one tree or one rule set")
    cuts = None if document.get("bins") is None else cuts_storage.from_document(document["bins"], schema)
    binned_schema = cuts.schema(schema) if cuts else schema
    hypothesis = CODECS[families[0]].from_document(document[families[0]], binned_schema)
    mistake_costs = None
    if document.get("mistake_costs") is not None:
        mistake_costs = numbers(document, "mistake_costs", classes**2).reshape(classes, classes)
    attribute_costs = plain_values(document, "attribute_costs")
    return Model(
        schema,
        member(document, "learner", str),
        plain_values(document, "settings"),
        hypothesis,
        _read_training(member(document, "training", dict), classes),
        mistake_costs,
        {name: number(attribute_costs, name, low=0) for name in attribute_costs},
        cuts,
    )


def _training_document(training: Training) -> dict[str, Any]:
    return {"rows": training.rows, "class_weights": training.class_weights.tolist(), "accuracy": training.score}


def _read_training(document: Any, classes: int) -> Training:
    class_weights = numbers(document, "class_weights", classes, 0, 1e300)
    require(class_weights.sum() > 0, "the training rows have no weight")
    accuracy = None if document.get("accuracy") is None else number(document, "accuracy", 0, 1)
    return Training(member(document, "rows", int), Distributions(class_weights[None]), accuracy)
