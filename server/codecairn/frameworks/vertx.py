"""Vert.x Web, where a route gets its handlers from the calls after it."""

from codecairn.frameworks.kit.framework import Framework, Mount, Place, Route, argument, by_verb
from codecairn.frameworks.kit.handlers import handler_of
from codecairn.frameworks.kit.routing import ANY, VERBS, Routing
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value


def _after(*names: str) -> Place:
    """What the last call of one of these names in the rest of the chain is given."""

    def place(call: Call) -> Value:
        found = [later.argument(0) for later in call.later() if later.name in names]
        return found[-1] if found else Value(call.source)

    return place


def _method(call: Call) -> Value:
    return call.argument(0) if len(call.arguments) > 1 else _after("method")(call)


def _read_sub_routers(routing: Routing, source: Source) -> None:
    routers = routing.routers(source)
    for call in source.calls(("route",)):
        if given := _after("subRouter")(call):
            prefix = call.argument(0).path().rstrip("*/")
            routing.mount(routers.under(call).key, prefix, routers.of(given, call.owner).key)


_HANDLER = _after("handler", "blockingHandler", "respond", "coHandler")


def _own_handler(call: Call) -> Value:
    """A library's handler on `route` is nearly always middleware."""
    return _HANDLER(call) if handler_of(_HANDLER(call), call.owner) else Value(call.source)


VERTX = Framework(
    name="vertx",
    family="java",
    hints=(r"io\.vertx\.(?:\w+\.)?ext\.web",),
    mounts=[Mount("mountSubRouter", router=argument(1), prefix=argument(0))],
    routes=[
        *by_verb(VERBS, argument(0), _HANDLER),
        Route("route", argument(-1), _own_handler, method=ANY, methods=_method),
    ],
    read=_read_sub_routers,
)
