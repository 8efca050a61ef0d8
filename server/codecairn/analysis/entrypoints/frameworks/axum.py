"""axum's routers."""

from collections.abc import Iterator, Sequence

from codecairn.analysis.entrypoints.handlers import handler_of
from codecairn.analysis.entrypoints.routers import Routers
from codecairn.analysis.entrypoints.routing import METHODS, Framework, Routing
from codecairn.analysis.entrypoints.syntax import Call, Source, Value

_VERBS = (*(method.lower() for method in METHODS), "any", "trace")
_CHAINED = (
    "route", "nest", "merge", "layer", "route_layer", "with_state", "fallback", "clone", "into",
    "route_service", "nest_service", "fallback_service", "method_not_allowed_fallback",
)  # fmt: skip


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    routers = Routers(routing, chained=_CHAINED)
    for source in sources:
        for call in source.calls(("route", "nest", "merge")):
            if not call.receiver or not call.arguments:
                continue
            router = routers.of(call.receiver, call.owner).key
            path = call.argument(0).path().rstrip("/") if call.name != "merge" else ""
            if call.name != "route":
                routing.mount(router, path, routers.of(call.argument(-1), call.owner).key)
                continue
            for verb in reversed(list(_verbs(call.argument(1)))):
                handler = handler_of(verb.argument(0), call.owner)
                routing.add("axum", call, router, [verb.name], path, handler)


def _verbs(value: Value) -> Iterator[Call]:
    """The calls of `get(list).post(create).layer(auth)` that name methods, last first."""
    while (call := value.call()) is not None:
        if call.name in _VERBS and call.arguments:
            yield call
        value = call.receiver


FRAMEWORK = Framework(
    ("rust",), "", (r"\.(?:route|nest)\(", r"Router\b[\s\S]{0,2000}?\.merge\("), _read
)
