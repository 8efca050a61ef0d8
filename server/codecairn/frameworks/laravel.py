"""Laravel's `Route` facade."""

import re
from collections.abc import Iterator

from codecairn.base.inflection import singular
from codecairn.base.paths import folder_of
from codecairn.facts.symbols import Symbol, is_type
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import (
    Handler,
    handler_of,
    method_of,
)
from codecairn.frameworks.kit.routing import VERBS, Routing, joined
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value

_VERBS = (*VERBS, "any", "match", "view", "redirect", "permanentRedirect")
_RESOURCES = ("resource", "apiResource")
_SETS = ("resources", "apiResources")
#: An action, its methods, whether it is about one member, and what ends its path.
_ACTIONS = (
    ("index", ("GET",), False, ""),
    ("create", ("GET",), False, "create"),
    ("store", ("POST",), False, ""),
    ("show", ("GET",), True, ""),
    ("edit", ("GET",), True, "edit"),
    ("update", ("PUT", "PATCH"), True, ""),
    ("destroy", ("DELETE",), True, ""),
)
_ROUTES_FILE = re.compile(r"routes/[\w/.-]+\.php")


def _read(routing: Routing, source: Source) -> None:
    if f"/{source.path}".endswith("/routes/api.php"):
        routing.mount_by_default(None, "api", source.path)
    for call in source.calls(("withRouting",)):
        if prefix := call.argument(None, "apiPrefix"):
            for path in _files(routing, call.argument(None, "api").written):
                routing.mount(None, prefix.path(), path)
    for call in filter(_is_ours, source.calls((*_VERBS, *_RESOURCES, *_SETS, "group"))):
        groups = [call, *(c for c in call.enclosing() if c.name == "group" and _is_ours(c))]
        base = joined(*(value.path() for value in _settings(groups, "prefix")))
        names = [_settings([group], "name") + _settings([group], "as") for group in groups[::-1]]
        label = "".join(value.path() for values in names for value in values)
        if call.name == "group":
            for path in _grouped_files(routing, call):
                routing.mount(source.path, base, path, namespace=label)
        elif call.name in _RESOURCES:
            _resource(routing, call, base, label, call.argument(0).path(), call.argument(1))
        elif call.name in _SETS:
            for pair in filter(None, (item.node for item in call.argument(0).items())):
                _resource(routing, call, base, label, pair.name, source.value(pair.child("value")))
        else:
            own = [later.argument(0).path() for later in call.later() if later.name == "name"]
            own += [call.argument(-1).field("as").path()]
            label = label + "".join(own) if any(own) or names[-1] else ""
            _route(routing, call, base, label, _settings(groups, "controller"))


def _is_ours(call: Call) -> bool:
    root = _chain(call)[0].receiver.written
    return root.rpartition("\\")[2] in ("Route", "$router", "$this->router")


def _chain(call: Call) -> list[Call]:
    return [call, *call.earlier()][::-1]


def _settings(groups: list[Call], name: str) -> list[Value]:
    """What these calls, outermost first, set by `->name(...)` or by `['name' => ...]`."""
    found = []
    for call in (link for group in reversed(groups) for link in _chain(group)):
        if call.name == name:
            found.append(call.argument(0))
        elif call.name == "group" and len(call.arguments) > 1:
            found.append(call.argument(0).field(name))
    return list(filter(None, found))


def _grouped_files(routing: Routing, group: Call) -> Iterator[str]:
    """The file that a group is given, or those that its function requires."""
    given = group.argument(-1)
    if given.node is None or given.kind != Kind.FUNCTION:
        yield from _files(routing, given.written)
        return
    for statement in (node for body in given.node.all("body") for node in body.children):
        if statement.text.startswith(("require", "include")):
            written = "".join(statement.written.split()).replace('"', "'")
            folder = folder_of(group.source.path)
            yield from _files(routing, written.replace("__DIR__.'", folder))


def _files(routing: Routing, written: str) -> list[str]:
    named = _ROUTES_FILE.search(written)
    return [p for p in routing.graph.files if f"/{p}".endswith(f"/{named[0]}")] if named else []


def _route(routing: Routing, call: Call, base: str, label: str, controllers: list[Value]) -> None:
    at = int(call.name == "match")
    verbs = call.argument(0).names() if at else ["GET" if call.name == "view" else call.name]
    action = call.argument(at + 1, "action")
    has_action = call.name not in ("view", "redirect", "permanentRedirect")
    handler = _handler(routing, call, action, controllers) if has_action else None
    path = joined(base, call.argument(at, "uri").path()).rstrip("/")
    routing.add("laravel", call, call.source.path, verbs, path, handler, label=label)


def _handler(routing: Routing, call: Call, action: Value, controllers: list[Value]) -> Handler:
    if action.kind == Kind.FUNCTION:
        return handler_of(action, call.owner)
    action = action.field("uses") or action
    items, name = action.items(), "__invoke"
    if len(items) == 2:
        action, name = items[0], items[1].path()
    elif (text := action.text()) and "@" in text:
        name = text.partition("@")[2]
    elif text and controllers:
        action, name = controllers[-1], text
    owner = _class(routing, action)
    return method_of(routing.sources, owner, name) or owner


def _class(routing: Routing, value: Value) -> Symbol | None:
    """Given as `Name::class`, or as a string that holds the end of its name."""
    text = value.text()
    named = (s for s in value.source.inspection.symbols(value.expr) if is_type(s))
    if (symbol := next(named, None)) is not None:
        return symbol
    parts = re.split(r"\\+", (text or value.written).partition("@")[0].removesuffix("::class"))
    routing.watched.add(parts[-1])
    found = [s for s in routing.graph.named(parts[-1]) if is_type(s) and s.file.endswith(".php")]
    nearer = [s for s in found if s.file.endswith("/".join(parts[-2:]) + ".php")]
    return (nearer or found)[0] if len(nearer or found) == 1 else None


def _resource(
    routing: Routing, call: Call, base: str, prefix: str, named: str, given: Value
) -> None:
    folder, _, dotted = named.rpartition("/")
    member = joined(base, folder)
    for name in dotted.split("."):
        collection = joined(member, name)
        member = joined(collection, "{" + singular(name).replace("-", "_") + "}")
    limits = {name: call.argument(-1).field(name).names() for name in ("only", "except")}
    for later in call.later():
        if later.name in limits:
            limits[later.name] = [name for value in later.arguments for name in value.names()]
    owner = _class(routing, given)
    for action, verbs, is_member, ending in _ACTIONS:
        is_wanted = action in (limits["only"] or [action]) and action not in limits["except"]
        if is_wanted and not (ending and call.name.startswith("api")):
            path = joined(member if is_member else collection, ending)
            handler = method_of(routing.sources, owner, action) or owner
            label = f"{prefix}{dotted}.{action}"
            routing.add("laravel", call, call.source.path, verbs, path, handler, label=label)


LARAVEL = Framework(
    name="laravel",
    family="php",
    hints=("Route::", "router->", "withRouting"),
    read=_read,
    url_makers=("route", "to_route", "signedRoute"),
)
