"""What stands between a request and its handler: middleware, decorators, filters and checks."""

import re
from collections.abc import Iterator

from codecairn.base.words import split_words, word_set
from codecairn.facts.symbols import REFERS, VALUE_KINDS, Symbol, is_type
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.contracts.definitions import class_calls, definition_of, owner_of
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.routing import VERBS
from codecairn.frameworks.kit.sources import Source, Sources
from codecairn.frameworks.kit.values import Call, Value

#: Code to quote, or a name.
Guard = Node | str

_ACCESS = re.compile(
    r"auth(?!or\b|ors\b)|log(?:ged)? ?in|sign(?:ed)? in|permission|\b(?:roles?|admin|guards?|guest"
    r"|sudo|jwt|can|staff|superuser|moderator|secured|protect\w*|throttle|token|anonymous)\b"
    r"|current (?:active )?user|api key|rate limit"
    r"|\b(?:require|verify|ensure)s? (?!get|post|http|safe)"
)
_CHECK = re.compile(
    r"authorize|deny access.*|(?:check|require|ensure|assert|verify) .*"
    r"(?:permissions?|access|admin|role|authori[sz]ed)(?: or)?"
)
_DECLARING = re.compile(rf"(?i){'|'.join(VERBS)}|all|any|match|.*route|handle.*|.*resources?")
_ADDING = word_set("Use use With middleware route_layer layer")
_GROUPING = word_set("Group group Route Party")
_MOUNTING = word_set("include_router use")
_LISTING_KEYS = ("dependencies", "middleware", "preHandler", "onRequest", "beforeHandle")
_CLASS_FIELDS = word_set("permission_classes permission_required authentication_classes")
_FILTERS = word_set("before_action prepend_before_action before_filter")
_DEPENDENCY = re.compile(r"\b(?:Depends|Security)\(\s*([A-Za-z_][\w.]*)")
_FARTHEST = 12


def is_about_access(written: str) -> bool:
    """Whether a guard's name says that it decides who may call."""
    words = split_words(written)
    # `app.use(adminRoutes)` adds routes, and guards none.
    is_router = words[-1:] in (["router"], ["routes"], ["controller"])
    return not is_router and _ACCESS.search(" ".join(words)) is not None


def declaration_of(sources: Sources, route: EntryPoint) -> Call | None:
    """The call or decorator that adds a route."""
    source = sources[route.file]
    nodes = source.syntax.of_kind(Kind.CALL, Kind.DECORATOR)
    near = (source.call(node) for node in nodes if node.line <= route.line <= node.end_line)
    calls = [call for call in near if call.line == route.line]
    return next(
        (call for call in calls if _DECLARING.fullmatch(call.name)), next(iter(calls), None)
    )


def route_guards(declaration: Call) -> list[Guard]:
    """The middleware of a route and of the routers above it, outermost first."""
    found: list[Guard] = []
    for group in reversed([c for c in declaration.enclosing() if c.name in _GROUPING]):
        found += [*_of_router(group.receiver, group), *_listed(group)]
    found += [*_of_router(declaration.receiver, declaration), *_listed(declaration)]
    if declaration.node.kind == Kind.CALL and declaration.name.lower() in (*VERBS, "all", "any"):
        found += _nodes(declaration.arguments[1:-1])
    later = list(declaration.later())
    found += [n for call in later if call.name == "middleware" for n in _nodes(call.arguments)]
    lifted = [n for c in later if c.name == "withoutMiddleware" for n in _nodes(c.arguments)]
    return [g for g in found if isinstance(g, str) or g.written not in [n.written for n in lifted]]


def handler_guards(sources: Sources, handler: Symbol) -> list[Guard]:
    """Those that a handler and its class declare, and the checks that open its body."""
    source, owner = sources[handler.file], owner_of(sources, handler)
    classes = sources.lineage(owner)[::-1] if owner else []
    found: list[Guard] = []
    for holder in (*classes, handler):
        found += [call.node for call in sources[holder.file].decorators_by_owner.get(holder, ())]
    if owner:
        bases = (*sources.library_bases(owner), *(each.name for each in classes[:-1]))
        found += [base.rpartition(".")[2] for base in bases if base.endswith("Mixin")]
        fields = {m.name: m for c in classes for m in sources.members(c) if m.name in _CLASS_FIELDS}
        found += _nodes([sources.initialiser(field) for field in fields.values()])
        found += _filters(sources, classes, handler.name)
        found += _constructor_middleware(sources, owner, handler.name)
    found += _dependencies(sources, handler)
    function = definition_of(source, handler)
    return [*found, *(_checks(function) if function and not is_type(handler) else ())]


