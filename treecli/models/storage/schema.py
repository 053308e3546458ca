"""A schema in the model file."""

from typing import Any

from treecli.data.limits import MAX_CLASSES
from treecli.data.schema import PYTHON_TYPES, Attribute, Domain, Kind, Schema
from treecli.models.storage.fields import member, require, texts


def to_document(schema: Schema) -> dict[str, Any]:
    return {
        "relation": schema.relation,
        "class": schema.class_attribute.name,
        "attributes": [_attribute_document(attribute) for attribute in schema.attributes],
    }


def from_document(document: Any) -> Schema:
    attributes = tuple(map(_read_attribute, member(document, "attributes", list)))
    names = [attribute.name for attribute in attributes]
    require(len(set(names)) == len(names), "two attributes have one name")
    target = member(document, "class", str)
    require(target in names, "the class is not among the attributes")
    schema = Schema(member(document, "relation", str), attributes, names.index(target))
    usable = schema.class_attribute.is_number or 1 <= len(schema.classes) <= MAX_CLASSES
    require(usable, f"the target must be numeric, or have from 1 to {MAX_CLASSES:,} classes")
    return schema


def _attribute_document(attribute: Attribute) -> dict[str, Any]:
    if attribute.left_out:  # Its values may be the training rows' identifiers.
        return {"name": attribute.name, "type": Kind.STRING, "left_out": True}
    document: dict[str, Any] = {"name": attribute.name, "type": attribute.kind}
    if attribute.is_nominal:
        document["labels"] = attribute.values
    if attribute.is_nominal and attribute.python_type:
        document["python_type"] = attribute.python_type
    if attribute.date_format:
        document["date_format"] = attribute.date_format
    if attribute.missing:
        document["missing"] = attribute.missing
    if attribute.domain:
        document["domain"] = attribute.domain
    return document


def _read_attribute(document: Any) -> Attribute:
    name, kind = member(document, "name", str), member(document, "type", str)
    require(kind in tuple(Kind), f"attribute {name!r} has an unknown type")
    values = texts(document, "labels") if kind == Kind.NOMINAL else ()
    require(len(set(values)) == len(values), f"attribute {name!r} has one value twice")
    date_format = member(document, "date_format", str) if "date_format" in document else ""
    python_type = member(document, "python_type", str) if "python_type" in document else ""
    require(python_type in ("", *PYTHON_TYPES), f"attribute {name!r} has an unknown Python type")
    left_out = "left out of training" if "left_out" in document else ""
    missing = texts(document, "missing") if "missing" in document else ()
    domain = member(document, "domain", str) if "domain" in document else ""
    require(domain in tuple(Domain), f"attribute {name!r} has an unknown domain")
    return Attribute(name, Kind(kind), values, date_format, left_out, python_type, missing, Domain(domain))
