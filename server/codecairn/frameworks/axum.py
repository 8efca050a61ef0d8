"""axum's routers."""

from codecairn.frameworks.kit.framework import Framework, Mount, argument
from codecairn.frameworks.kit.handlers import handler_of
from codecairn.frameworks.kit.routing import VERBS, Routing
from codecairn.frameworks.kit.sources import Source

_VERBS = (*VERBS, "any", "trace")


def _read(routing: Routing, source: Source) -> None:
    """A route's methods are a chain of their own, as in `get(list).post(create).layer(auth)`."""
    for call in source.calls(("route",)):
        last = call.argument(1).call() if call.receiver else None
        for verb in reversed([last, *last.earlier()] if last else []):
            if verb.name in _VERBS and verb.arguments:
                router, path = routing.routers(source).under(call), call.argument(0).path()
                handler = handler_of(verb.argument(0), call.owner)
                routing.add("axum", call, router.key, [verb.name], path.rstrip("/"), handler)


AXUM = Framework(
    name="axum",
    family="rust",
    hints=(r"\.(?:route|nest)\(", r"Router\b[\s\S]{0,2000}?\.merge\("),
    chained=(
        "route", "layer", "route_layer", "with_state", "fallback", "clone", "into",
        "route_service", "nest_service", "fallback_service", "method_not_allowed_fallback",
    ),
    mounts=[Mount("nest", argument(1), prefix=argument(0)), Mount("merge", argument(0))],
    read=_read,
)  # fmt: skip
