"""Finding the class that --positive names."""

from treecli.data.parsing.numbers import read_number
from treecli.data.schema import Schema
from treecli.support.errors import OptionError

MOST_LISTED = 20


def positive_class(schema: Schema, name: str) -> int:
    """Return its code. Where just one class fits, `yes` will do for `Yes`, and `1` for `1.0`."""
    classes, target = schema.classes, schema.class_attribute.name
    if not classes:
        raise OptionError(f"--positive needs classes, but {target!r} is numeric")
    if name in classes:
        return classes.index(name)
    number = read_number(name, ".")
    alike = [label for label in classes if label.casefold() == name.casefold() or read_number(label, ".") == number]
    if len(alike) != 1:
        listed = ", ".join(map(repr, classes[:MOST_LISTED])) + (", ..." if len(classes) > MOST_LISTED else "")
        raise OptionError(f"--positive must be a class of {target!r}, not {name!r}; choose from {listed}")
    return classes.index(alike[0])
