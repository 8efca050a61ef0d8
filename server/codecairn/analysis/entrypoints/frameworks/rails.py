"""Rails' routes file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from codecairn.analysis.entrypoints.frameworks.resources import plural, singular
from codecairn.analysis.entrypoints.handlers import method_of
from codecairn.analysis.entrypoints.routing import ANY, METHODS, Framework, Routing, joined
from codecairn.analysis.entrypoints.syntax import Call, Source
from codecairn.facts import expressions as op
from codecairn.facts.symbols import Symbol

_VERBS = (*(method.lower() for method in METHODS), "match", "root")
_RESOURCES = ("resources", "resource")
_BLOCKS = ("namespace", "scope", "controller", "member", "collection", "concern")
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
    depth: int = 0


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    for source in sources:
        if source.file.path.endswith("config/routes.rb"):
            _Reader(routing, source).read_file(source, _Scope())


class _Reader:
    def __init__(self, routing: Routing, source: Source) -> None:
        self._routing = routing
        self._home = source.file.path.removesuffix("config/routes.rb")
        self._inside: dict[tuple[str, int], list[Call]] = {}
        self._concerns: dict[str, Call] = {}

    def read_file(self, source: Source, scope: _Scope) -> None:
        path = source.file.path
        if (path, -1) not in self._inside:
            for call in filter(_is_ours, source.calls(_NAMES)):
                around = next((c.number for c in call.enclosing() if _is_ours(c)), -1)
                self._inside.setdefault((path, around), []).append(call)
        self._read_block((path, -1), scope)

    def _read_block(self, block: tuple[str, int], scope: _Scope) -> None:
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
                self._read_block(_block(call), _entered(call.name, names, options, scope))

    def _read_concerns(self, names: list[str], scope: _Scope) -> None:
        for name in filter(self._concerns.__contains__, names):
            self._read_block(_block(self._concerns[name]), scope)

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
            self._routing.add("rails", call, None, verbs, path, handler)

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
        for action, verbs, is_member, ending in _ACTIONS[not is_many :]:
            if action in options.get("only", [action]) and action not in options.get("except", ()):
                path = joined(member if is_member else collection, ending)
                handler = self._action(scope, scope.controller, action)
                self._routing.add("rails", call, None, verbs, path, handler)
        nested = joined(home, f":{singular(name)}_{key}") if is_many else collection
        scope = scope._replace(path=nested, collection=collection, member=member)
        self._read_concerns(options.get("concerns", []), scope)
        self._read_block(_block(call), scope)

    def _action(self, scope: _Scope, controller: str, action: str) -> Symbol | None:
        """An action with no method only renders its view, so the controller stands for it."""
        name = controller[1:] if controller[:1] == "/" else joined(scope.module, controller)
        file = self._routing.graph.files.get(f"{self._home}app/controllers/{name}_controller.rb")
        for owner in file.symbols if file else ():
            if owner.kind == "class" and owner.name.endswith("Controller"):
                return method_of(self._routing.sources, owner, action) or owner
        return None


_Options = dict[str, list[str]]


def _is_ours(call: Call) -> bool:
    return call.name in _NAMES and type(call.source.term(call.callee)) is not op.Attr


def _block(call: Call) -> tuple[str, int]:
    return call.source.file.path, call.number


def _entered(kind: str, names: list[str], options: _Options, scope: _Scope) -> _Scope:
    name = "".join(names[:1])
    if kind in ("member", "collection"):
        return scope._replace(path=scope.member if kind == "member" else scope.collection)
    if kind == "controller":
        return scope._replace(controller=name)
    segment = _one(options, "path", name)
    return scope._replace(
        path=joined(scope.path, segment),
        outer=scope.outer if scope.member else joined(scope.outer, segment),
        module=joined(scope.module, _one(options, "module", name if kind == "namespace" else "")),
        controller=_one(options, "controller", "" if kind == "namespace" else scope.controller),
        is_shallow=scope.is_shallow or "shallow" in options,
    )


def _one(options: _Options, key: str, default: str = "") -> str:
    return options[key][0] if options.get(key) else default


def _given(call: Call) -> tuple[list[str], _Options]:
    source, names, options = call.source, [], {}
    for expr in op.arguments_of(source.term(call.expr)):
        term = source.term(expr)
        if type(term) is op.Record:
            for key, value in zip(term.names, term.values, strict=True):
                options[key] = _strings(source, value) or _listed_words(call, key)
        else:
            names += _strings(source, expr)
    return names, options


def _strings(source: Source, expr: int) -> list[str]:
    term = source.term(expr)
    if isinstance(term, (op.Library, op.Union)):
        return [
            text
            for item in (term.options if type(term) is op.Union else op.arguments_of(term))
            for text in _strings(source, item)
        ]
    return [term.text] if type(term) is op.String else []


def _listed_words(call: Call, key: str) -> list[str]:
    """The items of `key: %i[a b]`, which the facts leave out."""
    following = call.source.words[call.at : call.at + 60]
    found = re.search(
        rf"\b{re.escape(key)} (?::|=>) %[iwIW][\[(]([\w ]*)", " ".join(w.text for w in following)
    )
    return found[1].split() if found else []


FRAMEWORK = Framework(("ruby",), r"(?:^|/)config/routes(?:/.*)?\.rb$", (), _read)
