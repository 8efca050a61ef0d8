"""Routes: who may call them, what they take and return, how they fail and what they change."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from codecairn.analysis.entrypoints import EntryPoint
from codecairn.base.wording import listed
from codecairn.facts.edges import EXACT, POSSIBLE, Edge, via_name
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.contracts.definitions import definition_of
from codecairn.frameworks.contracts.exchanges import returned_by, taken_by
from codecairn.frameworks.contracts.guards import (
    Guard,
    declaration_of,
    handler_guards,
    is_about_access,
    route_guards,
)
from codecairn.frameworks.contracts.models import fields_of, written_at
from codecairn.frameworks.jobs import HANDED_OVER
from codecairn.frameworks.kit.values import Call
from codecairn.knowledge.redaction import WITHHELD, redact_route
from codecairn.knowledge.scan.application.code import (
    Code,
    Finding,
    RouteUse,
    entry_of,
    sentence,
    with_purpose,
)
from codecairn.knowledge.scan.application.models import field_summary
from codecairn.knowledge.scan.conditions import circumstances
from codecairn.knowledge.scan.failures import refusals_in
from codecairn.knowledge.scan.reading import is_product
from codecairn.knowledge.wording import shorten

_DEEPEST, _MOST_REACHED = 3, 40
_ABOUT_METHODS = re.compile(r"require_(?:GET|POST|safe|http_methods)|cors|api_view")


class Context(NamedTuple):
    """What the rest of the project says about some routes."""

    #: By a route's name, the summary of its OpenAPI operation.
    described: Mapping[str, str]
    #: By a definition's id, the settings that it reads.
    settings: Mapping[int, Sequence[str]]


def endpoint_findings(code: Code, routes: Iterable[EntryPoint], context: Context) -> list[Finding]:
    """One for each declaration, whatever number of paths and methods it stands for."""
    declared: dict[object, list[EntryPoint]] = defaultdict(list)
    for route in routes:
        handler = route.handler
        declared[route.file, route.line, handler and (handler.id, handler.line)].append(route)
    return [_finding(code, same, context) for same in declared.values()]


def _finding(code: Code, routes: list[EntryPoint], context: Context) -> Finding:
    route, handler = routes[0], routes[0].handler
    uses = tuple(RouteUse("serves", r.method, redact_route(r.path), r.line) for r in routes)
    names = [f"{use.method} {use.path}" for use in uses]
    declaration = declaration_of(code.sources, route) if route.framework else None
    if handler is None:
        return (
            Finding(route.file, None, uses) if not declaration else _bare(code, uses, declaration)
        )
    # A function written in place is a copy of the definition around it.
    is_named = handler.kind != "route" and handler.index > 0
    purpose = [re.sub(rf"^{re.escape(handler.name)} ", "", s) for s in code.sentences(handler)]
    described = context.described.get(route.name, "")
    if described and not (purpose and purpose[0].lower().rstrip(".") in described.lower()):
        purpose.insert(1, described)
    subject = f"Route {names[0]}" + f" is handled by {handler.qualified}" * is_named
    summary, rest = with_purpose(subject, purpose)
    guards = route_guards(declaration) if declaration else []
    guards += [g for g in handler_guards(code.sources, handler) if not _declares(g, route)]
    delegates = list(_delegates(code, handler))
    answering = [handler, *(delegate for delegate, _ in delegates)]
    reached = _reached(code, handler)
    detail = [
        rest,
        sentence("Also at", names[1:], 4),
        *_guarding(code, guards),
        sentence("It hands over to", (_delegation(code, handler, *d) for d in delegates), 4, "; "),
        *_exchange(code, route, answering, declaration),
        sentence("It can fail with", _failures(code, answering), 8, "; "),
        sentence("It reaches code that writes", _written(code, reached), 5),
        sentence("It can queue or trigger", _handed_over(code, reached), 4),
        sentence(
            "It reads the settings",
            (name for symbol in answering for name in context.settings.get(symbol.id, ())),
            5,
        ),
        f"{route.file}:{route.line}"
        + f", {handler.file}:{handler.line}" * (handler.file != route.file)
        + ".",
    ]
    symbols = [handler.qualified] * is_named
    entry = entry_of("behavior", summary, detail, 0.9, (route.file, handler.file), symbols)
    return Finding(route.file, entry, uses, tuple((handler.file, name) for name in symbols))


def _bare(code: Code, uses: tuple[RouteUse, ...], declaration: Call) -> Finding:
    """A library answers it, or it only redirects."""
    path, names = declaration.source.path, [f"{use.method} {use.path}" for use in uses]
    if "redirect" in declaration.node.written.lower():
        return Finding(path, None, uses)
    detail = [
        sentence("Also at", names[1:], 4),
        *_guarding(code, route_guards(declaration)),
        f"{path}:{declaration.line}.",
    ]
    return Finding(path, entry_of("behavior", f"Route {names[0]}", detail, 0.9, [path]), uses)


def _declares(guard: Guard, route: EntryPoint) -> bool:
    """Whether it is the decorator of this route, or of another of the handler's."""
    if isinstance(guard, str) or guard.kind != Kind.DECORATOR:
        return False
    first = next(iter(guard.arguments), None)
    return guard.line == route.line or (first is not None and first.text.startswith("/"))


