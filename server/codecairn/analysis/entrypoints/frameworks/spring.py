"""Spring's request mappings, in Java and Kotlin."""

from collections.abc import Sequence

from codecairn.analysis.entrypoints.routing import ANY, METHODS, Framework, Routing, joined
from codecairn.analysis.entrypoints.syntax import Call, Source
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.facts.symbols import Symbol, is_type

_MAPPINGS = {f"{method.title()}Mapping": method for method in METHODS[:5]} | {"RequestMapping": ""}


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    for source in sources:
        for owner in filter(is_type, source.file.symbols):
            # A client's interface is annotated just as a controller is.
            if not any(source.decorators(owner, ("FeignClient",))):
                _controller(routing, source, owner)


def _controller(routing: Routing, source: Source, owner: Symbol) -> None:
    lineage = (owner, *ancestors(routing.graph, owner))
    outer = (c for s in lineage for c in routing.sources[s.file].decorators(s, ("RequestMapping",)))
    base = next(outer, None)
    for method in routing.graph.children(owner):
        for call in source.decorators(method, _MAPPINGS) if method.kind == "method" else ():
            verbs = [_MAPPINGS[call.name]] if _MAPPINGS[call.name] else _verbs(call) or _verbs(base)
            handler = _implementation(routing, method) if owner.kind == "interface" else method
            for path in (joined(a, b) for a in _paths(base) for b in _paths(call)):
                routing.add("spring", call, None, verbs or [ANY], path, handler)


def _implementation(routing: Routing, method: Symbol) -> Symbol:
    graph = routing.graph
    below = [s for s in graph.descendants(method) if not graph.files[s.file].is_test]
    return below[0] if len(below) == 1 else method


def _verbs(call: Call | None) -> list[str]:
    return call.argument(None, "method").names() if call else []


def _paths(call: Call | None) -> list[str]:
    return (
        [item.path() for item in call.argument(0, "value", "path").items()] or [""]
        if call
        else [""]
    )


FRAMEWORK = Framework(("java", "kotlin"), "", (r"Mapping\b",), _read)
