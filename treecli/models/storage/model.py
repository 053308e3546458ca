"""Writing and reading whole model files. docs/files.md describes the format."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from treecli.data.schema import Schema
from treecli.kernels.arrays import FloatGrid
from treecli.models.model import Model, Training
from treecli.models.outcomes import Distributions, Means
from treecli.models.storage import cuts as cuts_storage
from treecli.models.storage import ensemble as ensemble_storage
from treecli.models.storage import hypothesis as hypothesis_storage
from treecli.models.storage import schema as schema_storage
from treecli.models.storage.fields import (
    Damaged,
    class_factors,
    laid_out,
    member,
    number,
    numbers,
    parse,
    plain_values,
    require,
)
from treecli.models.storage.migration import VERSION, migrated
from treecli.support.errors import DataError
from treecli.support.files import name_of, output_file, read_bytes
from treecli.support.saved_files import MODEL_FORMAT, is_model

CODECS = {
    **hypothesis_storage.RULE_BASED,
    "ensemble": hypothesis_storage.Codec(ensemble_storage.to_document, ensemble_storage.from_document),
}


def model_text(model: Model) -> str:
    return "".join(_pieces(model))


def _pieces(model: Model) -> Iterator[str]:
    document = {
        "format": MODEL_FORMAT,
        "version": VERSION,
        "learner": model.learner,
        "settings": model.settings,
        "schema": schema_storage.to_document(model.schema),
        "training": _training_document(model.training),
        "positive": None if model.positive is None else model.schema.classes[model.positive],
        "threshold": model.threshold,
        "mistake_costs": None if model.mistake_costs is None else model.mistake_costs.ravel().tolist(),
        **({} if model.class_factors is None else {"class_factors": model.class_factors}),
        "attribute_costs": model.attribute_costs,
        "bins": cuts_storage.to_document(model.cuts) if model.cuts else None,
        **hypothesis_storage.to_document(model.hypothesis, CODECS),
    }
    yield from laid_out(document)
    yield "\n"


def save_model(model: Model, path: str) -> None:
    pieces = [piece.encode() for piece in _pieces(model)]  # A failure here must not leave half a model in a pipe.
    with output_file(path) as stream:
        stream.writelines(pieces)


def load_model(path: str) -> Model:
    return parse_model(read_bytes(path), name_of(path))


def parse_model(content: bytes, source: str) -> Model:
    if not is_model(content):
        raise DataError("this is not a model file; `treecli train DATA -o FILE` makes one", source)
    try:
        document = parse(content)
        require(member(document, "format", str) == MODEL_FORMAT, "it has another format")
        version = member(document, "version", int)
        if version > VERSION:
            raise DataError(f"this model file has version {version}, which needs a newer treecli", source)
        require(version >= 1, "its version is unknown")
        return _from_document(migrated(document, version))
    except Damaged as damage:
        raise DataError(f"this model file is damaged: {damage}", source) from None


def _from_document(document: Any) -> Model:
    schema = schema_storage.from_document(member(document, "schema", dict))
    cuts = None if document.get("bins") is None else cuts_storage.from_document(document["bins"], schema)
    attribute_costs = plain_values(document, "attribute_costs")
    positive, threshold = _read_positive(document, schema)
    return Model(
        schema,
        member(document, "learner", str),
        plain_values(document, "settings"),
        hypothesis_storage.from_document(document, cuts.schema(schema) if cuts else schema, CODECS),
        _read_training(member(document, "training", dict), schema),
        _read_costs(document, len(schema.classes)),
        {name: number(attribute_costs, name, low=0) for name in attribute_costs},
        cuts,
        positive,
        threshold,
        class_factors(document, len(schema.classes)),
    )


def _read_costs(document: Any, classes: int) -> FloatGrid | None:
    if document.get("mistake_costs") is None:
        return None
    require(classes, "a numeric target has no costs of mistakes")
    return numbers(document, "mistake_costs", classes**2).reshape(classes, classes)


def _read_positive(document: Any, schema: Schema) -> tuple[int | None, float | None]:
    """Return the positive class and the threshold of its probability."""
    threshold = None if document.get("threshold") is None else number(document, "threshold", 0, 1)
    if document.get("positive") is None:
        require(threshold is None, "it has a threshold but no positive class")
        return None, None
    require(member(document, "positive", str) in schema.classes, "its positive class is not among the classes")
    return schema.classes.index(document["positive"]), threshold


def _training_document(training: Training) -> dict[str, Any]:
    prior, document = training.prior, {"rows": training.rows, "class_weights": training.class_weights.tolist()}
    if isinstance(prior, Means):
        return document | {"mean": prior.mean.item(), "deviation": prior.deviation.item(), "rmse": training.score}
    return document | {"accuracy": training.score}


def _read_training(document: Any, schema: Schema) -> Training:
    rows, counts = member(document, "rows", int), numbers(document, "class_weights", len(schema.classes) or 1, 0, 1e300)
    require(counts.sum() > 0, "the training rows have no weight")
    if schema.class_attribute.is_number:
        mean, deviation = np.array([[number(document, "mean")], [number(document, "deviation", low=0)]])
        rmse = None if document.get("rmse") is None else number(document, "rmse", low=0)
        return Training(rows, Means(counts[None], mean, deviation), rmse)
    accuracy = None if document.get("accuracy") is None else number(document, "accuracy", 0, 1)
    return Training(rows, Distributions(counts[None]), accuracy)
