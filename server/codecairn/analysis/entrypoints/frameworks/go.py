"""Gin, chi and Go's net/http, and the routers that are written like them."""

import re
from collections.abc import Sequence

from codecairn.analysis.entrypoints.handlers import handler_of, is_function, method_of
from codecairn.analysis.entrypoints.routers import Router, Routers
from codecairn.analysis.entrypoints.routing import ANY, METHODS, Framework, Key, Routing, joined
from codecairn.analysis.entrypoints.syntax import Call, Source, Value
from codecairn.facts import expressions as op

_VERBS = (*METHODS, *map(str.title, METHODS), "Any", "All")
_LIBRARY = re.compile(r"gin-gonic|labstack/echo|gorilla/mux|go-chi|gofiber|httprouter|net/http")
_TITLED = ("chi", "fiber")
_NAMES = {"gin-gonic": "gin", "labstack/echo": "echo", "go-chi": "chi", "gofiber": "fiber"}


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    chained = (*_VERBS, "Use", "With", "Subrouter")
    routers = Routers(routing, groups=("Group", "PathPrefix"), chained=chained)
    for source in sources:
        for call in source.calls((*_VERBS, "Match", "Handle", "HandleFunc", "Mount")):
            if not call.receiver or len(call.arguments) < 2:
                continue
            if call.name == "Mount":
                child = routers.of(call.argument(1), call.owner).key
                routing.mount(_router(routing, routers, call).key, call.argument(0).path(), child)
            else:
                _add(routing, routers, call)


def _router(routing: Routing, routers: Routers, call: Call) -> Router:
    """Inside `r.Route("/a", func(r chi.Router) {...})`, the receiver is a router under "/a"."""
    block = next((c for c in call.enclosing() if _opens_block(c)), None)
    if block is None:
        return routers.of(call.receiver, call.owner)
    parent, key = _router(routing, routers, block), (block.source.file.path, block.number, "block")
    routing.mount(parent.key, block.argument(0).path() if block.arguments[1:] else "", key)
    return Router(key, parent.library)


def _opens_block(call: Call) -> bool:
    return call.name in ("Route", "Group") and type(call.argument(-1).term) is op.Function


def _limited_to(call: Call) -> list[str]:
    """The methods of gorilla's `r.HandleFunc(...).Methods("GET")`."""
    limits = (c for c in call.source.calls(("Methods",)) if c.receiver.call() == call)
    names = (name for limit in limits for given in limit.arguments for name in given.names())
    return [name.removeprefix("Method") for name in names]


def _add(routing: Routing, routers: Routers, call: Call) -> None:
    router = _router(routing, routers, call)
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
        methods = _limited_to(call) or [verb.strip() or ANY]
        path = rest[max(rest.find("/"), 0) :].removesuffix("{$}")
    if not library and not path.startswith("/"):
        return
    framework = (
        _NAMES.get(library[0], library[0]) if library else "net/http" if is_standard else "gin"
    )
    # Echo's middleware follows its handler, and Gin's goes before.
    value = call.argument(1 if framework == "echo" and call.name in _VERBS else -1)
    handler = handler_of(value, call.owner)
    handler = method_of(routing.sources, handler, "ServeHTTP") or handler
    # `Get` and `Post` are also what clients and maps have.
    if (
        call.name.upper() in METHODS
        and call.name.istitle()
        and framework not in _TITLED
        and not is_function(handler)
    ):
        return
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


_HINTS = (
    rf"\.(?:{'|'.join(METHODS)}|Any|Match|Handle|HandleFunc|Mount)\(",
    rf"\.(?:{'|'.join(_VERBS)})\([\w. +]*[\"`]/",
)
FRAMEWORK = Framework(("go",), "", _HINTS, _read)
