"""Rails' routes file."""

import re
from typing import NamedTuple

from codecairn.base.inflection import plural, singular
from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.handlers import method_of
from codecairn.frameworks.kit.routing import ANY, VERBS, Key, Routing, joined
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value

_VERBS = (*VERBS, "match", "root")
_RESOURCES = ("resources", "resource")
_BLOCKS = ("namespace", "scope", "controller", "member", "collection", "concern", "shallow")
_NAMES = frozenset((*_VERBS, *_RESOURCES, *_BLOCKS, "concerns", "draw"))
_OPTIONS = ("to", "as", "via", "on", "action", "controller", "constraints", "defaults", "format")
#: An action, its methods, whether it is about one member, and what ends its path.
_ACTIONS = (
    ("index", ("GET",), False, ""),
    ("create", ("POST",), False, ""),
    ("new", ("GET",), False, "new"),
    ("edit", ("GET",), True, "edit"),
    ("show", ("GET",), True, ""),
    ("update", ("PATCH", "PUT"), True, ""),
    ("destroy", ("DELETE",), True, ""),
)
_DEEPEST = 20


class _Names(NamedTuple):
    """The names of helpers in each of a scope's places. `{}` is where a route's own name goes."""

    plain: str = "{}"
    collection: str = "{}"
    member: str = "{}"
    outer: str = "{}"


class _Scope(NamedTuple):
    #: What plain routes and nested resources start with.
    path: str = ""
    module: str = ""
    controller: str = ""
    collection: str = ""
    member: str = ""
    #: What a shallow resource's members start with: the path outside all resources.
    outer: str = ""
    is_shallow: bool = False
    names: _Names = _Names()
    depth: int = 0


def read_routes(routing: Routing, source: Source) -> None:
    if source.path.endswith("config/routes.rb"):
        _Reader(routing, source).read_file(source, _Scope())


class _Reader:
    def __init__(self, routing: Routing, source: Source) -> None:
        self._routing = routing
        self._home = source.path.removesuffix("config/routes.rb")
        self._inside: dict[Key, list[Call]] = {}
        self._concerns: dict[str, Call] = {}

    def read_file(self, source: Source, scope: _Scope) -> None:
        if source.path not in self._inside:
            for call in filter(_is_ours, source.calls(_NAMES)):
                around = next((c.key for c in call.enclosing() if _is_ours(c)), source.path)
                self._inside.setdefault(around, []).append(call)
        self._read_block(source.path, scope)

    def _read_block(self, block: Key, scope: _Scope) -> None:
        scope = scope._replace(depth=scope.depth + 1)
        for call in self._inside.get(block, ()) if scope.depth < _DEEPEST else ():
            names, options = _given(call)
            if call.name in _VERBS:
                self._route(call, names, options, scope)
            elif call.name in _RESOURCES:
                for name in names:
                    self._resource(call, name, options, scope)
            elif call.name == "concern":
                self._concerns.update(dict.fromkeys(names, call))
            elif call.name == "concerns":
                self._read_concerns(names, scope)
            elif call.name == "draw":
                paths = (f"{self._home}config/routes/{name}.rb" for name in names)
                for path in filter(self._routing.graph.files.__contains__, paths):
                    self.read_file(self._routing.sources[path], scope)
            else:
                self._read_block(call.key, _entered(call.name, names, options, scope))

    def _read_concerns(self, names: list[str], scope: _Scope) -> None:
        for name in filter(self._concerns.__contains__, names):
            self._read_block(self._concerns[name].key, scope)

    def _route(self, call: Call, names: list[str], options: "_Options", scope: _Scope) -> None:
        target = _one(options, "to")
        if call.name == "root":
            names, target = [""], target or "".join(names[:1])
        elif not names:  # `get "path" => "controller#action"`
            names = [key for key in options if key not in _OPTIONS][:1]
            target = _one(options, names[0]) if names else ""
        on = _one(options, "on")
        base = {"member": scope.member, "collection": scope.collection}.get(on, scope.path)
        verbs = {"root": ["GET"], "match": options.get("via") or [ANY]}.get(call.name, [call.name])
        for name in names:
            folder, _, last = name.strip("/").rpartition("/")
            controller, _, action = target.rpartition("#")
            controller = controller or _one(options, "controller") or scope.controller or folder
            action = action or _one(options, "action") or last.replace("-", "_")
            path = joined(base, _one(options, "path") or name).rstrip("/")
            handler = self._action(scope, controller, action)
            own = "root" if call.name == "root" else name if re.fullmatch(r"[\w/-]+", name) else ""
            own = _one(options, "as", re.sub(r"[/-]", "_", own.strip("/")))
            label = own and _helper(getattr(scope.names, on, scope.names.plain), own)
            self._routing.add("rails", call, None, verbs, path, handler, label=label)

    def _resource(self, call: Call, name: str, options: "_Options", scope: _Scope) -> None:
        is_many, segment = call.name == "resources", _one(options, "path", name)
        scope = scope._replace(
            module=joined(scope.module, _one(options, "module")),
            controller=_one(options, "controller", name if is_many else plural(name)),
            is_shallow=scope.is_shallow or "shallow" in options,
        )
        collection, key = joined(scope.path, segment), _one(options, "param", "id")
        home = joined(scope.outer, segment) if scope.is_shallow and is_many else collection
        member = joined(home, f":{key}") if is_many else collection
        own, is_shallow = _one(options, "as", name), scope.is_shallow and is_many
        one = singular(own) if is_many else own
        all_named = scope.names.plain.replace("{}", own + "_index" * (is_many and one == own))
        one_named = (scope.names.outer if is_shallow else scope.names.plain).replace("{}", one)
        for action, verbs, is_member, ending in _ACTIONS[not is_many :]:
            if action in options.get("only", [action]) and action not in options.get("except", ()):
                path = joined(member if is_member else collection, ending)
                handler = self._action(scope, scope.controller, action)
                named = one_named if is_member else all_named
                named = scope.names.plain.replace("{}", one) if action == "new" else named
                label = _helper(f"{{}}_{named}", ending)
                self._routing.add("rails", call, None, verbs, path, handler, label=label)
        names = _Names(
            f"{one_named}_{{}}", f"{{}}_{all_named}", f"{{}}_{one_named}", scope.names.outer
        )
        nested = joined(home, f":{singular(name)}_{key}") if is_many else collection
        scope = scope._replace(path=nested, collection=collection, member=member, names=names)
        self._read_concerns(options.get("concerns", []), scope)
        self._read_block(call.key, scope)

    def _action(self, scope: _Scope, controller: str, action: str) -> Symbol | None:
        """An action with no method only renders its view, so the controller stands for it."""
        name = controller[1:] if controller[:1] == "/" else joined(scope.module, controller)
        path, sources = f"{self._home}app/controllers/{name}_controller.rb", self._routing.sources
        for owner in sources[path].file.symbols if path in sources.graph.files else ():
            if owner.kind == "class" and owner.name.endswith("Controller"):
                return method_of(sources, owner, action) or owner
        return None


