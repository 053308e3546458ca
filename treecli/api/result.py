"""What models, reports and the other results of the functions have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any
lazy import json

from treecli.api.parameters import arguments
from treecli.api.parameters.arguments import public
from treecli.render.screen import Screen
lazy from treecli.render import notebook


class Result(ABC):
    """It prints as its command does, and can be written in each of that command's formats."""

    @abstractmethod
    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        """Write it for a screen, a line at a time, which is how the commands print it."""

    @public
    def export(self, /, format: str = "text", **options: Any) -> str:
        """Return what the command prints with this `--format`."""
        return "\n".join(self.lines(arguments.text("format", format), Screen(), options))

    def __repr__(self) -> str:
        return self.export()

    def _repr_html_(self) -> str:
        return notebook.of_text(self.lines("text", Screen(), {}))


class JsonResult(Result):
    """Each key of its JSON is an attribute."""

    _document: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--format json`."""
        return json.loads(self.export("json"))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._members():
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._members()[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._members()]

    def _members(self) -> dict[str, Any]:
        self._document = self._document or self.to_dict()
        return self._document
