"""Go's net/http and gorilla/mux. Other routers have their `Handle` and `HandleFunc` too."""

from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import handler_of, method_of
from codecairn.frameworks.kit.routing import ANY, METHODS, Key, Routing, joined
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call

#: For the calls that add a route, in any of Go's routers.
HINTS = (
    rf"\.(?:{'|'.join(METHODS)}|Any|Match|Handle|HandleFunc|Mount|Route|Group)\(",
    rf"\.(?:{'|'.join(map(str.title, METHODS))}|All)\([\w. +]*[\"`]/",
)


def _read(routing: Routing, source: Source) -> None:
    routers = routing.routers(source)
    for call in source.calls(("Handle", "HandleFunc")):
        pattern = call.argument(0).text() if call.receiver and len(call.arguments) == 2 else None
        if pattern is None:
            continue
        # A pattern is `[METHOD ][host]/path`.
        verb, _, rest = pattern.rpartition(" ")
        path = rest[max(rest.find("/"), 0) :].removesuffix("{$}")
        router = routers.under(call)
        framework = routers.framework_of(router.library or call.library)
        if framework or path.startswith("/"):
            handler = handler_of(call.argument(1), call.owner)
            handler = method_of(routing.sources, handler, "ServeHTTP") or handler
            name, methods = (framework or NET_HTTP).name, _limited_to(call) or [verb.strip() or ANY]
            inner = _delegate(routing, router.key, call)
            routing.add(name, call, router.key, methods, path, handler, unless=inner)


def _limited_to(call: Call) -> list[str]:
    """The methods of gorilla's `r.HandleFunc(...).Methods("GET")`."""
    limits = (later for later in call.later() if later.name == "Methods")
    return [name for limit in limits for given in limit.arguments for name in given.names()]


def _delegate(routing: Routing, parent: Key, call: Call) -> Key:
    """A mux that is given as a handler sees the whole path, less what `StripPrefix` takes off."""
    prefix, value = "", call.argument(1)
    while (wrapper := value.call()) is not None and _wraps(wrapper):
        if wrapper.name == "StripPrefix":
            prefix = joined(prefix, wrapper.argument(0).path())
        value = wrapper.argument(-1)
    child = routing.routers(call.source).of(value, call.owner).key
    routing.mount(parent, prefix, child)
    return child


def _wraps(call: Call) -> bool:
    inner = call.argument(-1)
    is_mux = "Mux" in call.source.inspection.library_name(inner.expr)
    return call.name == "StripPrefix" or is_mux or "StripPrefix(" in inner.written


NET_HTTP = Framework(name="net/http", family="go", hints=HINTS, library="net/http", read=_read)
GORILLA = Framework(
    name="gorilla/mux",
    family="go",
    library="gorilla/mux",
    groups=("PathPrefix",),
    chained=("Subrouter",),
)
