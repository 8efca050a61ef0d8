"""NestJS's controllers, under their modules' paths and the application's prefix."""

from collections.abc import Sequence

from codecairn.analysis.entrypoints.frameworks.express import LANGUAGES
from codecairn.analysis.entrypoints.routing import METHODS, Framework, Key, Routing, joined
from codecairn.analysis.entrypoints.syntax import Call, Source, Value
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.facts import expressions as op
from codecairn.facts.symbols import Symbol, is_type
from codecairn.files.paths import is_within

_VERBS = (*(method.title() for method in METHODS), "All", "Sse")


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    prefixes = {
        source.file.path.rpartition("/")[0]: call.argument(0).path()
        for source in sources
        for call in source.calls(("setGlobalPrefix",))
    }
    for source in sources:
        folders = [folder for folder in prefixes if is_within(source.file.path, folder)]
        application = ("nest", max(folders, key=len, default=None))
        routing.prefixes[application] = prefixes[max(folders, key=len)] if folders else ""
        for symbol in filter(is_type, source.file.symbols):
            routing.mount_by_default(application, "", symbol.id)
            for call in source.decorators(symbol, ("Controller",)):
                _controller(routing, symbol, call)
            for call in source.decorators(symbol, ("Module",)):
                for item in call.argument(0).field("controllers").items():
                    if (controller := item.definition()) is not None:
                        routing.mount(symbol.id, "", controller.id)
        for call in source.calls(("register", "forRoutes")):
            if call.receiver.written == "RouterModule":
                _modules(routing, application, "", call.argument(0))


def _controller(routing: Routing, controller: Symbol, decorator: Call) -> None:
    given = decorator.argument(0)
    bases = _paths(given.field("path") if type(given.term) is op.Record else given)
    for owner in (controller, *ancestors(routing.graph, controller)):
        for method in routing.graph.children(owner):
            for call in routing.sources[method.file].decorators(method, _VERBS):
                verb = "GET" if call.name == "Sse" else call.name
                for path in (joined(a, b) for a in bases for b in _paths(call.argument(0))):
                    routing.add("nestjs", call, controller.id, [verb], path.rstrip("/"), method)


def _modules(routing: Routing, application: Key, base: str, routes: Value) -> None:
    for route in routes.items():
        path = joined(base, route.field("path").path())
        if (module := (route.field("module") or route).definition()) is not None:
            routing.mount(application, path, module.id)
        if (children := route.field("children")).written.startswith("["):
            _modules(routing, application, path, children)


def _paths(value: Value) -> list[str]:
    return [item.path() for item in value.items()] or [""]


FRAMEWORK = Framework(LANGUAGES, "", ("@nestjs/", "@Controller"), _read)
