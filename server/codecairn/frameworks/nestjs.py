"""NestJS's controllers, under their modules' paths and the application's prefix."""

from collections.abc import Sequence

from codecairn.base.paths import folder_of
from codecairn.facts.symbols import Symbol, is_type
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.routing import METHODS, Key, Routing, joined
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value

_VERBS = (*(method.title() for method in METHODS), "All", "Sse")


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    prefixes = {
        folder_of(source.path): call.argument(0).path()
        for source in sources
        for call in source.calls(("setGlobalPrefix",))
    }
    for source in sources:
        folders = [
            folder for folder in prefixes if source.path.startswith(joined(folder, "/").lstrip("/"))
        ]
        application = ("nest", max(folders, key=len, default=None))
        routing.prefixes[application] = prefixes[max(folders, key=len)] if folders else ""
        for symbol in filter(is_type, source.file.symbols):
            routing.mount_by_default(application, "", symbol.id)
            for call in routing.sources.decorators(symbol, ("Controller",)):
                _controller(routing, symbol, call)
            for call in routing.sources.decorators(symbol, ("Module",)):
                for item in call.argument(0).field("controllers").items():
                    if (controller := item.definition()) is not None:
                        routing.mount(symbol.id, "", controller.id)
        for call in source.calls(("register", "forRoutes")):
            if call.receiver.written == "RouterModule":
                _modules(routing, application, "", call.argument(0))


def _controller(routing: Routing, controller: Symbol, decorator: Call) -> None:
    given = decorator.argument(0)
    bases = _paths(given.field("path") if given.kind == Kind.MAP else given)
    for owner in routing.sources.lineage(controller):
        for method in routing.graph.children(owner):
            for call in routing.sources.decorators(method, _VERBS):
                verb = "GET" if call.name == "Sse" else call.name
                for path in (joined(a, b) for a in bases for b in _paths(call.argument(0))):
                    routing.add("nestjs", call, controller.id, [verb], path.rstrip("/"), method)


def _modules(routing: Routing, application: Key, base: str, routes: Value) -> None:
    for route in routes.items():
        path = joined(base, route.field("path").path())
        if (module := (route.field("module") or route).definition()) is not None:
            routing.mount(application, path, module.id)
        if (children := route.field("children")).kind == Kind.LIST:
            _modules(routing, application, path, children)


def _paths(value: Value) -> list[str]:
    return [item.path() for item in value.items()] or [""]


NESTJS = Framework(
    name="nestjs", family="typescript", hints=("@nestjs/", "@Controller"), read_all=_read
)
