"""Gin and httprouter."""

from dataclasses import replace

from codecairn.frameworks.kit.framework import Framework, Route, argument, by_verb
from codecairn.frameworks.kit.routing import METHODS
from codecairn.frameworks.kit.values import Call, Value
from codecairn.frameworks.net_http import HINTS


def _path_after_methods(call: Call) -> Value:
    """With two arguments, `Handle` is net/http's."""
    return call.argument(1) if len(call.arguments) > 2 else Value(call.source)


GIN = Framework(
    name="gin",
    family="go",
    hints=HINTS,
    library="gin-gonic",
    guess=lambda call, handler: True,
    groups=("Group",),
    chained=("Use",),
    routes=[
        *by_verb((*METHODS, "Any"), argument(0), argument(-1)),
        Route("Handle", _path_after_methods, argument(-1), methods=argument(0)),
        Route("Match", _path_after_methods, argument(-1), methods=argument(0)),
    ],
    strict_slashes=True,
)
HTTPROUTER = replace(GIN, name="httprouter", library="httprouter", guess=None)
