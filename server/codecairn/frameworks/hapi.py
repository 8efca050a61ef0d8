"""hapi, whose routes are objects with a method, a path and a handler."""

from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import handler_of
from codecairn.frameworks.kit.routing import Routing
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Value


def _read(routing: Routing, source: Source) -> None:
    routers = routing.routers(source)
    for call in source.calls(("route",)):
        for route in _routes(call.argument(0)):
            options = route.field("options", "config")
            handler = route.field("handler") or options.field("handler")
            path, router = route.field("path").text(), routers.under(call)
            is_ours = routers.framework_of(router.library) in (HAPI, None)
            if handler and path and path.startswith("/") and is_ours:
                at = (route.source.path, route.node.line if route.node else 1)
                answer = handler_of(handler, route.source.file.enclosing(at[1]))
                routing.add("hapi", at, router.key, route.field("method").names(), path, answer)
    for call in source.calls(("register",)):
        options = call.argument(0).field("routes") or call.argument(1).field("routes")
        plugin = call.argument(0).field("plugin") or call.argument(0)
        if (prefix := options.field("prefix")) and (function := plugin.field("register")):
            child = routers.first_parameter(function, call.owner)
            routing.mount(routers.under(call).key, prefix.path(), child)


def _routes(given: Value) -> list[Value]:
    """One route, a list of them, or those that a function returns."""
    function = handler_of(call.callee, call.owner) if (call := given.call()) else None
    if not isinstance(function, Symbol):
        return [given] if given.field("path") else given.items()
    source = given.source.sources[function.file]
    results = [
        source.value(node.child("value"))
        for node in source.syntax.of_kind(Kind.RETURN)
        if function.spans(node.line)
    ]
    return [route for result in results for route in result.items()]


HAPI = Framework(
    name="hapi",
    family="typescript",
    hints=(r"\.route\(", r"\.register\("),
    library="hapi",
    read=_read,
)