def _guarding(code: Code, guards: Iterable[Guard]) -> list[str]:
    access, methods = [], []
    for guard in guards:
        text = guard if isinstance(guard, str) else code.quote(guard, 90)
        text = re.sub(r"^(?:\$this->|self\.|this\.)|^Depends\((.*)\)$", lambda m: m[1] or "", text)
        name = text if isinstance(guard, str) or guard.kind == Kind.STRING else guard.dotted
        if text.strip("\"'") == WITHHELD:
            continue
        if _ABOUT_METHODS.fullmatch(name):
            methods.append(f"`{text}`")
        elif is_about_access(text if text.isidentifier() else name or text):
            access.append(f"`{text}`")
    return [
        sentence("Access goes through", access, 6),
        sentence("Its methods are set by", methods, 2),
    ]


def _calls(code: Code, symbol: Symbol) -> list[Edge]:
    """Those in its body: decorators come before the line of its name."""
    edges = code.sources[symbol.file].file.resolution.edges
    return [
        edge
        for edge in edges
        if edge.kind == CALLS and edge.source == symbol.id
        if symbol.line <= edge.line <= symbol.end_line
    ]


def _delegates(code: Code, handler: Symbol) -> Iterator[tuple[Symbol, Node]]:
    """The functions that are given the request, and whose answers the handler returns."""
    source = code.sources[handler.file]
    parameters = source.body.details[handler.index].parameters or ()
    request = next((p.name for p in parameters if p.name.lstrip("$") in ("request", "req")), None)
    for edge in _calls(code, handler) if request and handler.kind != "route" else ():
        target = code.graph.symbol(edge.target)
        if edge.confidence != POSSIBLE and edge.site >= 0 and target.kind == "function":
            call = source.call_of(source.body.sites[edge.site])
            is_returned = call and call.node.parent and call.node.parent.kind == Kind.RETURN
            if (
                call
                and is_returned
                and call.argument(0).written == request
                and target is not handler
            ):
                yield target, call.node


def _delegation(code: Code, handler: Symbol, delegate: Symbol, call: Node) -> str:
    when = circumstances(code.scanned(handler.file), call, handler).when
    guarded = _guarding(code, handler_guards(code.sources, delegate))[0].removesuffix(".")
    return (
        delegate.name + f" when {when}" * ("method" in when) + f" (a{guarded[1:]})" * bool(guarded)
    )