def _of_router(router: Value, at: Call, room: int = _FARTHEST) -> list[Guard]:
    """Middleware counts only if it is added before `at`, and on every way there."""
    source, node = router.source, router.node
    if node is None or not room:
        return []
    if node.kind == Kind.CALL:
        call = source.call(node)
        given = call.arguments if call.name in _ADDING else []
        given = call.arguments[1:] if call.name in _GROUPING else given
        return [*_of_router(call.receiver, call, room - 1), *_listed(call), *_nodes(given)]
    if node.kind != Kind.NAME:
        return []
    binding, around = source.binding(node), set(at.node.ancestors())
    added = [
        call
        for call in source.calls(_ADDING)
        if (name := call.node.receiver) and name.kind == Kind.NAME and name.text == node.text
        if call.node.end <= at.node.start and source.binding(name) is binding
        if all(branch in around for _, branch in call.node.guards())
        # With a path before it, it is for other routes, or is a router.
        if call.arguments and call.arguments[0].text() is None
    ]
    made = router.held()
    inherited = _of_router(made, made.call() or at, room - 1) if made else []
    return [
        *_of_mount(router, room - 1),
        *inherited,
        *(guard for call in added for guard in _nodes(call.arguments)),
    ]


def _of_mount(router: Value, room: int) -> list[Guard]:
    """What is put before a router where it is mounted, if that is in one place."""
    sources, variable = router.source.sources, router.definition()
    mounts = []
    for edge in sources.graph.incoming(variable) if variable and not variable.parent else ():
        path = sources.graph.symbol(edge.source).file
        if edge.kind == REFERS and not sources.graph.files[path].is_test:
            given = sources[path].syntax.at(edge.line, edge.column)
            given = given.parent if given.role == "name" and given.parent else given
            if given.role == "argument" and given.parent and given.parent.name in _MOUNTING:
                mounts.append((sources[path].call(given.parent), given))
    if len(mounts) != 1:
        return []
    ((mount, given),) = mounts
    before = [v for v in mount.arguments if v.node and v.node.end <= given.start and not v.text()]
    return [*_of_router(mount.receiver, mount, room), *_listed(mount), *_nodes(before)]


def _listed(call: Call) -> list[Node]:
    maps = (given for given in call.arguments if given.kind == Kind.MAP)
    return _nodes([call.argument(None, *_LISTING_KEYS), *(m.field(*_LISTING_KEYS) for m in maps)])


def _nodes(values: list[Value]) -> list[Node]:
    """A function that is written in place has no name to tell."""
    nodes = (item for v in values if v.node for item in v.node.all("item") or [v.node])
    return [node for node in nodes if node.kind not in (Kind.FUNCTION, Kind.PAIR, Kind.LIST)]


def _filters(sources: Sources, classes: list[Symbol], action: str) -> list[str]:
    names: dict[str, None] = {}
    for call in (c for owner in classes for c in class_calls(sources[owner.file], owner)):
        only, others = (call.argument(None, key).names() for key in ("only", "except"))
        if (only and action not in only) or action in others:
            continue
        for name in (
            given.node.text for given in call.arguments if _is_symbol(given) and given.node
        ):
            if call.name in _FILTERS and not call.argument(None, "if", "unless"):
                names[name] = None
            elif call.name == "skip_before_action":
                names.pop(name, None)
    return list(names)


def _is_symbol(value: Value) -> bool:
    return re.fullmatch(r":\w+[?!]?", value.written) is not None


def _constructor_middleware(sources: Sources, owner: Symbol, action: str) -> Iterator[Node]:
    source = sources[owner.file]
    for call in source.calls(("middleware",)):
        if call.owner.kind != "constructor" or call.owner.parent != owner.index:
            continue
        limits = {name: call.argument(1).field(name).names() for name in ("only", "except")}
        for later in call.later():
            limits[later.name] = [name for given in later.arguments for name in given.names()]
        is_for_it = action in (limits["only"] or [action]) and action not in limits["except"]
        if is_for_it and (given := call.argument(0).node) and not any(call.node.guards()):
            yield from _checks(given) if given.kind == Kind.FUNCTION else _nodes(call.arguments[:1])


def _dependencies(sources: Sources, handler: Symbol) -> Iterator[str]:
    """Those of its parameters, also through an alias such as `CurrentUser`."""
    source: Source = sources[handler.file]
    function = definition_of(source, handler)
    body = function.child("body") if function else None
    if function is None or body is None:
        return
    header = source.syntax.source[function.start : body.start].decode(errors="replace")
    yield from _DEPENDENCY.findall(header)
    for name in dict.fromkeys(re.findall(r":\s*([A-Z]\w+)\s*[,)=]", header)):
        alias = source.inspection.export(name)
        if alias and alias.kind in VALUE_KINDS | {"type"}:
            yield from _DEPENDENCY.findall(sources.initialiser(alias).written)


def _checks(function: Node) -> Iterator[Node]:
    """The calls that test a permission whatever branch is taken."""
    for node in function.walk():
        if node.kind == Kind.CALL and _CHECK.fullmatch(" ".join(split_words(node.name))):
            is_statement = node.role in ("", "body")
            if is_statement and all(outer is function for outer, _ in node.guards()):
                yield node