_Options = dict[str, list[str]]


def _is_ours(call: Call) -> bool:
    return call.name in _NAMES and not call.receiver


def _entered(kind: str, names: list[str], options: _Options, scope: _Scope) -> _Scope:
    name = "".join(names[:1])
    if kind in ("member", "collection"):
        inner = scope.names._replace(plain=getattr(scope.names, kind))
        return scope._replace(path=getattr(scope, kind), names=inner)
    if kind == "shallow":
        return scope._replace(is_shallow=True)
    if kind == "controller":
        return scope._replace(controller=name)
    segment = _one(options, "path", name)
    prefix = _one(options, "as", name if kind == "namespace" else "")
    plain = scope.names.plain.replace("{}", f"{prefix}_{{}}" if prefix else "{}")
    return scope._replace(
        names=scope.names._replace(plain=plain, outer=scope.names.outer if scope.member else plain),
        path=joined(scope.path, segment),
        outer=scope.outer if scope.member else joined(scope.outer, segment),
        module=joined(scope.module, _one(options, "module", name if kind == "namespace" else "")),
        controller=_one(options, "controller", "" if kind == "namespace" else scope.controller),
        is_shallow=scope.is_shallow or "shallow" in options,
    )


def _helper(form: str, name: str) -> str:
    return form.replace("{}", name).strip("_") + "_path"


def _one(options: _Options, key: str, default: str = "") -> str:
    return options[key][0] if options.get(key) else default


def _given(call: Call) -> tuple[list[str], _Options]:
    names = [text for given in call.arguments for text in _strings(given)]
    maps = [
        call.node,
        *(given.node for given in call.arguments if given.node and given.kind == Kind.MAP),
    ]
    pairs = (pair for holder in maps for pair in holder.children if pair.kind == Kind.PAIR)
    options = {
        call.source.value(pair.child("key")).text() or "": call.source.value(pair.child("value"))
        for pair in pairs
    }
    return names, {key: _strings(v) for key, v in options.items() if key and v.written != "false"}


def _strings(value: Value) -> list[str]:
    return [text for item in value.items() if (text := item.text()) is not None]
