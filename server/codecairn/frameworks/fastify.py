"""Fastify."""

import re

from codecairn.base.paths import folder_of, step
from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind
from codecairn.frameworks.express import ALL_VERBS, HINTS, last_handler
from codecairn.frameworks.kit.framework import Framework, Mount, Route, argument, by_verb, option
from codecairn.frameworks.kit.handlers import exported_handler
from codecairn.frameworks.kit.routing import Routing, joined
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value


def _handler(call: Call) -> Value:
    """It comes last, or is among the options."""
    return call.argument(-1).field("handler") or last_handler(call)


def _read_autoloads(routing: Routing, source: Source) -> None:
    """@fastify/autoload registers each file below a folder, under the path of its own folder."""
    routers = routing.routers(source)
    for call in source.calls(("register",)):
        options = call.argument(1)
        if (given := options.field("dir").local().node) is None:
            continue
        parts = [n.text for n in given.walk() if n.kind == Kind.STRING and not n.children]
        top = step(folder_of(source.path), joined(".", *parts)) + "/"
        base, parent = options.field("options").field("prefix").path(), routers.under(call).key
        is_flat = options.field("dirNameRoutePrefix").written == "false"
        has_parameters = options.field("routeParams").written == "true"
        for path in [path for path in routing.graph.files if parts and path.startswith(top)]:
            folder = "" if is_flat else folder_of(path.removeprefix(top))
            folder = re.sub(r"(?<![^/])_", ":", folder) if has_parameters else folder
            plugin = exported_handler(routing.sources[path], "default")
            if isinstance(plugin, Symbol):
                own = routing.sources[path].file.symbols
                named = (routing.sources.initialiser(s) for s in own if s.name == "autoPrefix")
                prefix = next((value.path() for value in named), folder)
                routing.mount(parent, joined(base, prefix), (plugin.id, 0))


FASTIFY = Framework(
    name="fastify",
    family="typescript",
    hints=(*HINTS, r"\.register\(", r"\.route\("),
    library="fastify",
    guess=lambda call, handler: call.receiver.written == "fastify",
    chained=("withTypeProvider",),
    mounts=[Mount("register", argument(0), option(1, "prefix"), is_function=True)],
    routes=[
        *by_verb(ALL_VERBS, argument(0), _handler),
        Route("route", option(0, "url", "path"), option(0, "handler"), methods=option(0, "method")),
    ],
    read=_read_autoloads,
)
