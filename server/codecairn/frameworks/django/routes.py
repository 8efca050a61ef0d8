"""Django's URL patterns, and the routers of Django REST framework."""

import re
from collections.abc import Iterator

from codecairn.facts.symbols import Symbol, is_type
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.handlers import (
    Handler,
    handler_of,
    method_of,
)
from codecairn.frameworks.kit.routing import ANY, VERBS, Key, Routing, joined
from codecairn.frameworks.kit.sources import Source, Sources
from codecairn.frameworks.kit.values import Call, Value

_PATTERNS = ("path", "re_path", "url")
_VERBS = VERBS[:5]
_GROUP = re.compile(r"\(\?P<(\w+)>(?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))*\)")
#: The library's generic views that answer each method.
_GENERIC = {
    "get": r"(Template|Redirect|Detail|Archive|Form|Create|Update|Delete|Login)View$|List|Retrieve",
    "post": r"(Form|Update|Delete|Login|Logout)View$|Create",
    "put": r"Update\w*APIView$",
    "patch": r"Update\w*APIView$",
    "delete": r"Destroy\w*APIView$",
}
_LIMITERS = {"require_GET": ["GET"], "require_POST": ["POST"], "require_safe": ["GET"]}
#: A view set's action, its method, whether it is about one object, and the bases that supply it.
_ACTIONS = (
    ("list", "GET", False, ("ModelViewSet", "ListModelMixin")),
    ("create", "POST", False, (".ModelViewSet", "CreateModelMixin")),
    ("retrieve", "GET", True, ("ModelViewSet", "RetrieveModelMixin")),
    ("update", "PUT", True, (".ModelViewSet", "UpdateModelMixin")),
    ("partial_update", "PATCH", True, (".ModelViewSet", "UpdateModelMixin")),
    ("destroy", "DELETE", True, (".ModelViewSet", "DestroyModelMixin")),
)


def read_routes(routing: Routing, source: Source) -> None:
    for symbol in source.file.symbols:
        if symbol.qualified == "app_name" and (name := source.sources.initialiser(symbol).text()):
            routing.namespaces[source.path] = f"{name}:"
    for call in filter(_is_pattern, source.calls(_PATTERNS)):
        _pattern(routing, call)
    for call in source.calls(("register",)):
        router = routing.routers(source).under(call)
        if router.library.startswith("rest_framework"):
            routing.mount_by_default(source.path, "", router.key)
            _view_set(routing, router.key, call)


def _is_pattern(call: Call) -> bool:
    if call.name not in _PATTERNS or not call.argument(1, "view"):
        return False
    own = call.callee.definition()
    return (own.file.replace("/", ".") if own else call.library).startswith("django.")


def _pattern(routing: Routing, call: Call) -> None:
    given, view = call.argument(0, "route"), call.argument(1, "view")
    path = given.path() if call.name == "path" else _readable(given.path())
    around = next(filter(_is_pattern, call.enclosing()), None)
    parent = around.key if around else _list(routing, call.owner)
    include = view.call()
    if include is not None and include.name == "include":
        pair = include.argument(0).items() if include.argument(0).written[:1] == "(" else []
        name = include.argument(1, "namespace").text() or (pair[1].text() if pair[1:] else "")
        namespace = f"{name}:" if name else ""
        routing.mount(parent, path, call.key, namespace=namespace)
        for child in _included(routing, include):
            routing.mount(parent, path, child, namespace=namespace)
        return
    if given.text() is None:
        return  # a helper that makes whatever pattern it is asked for
    handler = handler_of(view, call.owner)
    answers: dict[str, Handler] = {}
    if isinstance(handler, Symbol) and is_type(handler):
        actions = include.argument(0) if include and include.name == "as_view" else None
        answers = _answers(routing.sources, handler, actions)
    label = call.argument(None, "name").path()
    for method, answer in (answers or dict.fromkeys(_methods(routing.sources, handler))).items():
        routing.add("django", call, parent, [method], path, answer or handler, label=label)


