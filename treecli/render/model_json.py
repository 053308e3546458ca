"""A model as JSON, which is its file."""

from treecli.models.model import Model
from treecli.models.storage.model import model_text
from treecli.render.view import View


def lines(model: Model, view: View) -> list[str]:
    return [model_text(model).removesuffix("\n")]
