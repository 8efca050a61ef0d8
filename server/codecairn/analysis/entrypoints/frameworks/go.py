"""Gin and Go's net/http, and the routers that are written like them."""

import re
from collections.abc import Sequence

from codecairn.analysis.entrypoints.handlers import handler_of, method_of
from codecairn.analysis.entrypoints.routers import Routers
from codecairn.analysis.entrypoints.routing import ANY, METHODS, Framework, Key, Routing, joined
from codecairn.analysis.entrypoints.syntax import Call, Source, Value

_VERBS = (*METHODS, "Any")
_LIBRARY = re.compile(r"gin-gonic|labstack/echo|gorilla/mux|net/http")
_NAMES = {"gin-gonic": "gin", "labstack/echo": "echo"}


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    chained = (*_VERBS, "Use", "Subrouter")
    routers = Routers(routing, groups=("Group", "PathPrefix"), chained=chained)
    for source in sources:
        for call in source.calls((*_VERBS, "Match", "Handle", "HandleFunc")):
            if call.receiver and len(call.arguments) >= 2:
                _add(routing, routers, call)


def _add(routing: Routing, routers: Routers, call: Call) -> None:
    router = routers.of(call.receiver, call.owner)
    library = _LIBRARY.search(router.library or call.library)
    methods, given = [call.name], call.argument(0)
    if call.name in ("Match", "Handle") and len(call.arguments) > 2:
        methods, given = [n.removeprefix("Method") for n in given.names()], call.argument(1)
    path = given.text()
    if path is None:
        return
    is_standard = call.name.startswith("Handle") and len(call.arguments) == 2
    if is_standard:
        # A pattern is `[METHOD ][host]/path`.
        verb, _, rest = path.rpartition(" ")
        methods, path = [verb.strip() or ANY], rest[max(rest.find("/"), 0) :].removesuffix("{$}")
    if not library and not path.startswith("/"):
        return
    framework = (
        _NAMES.get(library[0], library[0]) if library else "net/http" if is_standard else "gin"
    )
    # Echo's middleware follows its handler, and Gin's goes before.
    value = call.argument(1 if framework == "echo" and call.name in _VERBS else -1)
    handler = handler_of(value, call.owner)
    handler = method_of(routing.sources, handler, "ServeHTTP") or handler
    inner = _delegate(routing, routers, router.key, value, call) if is_standard else None
    routing.add(framework, call, router.key, methods, path, handler, unless=inner)


def _delegate(routing: Routing, routers: Routers, parent: Key, value: Value, call: Call) -> Key:
    """A mux that is given as a handler sees the whole path, less what `StripPrefix` takes off."""
    prefix = ""
    while (wrapper := value.call()) is not None and _wraps(wrapper):
        if wrapper.name == "StripPrefix":
            prefix = joined(prefix, wrapper.argument(0).path())
        value = wrapper.argument(-1)
    child = routers.of(value, call.owner).key
    routing.mount(parent, prefix, child)
    return child


def _wraps(call: Call) -> bool:
    inner = call.argument(-1)
    is_mux = "Mux" in call.source.inspection.library_name(inner.expr)
    return call.name == "StripPrefix" or is_mux or "StripPrefix(" in inner.written


FRAMEWORK = Framework(("go",), "", (rf"\.(?:{'|'.join(_VERBS)}|Match|Handle|HandleFunc)\(",), _read)
