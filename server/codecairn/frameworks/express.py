"""Express and restify, with the parts that other routers for Node.js have copied."""

import re

from codecairn.facts.symbols import REST, Symbol
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.framework import (
    Framework,
    by_verb,
)
from codecairn.frameworks.kit.handlers import (
    Handler,
    handler_of,
    is_function,
)
from codecairn.frameworks.kit.routing import VERBS, Routing
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value

ALL_VERBS = (*VERBS, "all")
#: For a call of a verb with a path, and for `use`.
HINTS = (
    rf"\.(?:{'|'.join(ALL_VERBS)}|route)\(\s*(?:[\"'`]/|[\"'`]\*|\[|[\w.]+\s*[,+])",
    r"\.use\(",
)

_ROUTER_NAME = re.compile(r"(?:app|router|routes?|server)$", re.IGNORECASE)


def last_handler(call: Call) -> Value:
    """The last function, leaving out those of four parameters, which handle errors."""
    chain = [item for a in call.arguments for item in (a.items() if a.kind == Kind.LIST else [a])]
    for value in reversed(chain):
        handler = handler_of(value, call.owner)
        if not isinstance(handler, Symbol):
            return value
        detail = call.source.sources[handler.file].body.details[handler.index]
        if sum(not parameter.flags & REST for parameter in detail.parameters or ()) != 4:
            return value
    return Value(call.source)


def _is_on_route(call: Call) -> bool:
    """As in `app.route("/a").get(...).put(...)`."""
    start = next((earlier for earlier in call.earlier() if earlier.name not in ALL_VERBS), None)
    return start is not None and start.name == "route" and len(start.arguments) == 1


def _own_path(call: Call) -> Value:
    has_path = len(call.arguments) > 1 and not _is_on_route(call)
    return call.argument(0) if has_path else Value(call.source)


def _handler_on_route(call: Call) -> Value:
    return last_handler(call) if _is_on_route(call) else Value(call.source)


def _seems_route(call: Call, handler: Handler) -> bool:
    names = call.source.inspection.spelling(call.receiver.expr).replace("()", "").split(".")
    return is_function(handler) and any(map(_ROUTER_NAME.search, names))


def _read_mounts(routing: Routing, source: Source) -> None:
    """`use` takes any number of routers, maybe after a path or a list of paths."""
    routers = routing.routers(source)
    for call in filter(lambda call: call.receiver, source.calls(("use",))):
        if rows := _table_rows(call):
            for path, given in rows:
                child = routers.of(given, given.source.file.symbols[0]).key
                routing.mount(routers.under(call).key, path.path().rstrip("/"), child)
            continue
        first = call.argument(0)
        prefixes = [item.text() for item in first.items()]
        if not any(prefixes):
            # In `use(settings.root, router)`, what is neither code nor a router must be a path.
            is_path = len(call.arguments) > 1 and not (
                first.call()
                or handler_of(first, call.owner)
                or routers.of(first, call.owner).library
            )
            prefixes = [first.path() if is_path else ""]
        for given in call.arguments[any(prefixes) :]:
            child = routers.of(given, call.owner).key
            for prefix in prefixes:
                routing.mount(routers.under(call).key, (prefix or "").rstrip("/"), child)


def _table_rows(call: Call) -> list[tuple[Value, Value]]:
    """The paths and routers of `table.forEach(row => app.use(row.path, row.router))`."""
    loop = next((outer for outer in call.enclosing() if outer.name == "forEach"), None)
    if loop is None or len(call.node.arguments) < 2:
        return []
    path, router = call.node.arguments[0].name, call.node.arguments[-1].name
    rows = [(row.field(path), row.field(router)) for row in loop.receiver.items()]
    return [row for row in rows if all(row)]


#: `app.get("/a", middleware, handler)` and its like.
VERB_ROUTES = by_verb(ALL_VERBS, _own_path, last_handler)

EXPRESS = Framework(
    name="express",
    family="typescript",
    hints=HINTS,
    library="express",
    guess=_seems_route,
    groups=("route",),
    chained=("use",),
    routes=[*VERB_ROUTES, *by_verb(ALL_VERBS, None, _handler_on_route)],
    read=_read_mounts,
)
RESTIFY = Framework(
    name="restify", family="typescript", hints=HINTS, library="restify", routes=VERB_ROUTES
)
