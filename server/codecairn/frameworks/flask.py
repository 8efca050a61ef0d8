"""Flask, and the frameworks that are written like it."""

from dataclasses import replace

from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.framework import Framework, Mount, Route, argument, by_verb, keyword
from codecairn.frameworks.kit.handlers import Handler
from codecairn.frameworks.kit.routing import VERBS
from codecairn.frameworks.kit.values import Call

_RULE, _METHODS = argument(0, "rule", "uri"), keyword("methods")


def _endpoint(call: Call, handler: Handler) -> str:
    given = call.argument(1 if call.name == "add_url_rule" else None, "endpoint").text()
    view = call.argument(2, "view_func").call()
    given = given or (view.argument(0).text() if view and view.name == "as_view" else None)
    return given or (handler.name if isinstance(handler, Symbol) else "")


def _blueprint(call: Call) -> str:
    name = call.argument(0, "name").text() if call.name.endswith("Blueprint") else None
    return f"{name}." if name else ""


FLASK = Framework(
    name="flask",
    family="python",
    hints=(
        rf"@[\w.]+\.(?:route|websocket|{'|'.join(VERBS)})\(",
        r"\.(?:add_url_rule|add_resource|register_blueprint)\(",
    ),
    library=r"^flask(?:[._]|$)",
    guess=lambda call, handler: call.name not in (*VERBS, "websocket"),
    prefix=keyword("url_prefix"),
    mounts=[
        Mount("register_blueprint", argument(0, "blueprint"), keyword("url_prefix"), replaces=True)
    ],
    routes=[
        *by_verb(VERBS, _RULE),
        Route("route", _RULE, methods=_METHODS),
        Route("websocket", _RULE, method="WS"),
        Route("add_url_rule", _RULE, handler=argument(2, "view_func"), methods=_METHODS),
        Route("add_resource", argument(1), handler=argument(0), methods=_METHODS),
    ],
    strict_slashes=True,
    label=_endpoint,
    namespace=_blueprint,
    url_makers=("url_for",),
    url_tag=r"\burl_for\(",
)
QUART = replace(FLASK, name="quart", library=r"^quart", guess=None)
SANIC = replace(FLASK, name="sanic", library=r"^sanic", guess=None)
APIFLASK = replace(FLASK, name="apiflask", library=r"^apiflask", guess=None)
