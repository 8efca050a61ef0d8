"""ASP.NET Core: controllers, by attribute or by convention, and minimal APIs."""

import re
from collections.abc import Sequence

from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.framework import (
    Framework,
    Route,
    argument,
)
from codecairn.frameworks.kit.routing import ANY, METHODS, Routing, joined
from codecairn.frameworks.kit.sources import Source

_VERBS = {f"Http{method.title()}": method for method in METHODS}
_CHAINED = (
    "WithTags", "WithName", "WithOpenApi", "WithGroupName", "WithMetadata", "WithSummary",
    "RequireAuthorization", "RequireCors", "RequireRateLimiting", "RequireHost", "AllowAnonymous",
    "AddEndpointFilter", "HasApiVersion", "WithApiVersionSet", "DisableAntiforgery",
)  # fmt: skip
_DEFAULT_PATTERN = "{controller}/{action}/{id?}"
_TOKEN = re.compile(r"\[(controller|action|area)\]|\{(controller|action|area)\b[^}]*\}", re.I)


def _read_controllers(routing: Routing, sources: Sequence[Source]) -> None:
    patterns = [
        call.argument(1, "pattern").text() or _DEFAULT_PATTERN
        for source in sources
        for call in source.calls(("MapControllerRoute", "MapDefaultControllerRoute"))
    ]
    for source in sources:
        for owner in source.file.symbols:
            if owner.kind == "class":
                _controller(routing, source, owner, patterns)


def _controller(routing: Routing, source: Source, owner: Symbol, patterns: list[str]) -> None:
    inherited = routing.sources.inherited_decorators
    bases = [call.argument(0).path() for call in inherited(owner, ("Route",))]
    area = next((call.argument(0).path() for call in inherited(owner, ("Area",))), "")
    fitting = [p for p in patterns if "{action" in p and ("{area" in p) == bool(area)][:1]
    is_controller = owner.name.endswith("Controller") and "abstract " not in owner.signature
    for method in routing.graph.children(owner):
        if method.kind != "method" or source.sources.decorators(method, ("NonAction",)):
            continue
        is_action = is_controller and re.match(r"public (?!static|override)", method.signature)
        names = {"controller": owner.name.removesuffix("Controller"), "area": area}
        renamed = [
            call.argument(0).path() for call in source.sources.decorators(method, ("ActionName",))
        ]
        names["action"] = renamed[0] if renamed else method.name.removesuffix("Async")
        for line, verb, template in _templates(source, method, is_action=bool(is_action)):
            is_rooted = template.startswith(("/", "~/"))
            for base in [""] if is_rooted else bases or ([""] if template else fitting):
                path = _filled(joined(base, template.removeprefix("~")), names)
                routing.add("aspnet", (method.file, line), None, [verb], path, method)


def _filled(template: str, names: dict[str, str]) -> str:
    return _TOKEN.sub(lambda token: names[(token[1] or token[2]).lower()], template)


def _templates(source: Source, method: Symbol, *, is_action: bool) -> list[tuple[int, str, str]]:
    """A verb without a template applies to the method's `Route`s."""
    routes = [(c.line, c.argument(0).path()) for c in source.sources.decorators(method, ("Route",))]
    found = []
    for call in source.sources.decorators(method, _VERBS):
        own = call.argument(0, "template").path()
        for _, template in [(0, own)] if own or not routes else routes:
            found.append((call.line, _VERBS[call.name], template))
    plain = routes or ([(method.line, "")] if is_action else [])
    return found or [(line, ANY, template) for line, template in plain]


ASPNET = Framework(
    name="aspnet",
    family="csharp",
    hints=("Controller", r"\[(?:Http|Route)", r"\.Map[GPDM]\w+\("),
    groups=("MapGroup",),
    chained=_CHAINED,
    routes=[
        *(
            Route(f"Map{m.title()}", argument(0, "pattern"), argument(-1), method=m)
            for m in METHODS[:5]
        ),
        Route("MapMethods", argument(0, "pattern"), argument(-1), methods=argument(1)),
    ],
    read_all=_read_controllers,
)
