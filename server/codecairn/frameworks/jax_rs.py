"""JAX-RS (Jakarta REST), as in Jersey, Quarkus and Dropwizard."""

from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import implementation_of
from codecairn.frameworks.kit.routing import METHODS, Key, Routing
from codecairn.frameworks.kit.sources import Source, Sources


def _read(routing: Routing, source: Source) -> None:
    sources = routing.sources
    for call in source.decorators(("ApplicationPath",)):
        routing.prefixes[_application(source)] = call.argument(0, "value").path()
    for call in source.decorators(METHODS):
        method, owner = call.owner, source.file.symbols[call.owner.parent]
        if not sources.decorators(owner, ("RegisterRestClient",)):
            _mount(routing, source, owner)
            path, handler = _path(sources, method), implementation_of(routing.graph, method)
            routing.add("jax-rs", call, owner.id, [call.name], path, handler)
    # A method with a path and no verb hands the rest of the path to the class that it returns.
    for call in source.decorators(("Path",)):
        method = call.owner
        if method.kind == "method" and not sources.decorators(method, METHODS):
            _mount(routing, source, owner := source.file.symbols[method.parent])
            for resource in source.inspection.symbols(source.body.details[method.index].type):
                routing.mount(owner.id, _path(sources, method), resource.id)


def _mount(routing: Routing, source: Source, resource: Symbol) -> None:
    if routing.sources.inherited_decorators(resource, ("Path",)):
        routing.mount(_application(source), _path(routing.sources, resource), resource.id)


def _application(source: Source) -> Key:
    """Each module of a build is taken to be one application."""
    module, is_module, _ = f"/{source.path}".rpartition("/src/main/")
    return "jax-rs", module if is_module else ""


def _path(sources: Sources, symbol: Symbol) -> str:
    given = sources.inherited_decorators(symbol, ("Path",))
    return given[0].argument(0, "value").path().rstrip("/") if given else ""


JAX_RS = Framework(name="jax-rs", family="java", hints=(r"\.ws\.rs\b",), read=_read)
