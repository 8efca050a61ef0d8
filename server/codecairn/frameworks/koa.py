"""Koa's router. `use`, which mounts one router on another, is read as Express's is."""

import re

from codecairn.frameworks.express import ALL_VERBS, HINTS, last_handler
from codecairn.frameworks.kit.framework import (
    Framework,
    Route,
    by_verb,
    option,
)
from codecairn.frameworks.kit.routing import Routing
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value


def _read_prefixes(routing: Routing, source: Source) -> None:
    for call in source.calls(("prefix",)):
        router = routing.routers(source).under(call)
        if re.search(KOA.library, router.library):
            routing.prefixes[router.key] = call.argument(0).path()


def _path(call: Call) -> Value:
    """A route may have a name before its path."""
    is_named = len(call.arguments) > 2 and (call.argument(1).text() or "").startswith("/")
    return call.argument(int(is_named)) if len(call.arguments) > 1 else Value(call.source)


KOA = Framework(
    name="koa",
    family="typescript",
    hints=(*HINTS, "koa.router"),
    library="koa.router",
    prefix=option(0, "prefix"),
    chained=("prefix", "routes", "middleware"),
    routes=[*by_verb(ALL_VERBS, _path, last_handler), Route("del", _path, last_handler, "DELETE")],
    read=_read_prefixes,
)
