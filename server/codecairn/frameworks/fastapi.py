"""FastAPI, and Starlette beneath it."""

from dataclasses import replace

from codecairn.frameworks.kit.framework import Framework, Mount, Route, argument, by_verb, keyword
from codecairn.frameworks.kit.routing import VERBS

_PATH, _METHODS = argument(0, "path"), keyword("methods")

FASTAPI = Framework(
    name="fastapi",
    family="python",
    hints=(
        rf"@[\w.]+\.(?:route|api_route|websocket|{'|'.join(VERBS)})\(",
        r"\.(?:add_api_route|include_router|mount)\(",
    ),
    library=r"^fastapi",
    guess=lambda call, handler: call.name != "route",
    prefix=keyword("prefix"),
    mounts=[
        Mount("include_router", argument(0, "router"), keyword("prefix")),
        Mount("mount", argument(1, "app"), _PATH),
    ],
    routes=[
        *by_verb(VERBS, _PATH),
        Route("route", _PATH, methods=_METHODS),
        Route("api_route", _PATH, methods=_METHODS),
        Route("websocket", _PATH, method="WS"),
        Route("add_api_route", _PATH, handler=argument(1, "endpoint"), methods=_METHODS),
    ],
    strict_slashes=True,
    label=lambda call, handler: call.argument(None, "name").text() or getattr(handler, "name", ""),
    url_makers=("url_path_for",),
)
STARLETTE = replace(FASTAPI, name="starlette", library=r"^starlette", guess=None)
