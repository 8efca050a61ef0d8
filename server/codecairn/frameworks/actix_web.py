"""actix-web: handlers with attributes, and the scopes and resources that hold them."""

from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.framework import Framework, Mount, argument
from codecairn.frameworks.kit.handlers import handler_of
from codecairn.frameworks.kit.routing import ANY, VERBS, Routing
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value


def _read(routing: Routing, source: Source) -> None:
    for call in source.decorators((*VERBS, "route")):
        pairs = [node for node in call.node.all("argument") if node.kind == Kind.PAIR]
        listed = [
            source.value(pair.child("value")).path() for pair in pairs if pair.name == "method"
        ]
        path = call.argument(0).path()
        routing.add("actix-web", call, call.owner.id, listed or [call.name], path, call.owner)
    for call in source.calls(("to", *VERBS)):
        if call.arguments and call.receiver:
            _add(routing, call)


def _add(routing: Routing, call: Call) -> None:
    """`resource("/a").to(handler)`, or `web::get().to(handler)` inside a call of `route`."""
    start = next((c for c in call.earlier() if c.name in ("resource", *VERBS, "route")), None)
    earliest = [call, *call.earlier()][-1]
    if earliest.name == "resource":
        holder, method, path = call, ANY if call.name == "to" else call.name, ""
    elif (
        call.name == "to"
        and start
        and (outer := next(call.enclosing(), None))
        and outer.name == "route"
    ):
        holder, method = outer, start.name
        path = outer.argument(0).path() if len(outer.arguments) > 1 else ""
    else:
        return
    router = routing.routers(call.source).under(holder)
    handler = handler_of(call.argument(0), call.owner)
    routing.add("actix-web", holder, router.key, [method], path, handler)


def _prefix(call: Call) -> Value:
    return call.argument(0) if call.name in ("scope", "resource") else Value(call.source)


ACTIX_WEB = Framework(
    name="actix-web",
    family="rust",
    hints=("actix_web",),
    prefix=_prefix,
    chained=(
        *VERBS,
        "to",
        "route",
        "wrap",
        "wrap_fn",
        "app_data",
        "guard",
        "name",
        "default_service",
    ),
    mounts=[
        Mount("service", router=argument(0)),
        Mount("configure", router=argument(0), is_function=True),
    ],
    read=_read,
)
