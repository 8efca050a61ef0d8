"""Ktor, whose routes are nested blocks."""

import re
from collections.abc import Sequence

from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import handler_of
from codecairn.frameworks.kit.routing import VERBS, Key, Routing
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value

_VERBS = {verb: verb for verb in VERBS} | {"webSocket": "WS", "sse": "GET"}


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    holders: dict[str, list[Symbol]] = {}
    for source in sources:
        for call in source.calls((*_VERBS, "route")):
            given = call.argument(0, "path") if call.node.arguments else Value(source)
            # A typed resource has its path on its class, and a client's `get` has a receiver.
            is_typed = not given and call.node.written.startswith(f"{call.name}<")
            is_typed = is_typed and source.mentions(("ktor.server.resources", "locations"))
            if call.receiver or not call.node.child("block") or is_typed:
                continue
            parent, path = _around(call), given.path().rstrip("/")
            if call.name == "route":
                routing.mount(parent, path, call.key)
            else:
                handler = handler_of(call.argument(-1), call.owner)
                routing.add("ktor", call, parent, [_VERBS[call.name]], path, handler)
        for symbol in source.file.symbols:
            if re.search(r"\bRout(?:e|ing)\.", symbol.signature):
                holders.setdefault(symbol.name, []).append(symbol)
    # The routes of `fun Route.users()` are under the block that calls it.
    for source in sources:
        for call in source.calls(holders):
            meant, namesakes = call.callee.definition(), holders[call.name]
            if function := meant or (namesakes[0] if len(namesakes) == 1 else None):
                routing.mount(_around(call), "", function.id)


def _around(call: Call) -> Key:
    block = next((outer for outer in call.enclosing() if outer.name == "route"), None)
    return block.key if block else call.owner.id


KTOR = Framework(
    name="ktor", family="java", hints=(r"io\.ktor\.(?:server\.)?(?:routing|\*)",), read_all=_read
)
