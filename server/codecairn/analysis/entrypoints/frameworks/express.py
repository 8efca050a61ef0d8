"""Express, and the routers that are written like it."""

import re
from collections.abc import Sequence

from codecairn.analysis.entrypoints.handlers import Handler, handler_of, is_function
from codecairn.analysis.entrypoints.routers import Routers
from codecairn.analysis.entrypoints.routing import METHODS, Framework, Routing
from codecairn.analysis.entrypoints.syntax import Call, Source, Value
from codecairn.facts import expressions as op
from codecairn.facts.symbols import REST, Symbol

LANGUAGES = ("javascript", "typescript", "tsx")

_VERBS = (*(method.lower() for method in METHODS), "all")
_LIBRARY = re.compile(r"express|fastify|hono|koa.router|restify")
_ROUTER_NAME = re.compile(r"(?:app|router|routes?|server)$", re.IGNORECASE)


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    routers = Routers(routing, groups=("route",), chained=(*_VERBS, "use"))
    for source in sources:
        for call in source.calls((*_VERBS, "use")):
            # Most calls of these names are a map's or a client's, and reading words costs a parse.
            if not _may_route(call):
                continue
            if call.name == "use":
                _mount(routing, routers, call)
            else:
                _add(routing, routers, call)


def _may_route(call: Call) -> bool:
    callee = call.source.term(call.callee)
    if type(callee) is not op.Attr:
        return False
    is_chained = type(call.source.term(callee.owner)) is op.Call
    if (
        call.name != "use"
        and len(op.arguments_of(call.source.term(call.expr))) < 2
        and not is_chained
    ):
        return False
    inspection = call.source.inspection
    names = inspection.spelling(callee.owner).replace("()", "").split(".")
    return any(map(_ROUTER_NAME.search, names)) or bool(_LIBRARY.search(call.library))


def _add(routing: Routing, routers: Routers, call: Call) -> None:
    earlier = call.receiver.call()
    while earlier is not None and earlier.name in _VERBS:
        earlier = earlier.receiver.call()
    has_path = earlier is None or earlier.name != "route"
    if len(call.arguments) <= has_path:
        return
    router = routers.of(call.receiver, call.owner)
    handler, library = _handler(call, call.arguments[has_path:]), _LIBRARY.search(router.library)
    for given in call.argument(0).items() if has_path else [Value(call.source)]:
        path = given.path()
        is_path = (
            not has_path or path.startswith(("/", "*")) or (library and given.text() is not None)
        )
        if is_path and (library or is_function(handler)):
            framework = library[0] if library else "express"
            routing.add(framework, call, router.key, [call.name], path.rstrip("/"), handler)


def _handler(call: Call, arguments: list[Value]) -> Handler:
    """The last function, leaving out those of four parameters, which handle errors."""
    chain = [item for a in arguments for item in (a.items() if a.written[:1] == "[" else [a])]
    for value in reversed(chain):
        handler = handler_of(value, call.owner)
        if not isinstance(handler, Symbol):
            return handler
        detail = call.source.sources[handler.file].body.details[handler.index]
        if sum(not p.flags & REST for p in detail.parameters or ()) != 4:
            return handler
    return None


def _mount(routing: Routing, routers: Routers, call: Call) -> None:
    first = call.argument(0)
    prefixes = [item.text() for item in first.items()]
    if not any(prefixes):
        # `use(settings.root, router)`: what is neither code nor a router can only be a path.
        is_code = (
            first.call() or handler_of(first, call.owner) or routers.of(first, call.owner).library
        )
        is_path = len(call.arguments) > 1 and not is_code
        prefixes = [first.blank() if is_path else ""]
    parent = routers.of(call.receiver, call.owner).key
    for argument in call.arguments[any(prefixes) :]:
        child = routers.of(argument, call.owner).key
        for prefix in prefixes:
            routing.mount(parent, (prefix or "").rstrip("/"), child)


FRAMEWORK = Framework(
    LANGUAGES,
    "",
    (rf"\.(?:{'|'.join(_VERBS)}|route)\(\s*(?:[\"'`]/|[\"'`]\*|\[|[\w.]+\s*[,+])", r"\.use\("),
    _read,
)