def _answers(sources: Sources, view: Symbol, actions: Value | None) -> dict[str, Handler]:
    """By method. The class stands for what it inherits, which many other views share."""
    bases = [base.rpartition(".")[2] for base in sources.library_bases(view)]
    found: dict[str, Handler] = {}
    for verb in _VERBS:
        name = actions.field(verb).path() if actions else verb
        member = method_of(sources, view, name)
        is_supplied = any(re.search(_GENERIC[verb], base) for base in bases)
        if member or (name if actions else is_supplied):
            found[verb] = member if member and sources.graph.parent(member) is view else view
    return found


def _list(routing: Routing, owner: Symbol) -> Key:
    """A module's other lists of patterns are taken to end up in its `urlpatterns`."""
    if not owner.index or owner.qualified == "urlpatterns":
        return owner.file
    routing.mount_by_default(owner.file, "", owner.id)
    return owner.id


def _included(routing: Routing, include: Call) -> Iterator[Key]:
    given = include.argument(0, "arg")
    if given.written.startswith("(") and (items := given.items()):
        given = items[0]
    source = given.source
    parts = [given]
    if given.node and given.kind == Kind.OPERATION:
        parts = [source.value(part) for part in given.node.pieces() if not isinstance(part, str)]
    if (module := given.text()) is not None and "${" not in module:
        yield from _files_of(routing, module)
        return
    for part in parts:
        maker = part.call()
        symbol = (maker.callee if maker else part).definition()
        if part.node and part.kind == Kind.MEMBER and part.node.name == "urls":
            router = source.value(part.node.receiver, getattr(part.term, "owner", 0))
            yield routing.routers(source).of(router, include.owner).key
        for found in [symbol] if symbol else source.inspection.symbols(part.expr):
            yield _list(routing, found)


def _files_of(routing: Routing, module: str) -> list[str]:
    stem = "/" + module.replace(".", "/")
    paths = [
        p for p in routing.graph.files if f"/{p}".endswith((f"{stem}.py", f"{stem}/__init__.py"))
    ]
    return [path for path in paths if routing.graph.module_name(path) == module] or paths[:1]


def _methods(sources: Sources, handler: Handler) -> list[str]:
    if isinstance(handler, Symbol):
        names = (*_LIMITERS, "require_http_methods", "api_view")
        for call in sources.decorators(handler, names):
            return _LIMITERS.get(call.name) or call.argument(0).names() or ["GET"]
    return [ANY]


def _view_set(routing: Routing, router: Key, call: Call) -> None:
    views = handler_of(call.argument(1, "viewset"), call.owner)
    if not isinstance(views, Symbol):
        return
    base = _readable(call.argument(0, "prefix").path())
    bases, members = routing.sources.library_bases(views), routing.sources.members(views)
    fields = [routing.sources.initialiser(m).text() for m in members if m.name == "lookup_field"]
    paths = (joined(base, "/"), joined(base, f"<{next(filter(None, fields), 'pk')}>/"))
    queries = [routing.sources.initialiser(m).written for m in members if m.name == "queryset"]
    model = "".join(re.findall(r"(\w+)\.objects", "".join(queries))[:1]).lower()
    stem = call.argument(2, "basename").text() or model
    for name, method, is_detail, suppliers in _ACTIONS:
        member = method_of(routing.sources, views, name)
        if member or any(base.endswith(suppliers) for base in bases):
            path, label = paths[is_detail], f"{stem}-{'detail' if is_detail else 'list'}"
            routing.add("django", call, router, [method], path, member or views, label=label)
    for member in members:
        for action in routing.sources.decorators(member, ("action",)):
            start = paths[action.argument(None, "detail").written == "True"]
            path = joined(start, action.argument(None, "url_path").path() or member.name, "/")
            methods = action.argument(0, "methods").names() or ["GET"]
            ending = action.argument(None, "url_name").text() or member.name.replace("_", "-")
            label = f"{stem}-{ending}"
            routing.add("django", action, router, methods, _readable(path), member, label=label)


def _readable(pattern: str) -> str:
    plain = _GROUP.sub(r"<\1>", pattern).removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    return re.sub(r"\\([./-])", r"\1", plain)
