"""Flask and FastAPI, and the frameworks that are written like them."""

from collections.abc import Sequence

from codecairn.analysis.entrypoints.handlers import Handler, handler_of, method_of
from codecairn.analysis.entrypoints.routers import Routers
from codecairn.analysis.entrypoints.routing import METHODS, Framework, Routing
from codecairn.analysis.entrypoints.syntax import Call, Source

_VERBS = tuple(method.lower() for method in METHODS)
_DECORATORS = (*_VERBS, "route", "api_route", "websocket")
_ADDERS = ("add_url_rule", "add_api_route", "add_resource")
_MOUNTS = ("register_blueprint", "include_router", "mount")
_LIBRARIES = ("flask", "fastapi", "quart", "starlette", "sanic", "apiflask")


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    routers = Routers(routing, prefix_keywords=("url_prefix", "prefix"))
    for source in sources:
        for symbol in source.file.symbols:
            for call in source.decorators(symbol, _DECORATORS):
                _add(routing, routers, call, symbol)
        for call in source.calls(_ADDERS):
            view = call.argument(2, "view_func") if call.name == "add_url_rule" else None
            at = 0 if call.name == "add_resource" else 1
            if view := call.argument(at, "endpoint") if view is None else view:
                _add(routing, routers, call, handler_of(view, call.owner))
        for call in source.calls(_MOUNTS):
            _mount(routing, routers, call)


def _add(routing: Routing, routers: Routers, call: Call, handler: Handler) -> None:
    given = call.argument(int(call.name == "add_resource"), "rule", "path")
    if not call.receiver or not given:
        return
    router, path = routers.of(call.receiver, call.owner), given.path()
    library = router.library.partition(".")[0].partition("_")[0]
    if library not in _LIBRARIES and not path.startswith("/"):
        return
    if given.text() is None and call.number >= 0:
        return  # a helper that adds whatever route it is given
    is_flask = call.name in ("route", "add_url_rule")
    framework = library if library in _LIBRARIES else "flask" if is_flask else ""
    methods = call.argument(None, "methods").names()
    if call.name in (*_VERBS, "websocket"):
        methods = ["WS" if call.name == "websocket" else call.name]
    members = {verb: method_of(routing.sources, handler, verb) for verb in _VERBS}
    for method in methods or [verb for verb in _VERBS if members[verb]] or ["GET"]:
        answer = members.get(method.lower()) or handler
        routing.add(framework, call, router.key, [method], path, answer)


def _mount(routing: Routing, routers: Routers, call: Call) -> None:
    if call.name == "mount":
        child, prefix = call.argument(1, "app"), call.argument(0, "path")
    else:
        child = call.argument(0, "blueprint", "router")
        prefix = call.argument(None, "url_prefix", "prefix")
    if child and call.receiver:
        parent = routers.of(call.receiver, call.owner).key
        replaces = call.name == "register_blueprint" and bool(prefix)
        routing.mount(parent, prefix.path(), routers.of(child, call.owner).key, replaces=replaces)


FRAMEWORK = Framework(
    ("python",),
    "",
    (rf"@[\w.]+\.(?:{'|'.join(_DECORATORS)})\(", rf"\.(?:{'|'.join((*_ADDERS, *_MOUNTS))})\("),
    _read,
)
