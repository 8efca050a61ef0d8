"""Spring's request mappings, in Java and Kotlin."""

from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import implementation_of
from codecairn.frameworks.kit.routing import ANY, METHODS, Routing, joined
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call

_MAPPINGS = {f"{method.title()}Mapping": method for method in METHODS[:5]} | {"RequestMapping": ""}


def _read(routing: Routing, source: Source) -> None:
    sources = routing.sources
    for call in source.decorators(_MAPPINGS):
        method, owner = call.owner, source.file.symbols[call.owner.parent]
        # A client's interface is annotated just as a controller is.
        if method.kind != "method" or sources.decorators(owner, ("FeignClient",)):
            continue
        base = next(iter(sources.inherited_decorators(owner, ("RequestMapping",))), None)
        verbs = [_MAPPINGS[call.name]] if _MAPPINGS[call.name] else _verbs(call) or _verbs(base)
        handler = implementation_of(routing.graph, method)
        for path in (joined(a, b) for a in _paths(base) for b in _paths(call)):
            routing.add("spring", call, None, verbs or [ANY], path, handler)


def _verbs(call: Call | None) -> list[str]:
    return call.argument(None, "method").names() if call else []


def _paths(call: Call | None) -> list[str]:
    given = call.argument(0, "value", "path").items() if call else []
    return [item.path() for item in given] or [""]


SPRING = Framework(name="spring", family="java", hints=(r"Mapping\b",), read=_read)