def _exchange(
    code: Code, route: EntryPoint, answering: list[Symbol], declaration: Call | None
) -> list[str]:
    is_decorated = declaration is not None and declaration.node.kind == Kind.DECORATOR
    in_path = set(re.findall(r"\w+", route.path))
    takes, returns = [], []
    for symbol in answering:
        source = code.sources[symbol.file]
        models, inputs = taken_by(source, symbol, by_parameters=is_decorated)
        takes += [_outlined(code, model) for model in models]
        takes += [
            name + f" ({', '.join(rules)})" * bool(rules)
            for name, rules in inputs.items()
            if rules or name not in in_path
        ]
        returns += [model.name for model in returned_by(source, symbol, declaration)]
    return [sentence("It takes", takes, 14), sentence("It returns", returns, 3)]


def _outlined(code: Code, model: Symbol) -> str:
    fields = [field_summary(field) for field in fields_of(code.sources, model)]
    return f"{model.name} {{{listed(fields, 12)}}}" if fields else model.name


def _failures(code: Code, answering: list[Symbol]) -> Iterator[str]:
    """Those of its own code, and those that end the request from a function that it calls."""
    found: dict[int, dict[str, None]] = defaultdict(dict)
    syntax = code.sources[answering[0].file].syntax
    called = (
        code.graph.symbol(edge.target)
        for edge in _calls(code, answering[0])
        if edge.confidence == EXACT and not _may_be_caught(syntax.at(edge.line, edge.column))
    )
    for symbol in dict.fromkeys([*answering, *(s for s in called if s.kind in CALLABLE_KINDS)]):
        function = definition_of(code.sources[symbol.file], symbol)
        refusals = refusals_in(code.scanned(symbol.file), function) if function else ()
        for node, status, message in refusals:
            exits = {outer.kind for outer in node.ancestors()}
            is_lost = Kind.RETURN in exits and symbol not in answering
            is_lost = is_lost or (Kind.RAISE in exits and _may_be_caught(node))
            if not is_lost and (status != 500 or message):
                found[status][message] = None
    for status, messages in sorted(found.items()):
        quoted = [f'"{shorten(message, 90)}"' for message in messages if message]
        yield f"{status} {listed(quoted, 3)}".rstrip()


def _may_be_caught(node: Node) -> bool:
    return any(
        o.kind == Kind.TRY and o.child("handler") and i.role == "body" for o, i in node.guards()
    )


def _reached(code: Code, handler: Symbol) -> list[Symbol]:
    """The handler and the functions a few calls from it. A method's only implementation counts."""
    depths = {handler: 0}
    for symbol in (waiting := [handler]):
        edges = _calls(code, symbol) if depths[symbol] < _DEEPEST else []
        guesses = [e.site for e in edges if e.confidence == POSSIBLE]
        for edge in edges:
            target = code.graph.symbol(edge.target)
            is_only = via_name(edge.via) == "override" and guesses.count(edge.site) == 1
            is_sure = edge.confidence != POSSIBLE or is_only
            is_run = target.kind in CALLABLE_KINDS and via_name(edge.via) not in HANDED_OVER
            is_new = target not in depths and len(depths) < _MOST_REACHED
            if is_sure and is_run and is_new and is_product(target.file):
                depths[target] = depths[symbol] + 1
                waiting.append(target)
    return waiting


def _written(code: Code, reached: list[Symbol]) -> Iterator[str]:
    for symbol in reached:
        source = code.sources[symbol.file]
        for site in source.body.sites:
            if symbol.line <= site.line <= symbol.end_line and (model := written_at(source, site)):
                yield model.name


def _handed_over(code: Code, reached: list[Symbol]) -> Iterator[str]:
    for edge in (edge for symbol in reached for edge in _calls(code, symbol)):
        if edge.via and via_name(edge.via) in HANDED_OVER:
            consumer = code.graph.symbol(edge.target)
            code.depend_on(consumer.file)
            yield consumer.qualified
