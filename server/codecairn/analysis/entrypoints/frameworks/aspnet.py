"""ASP.NET Core: controllers, by attribute or by convention, and minimal APIs."""

import re
from collections.abc import Sequence

from codecairn.analysis.entrypoints.handlers import handler_of
from codecairn.analysis.entrypoints.routers import Routers
from codecairn.analysis.entrypoints.routing import ANY, METHODS, Framework, Routing, joined
from codecairn.analysis.entrypoints.syntax import Call, Source
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.facts.symbols import Symbol

_VERBS = {f"Http{method.title()}": method for method in METHODS}
_MAPS = {f"Map{method.title()}": method for method in METHODS[:5]} | {"MapMethods": ""}
_CHAINED = (
    "WithTags", "WithName", "WithOpenApi", "WithGroupName", "WithMetadata", "WithSummary",
    "RequireAuthorization", "RequireCors", "RequireRateLimiting", "RequireHost", "AllowAnonymous",
    "AddEndpointFilter", "HasApiVersion", "WithApiVersionSet", "DisableAntiforgery",
)  # fmt: skip
_DEFAULT_PATTERN = "{controller}/{action}/{id?}"
_TOKEN = re.compile(r"\[(controller|action|area)\]|\{(controller|action|area)\b[^}]*\}", re.I)


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    routers = Routers(routing, groups=("MapGroup",), chained=_CHAINED)
    patterns = [
        call.argument(1, "pattern").text() or _DEFAULT_PATTERN
        for source in sources
        for call in source.calls(("MapControllerRoute", "MapDefaultControllerRoute"))
    ]
    for source in sources:
        for call in source.calls(_MAPS):
            if call.receiver and len(call.arguments) >= 2:
                router = routers.of(call.receiver, call.owner).key
                verbs = [_MAPS[call.name]] if _MAPS[call.name] else call.argument(1).names()
                handler = handler_of(call.argument(-1), call.owner)
                path = call.argument(0).path().rstrip("/")
                routing.add("aspnet", call, router, verbs, path, handler)
        for owner in source.file.symbols:
            if owner.kind == "class":
                _controller(routing, source, owner, patterns)


def _controller(routing: Routing, source: Source, owner: Symbol, patterns: list[str]) -> None:
    bases = [call.argument(0).path() for call in _inherited(routing, owner, "Route")]
    area = next((call.argument(0).path() for call in _inherited(routing, owner, "Area")), "")
    fitting = [p for p in patterns if "{action" in p and ("{area" in p) == bool(area)][:1]
    is_controller = owner.name.endswith("Controller") and "abstract " not in owner.signature
    for method in routing.graph.children(owner):
        if method.kind != "method" or any(source.decorators(method, ("NonAction",))):
            continue
        is_action = is_controller and re.match(r"public (?!static|override)", method.signature)
        names = {"controller": owner.name.removesuffix("Controller"), "area": area}
        renamed = [call.argument(0).path() for call in source.decorators(method, ("ActionName",))]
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
    routes = [(c.line, c.argument(0).path()) for c in source.decorators(method, ("Route",))]
    found = []
    for call in source.decorators(method, _VERBS):
        own = call.argument(0, "template").path()
        for _, template in [(0, own)] if own or not routes else routes:
            found.append((call.line, _VERBS[call.name], template))
    plain = routes or ([(method.line, "")] if is_action else [])
    return found or [(line, ANY, template) for line, template in plain]


def _inherited(routing: Routing, owner: Symbol, name: str) -> list[Call]:
    for symbol in (owner, *ancestors(routing.graph, owner)):
        if found := list(routing.sources[symbol.file].decorators(symbol, (name,))):
            return found
    return []


FRAMEWORK = Framework(
    ("csharp",), "", ("Controller", r"\[(?:Http|Route)", r"\.Map[GPDM]\w+\("), _read
)
