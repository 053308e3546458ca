"""`treecli inspect`."""

from collections.abc import Iterable
from typing import Any

from treecli.analysis import inspection
from treecli.api.formats import PROFILE
from treecli.api.parameters import arguments
from treecli.api.parameters.arguments import public
from treecli.api.parameters.options import RANKING
from treecli.api.parameters.reading import source, take_reading
from treecli.api.result import JsonResult
from treecli.data.formats.opening import Source
from treecli.render.screen import Screen
from treecli.render.view import View


class Profile(JsonResult):
    """What was understood of a table. Each key of `inspect --format json` is an attribute."""

    def __init__(self, profile: inspection.Profile) -> None:
        self._profile = profile

    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        arguments.refuse_rest(options, "export")
        return PROFILE.lines(self._profile, format, View(screen))


@public
def inspect(data: Source, *, criterion: str = RANKING.default, **options: Any) -> Profile:
    """Show each column's type, missing values and spread, and rank the attributes by a criterion."""
    reading = take_reading(options)
    arguments.refuse_rest(options, "inspect")
    return Profile(inspection.profile(source(data), reading, arguments.checked(RANKING, criterion)))
