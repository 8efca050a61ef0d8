"""Which router a value is, through variables, imports, groups, results and parameters."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from codecairn.facts import expressions as op
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, RECEIVER, VALUE_KINDS, Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.kit.framework import Framework, Mount
from codecairn.frameworks.kit.handlers import handler_of
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value

if TYPE_CHECKING:
    from codecairn.frameworks.kit.routing import Key, Routing

_FARTHEST = 24


class Router(NamedTuple):
    key: "Key"
    #: The library that made it or declares its type, as `flask.Blueprint`, if that is known.
    library: str = ""


class Routers:
    """The routers of one family of languages. It mounts those that it meets on the way.

    It knows the family's frameworks all at once, since a router's library is often not known.
    """

    def __init__(self, routing: "Routing", frameworks: Sequence[Framework]) -> None:
        self._routing = routing
        self._frameworks = frameworks
        self._mounts = [mount for f in frameworks for mount in f.mounts]
        self._groups = {name for f in frameworks for name in f.groups}
        self._chained = {name for f in frameworks for name in f.chained}
        self._chained |= {route.call for f in frameworks for route in f.routes if route.handler}
        self._known: dict[Key, Router] = {}

    def under(self, call: Call) -> Router:
        """The router that a method is called on."""
        return self.of(call.receiver, call.owner)

    def framework_of(self, library: str) -> Framework | None:
        known = (f for f in self._frameworks if f.library and re.search(f.library, library))
        return next(known, None)

    def of(self, value: Value, around: Symbol, room: int = _FARTHEST) -> Router:
        """`around` is the symbol that the value is written in."""
        source, value = value.source, value.local()
        node, term = value.node, value.term
        unknown = Router((source.path, around.index, value.expr or value.written))
        if not room or not value:
            return unknown
        if node and (first := _first_choice(node)):
            return self.of(source.value(first), around, room - 1)
        if (call := value.call()) is not None:
            return self._made_by(call, room - 1)
        library = source.inspection.library_name(value.expr)
        if node and (parameter := self._parameter(source, node, around, room - 1)):
            return parameter._replace(library=library or parameter.library)
        symbol = value.definition() if type(term) is not op.Typed else None
        if symbol is None and (default := value.default_export()) is not None:
            return self.of(default, default.source.file.symbols[0], room - 1)
        if symbol is None:
            return unknown._replace(library=library)
        if symbol.kind in VALUE_KINDS and (held := source.sources.initialiser(symbol)):
            router = self.of(held, symbol, room - 1)
            return router._replace(library=router.library or library)
        return Router(symbol.id, library)

    def mounted_by(self, mount: Mount, call: Call) -> "Key | None":
        """The router that a call mounts, or None if it is not such a call."""
        given = mount.router(call) if call.name == mount.call and call.receiver else None
        if not given:
            return None
        if mount.is_function:
            return self.first_parameter(given, call.owner)
        return self.of(given, call.owner).key

    def first_parameter(self, given: Value, around: Symbol) -> "Key | None":
        """The router that a function is handed, or None if the value is no function."""
        function, node = handler_of(given, around), given.local().node
        if isinstance(function, Symbol) and function.kind in CALLABLE_KINDS:
            return function.id, int(bool(function.flags & RECEIVER))
        return (given.source.path, node.start, 0) if node and node.kind == Kind.FUNCTION else None

    def _made_by(self, call: Call, room: int) -> Router:
        # A chain is as long as its author likes, so it is walked without recursion.
        first = call
        while first.key not in self._known and first.previous and self._gives_itself(first):
            first = first.previous
        if first.key in self._known:
            router = self._known[first.key]
        elif first.receiver and self._gives_itself(first):
            router = self.of(first.receiver, first.owner, room)
        else:
            router = self._new_router(first, room)
        self._known[call.key] = router
        return router

    def _new_router(self, call: Call, room: int) -> Router:
        routing, key, inspection = self._routing, call.key, call.source.inspection
        self._known[key] = router = Router(key, call.library)
        maker = call.callee.definition()
        if call.name in self._groups and call.receiver:
            parent = self.of(call.receiver, call.owner, room)
            routing.mount(parent.key, call.argument(0).path(), key)
            router = Router(key, parent.library)
        elif maker is not None and maker.kind in ("function", "method"):
            # Each call of a factory gives a router of its own, with the factory's routes on it.
            routing.mount(key, "", maker.id)
            router = Router(key, inspection.library_name(call.expr))
        else:
            if maker is not None:
                router = Router(key, next(iter(routing.sources.library_bases(maker)), ""))
            given = (f.prefix(call) for f in self._frameworks if f.prefix)
            routing.prefixes[key] = next((prefix.path() for prefix in given if prefix), "")
            spaces = (f.namespace(call) for f in self._frameworks if f.namespace)
            routing.namespaces[key] = next(filter(None, spaces), "")
        if call.owner.kind in CALLABLE_KINDS:
            routing.mount_by_default(call.owner.id, "", key)  # it is what the function returns
        self._known[key] = router
        return router

    def _gives_itself(self, call: Call) -> bool:
        mounts = [mount for mount in self._mounts if mount.call == call.name]
        if call.name in self._groups:
            # One framework's group is another's mount, which is also given a router or a function.
            return any(
                mount.router(call).kind == Kind.FUNCTION
                if mount.is_function
                else mount.router(call)
                for mount in mounts
            )
        return call.name in self._chained or bool(mounts)

    def _parameter(self, source: Source, name: Node, around: Symbol, room: int) -> Router | None:
        parameter = source.binding(name) if name.kind == Kind.NAME else None
        if parameter is None or parameter.role != "parameter" or parameter.parent is None:
            return None
        function = parameter.parent
        if (
            function.role in ("argument", "block")
            and function.parent
            and not source.defined_by(function)
        ):
            # It is written in place, so the call that takes it says what it is given.
            taker = source.call(function.parent)
            if any(mount.call == taker.name and mount.is_function for mount in self._mounts):
                key = (source.path, function.start, function.all("parameter").index(parameter))
                return Router(key, self.of(taker.receiver, taker.owner, room).library)
        while around.index:
            for position, declared in enumerate(source.body.details[around.index].parameters or ()):
                if declared.name == name.text:
                    return self._passed(around, position, name.text, room)
            around = source.file.symbols[around.parent]
        return None

    def _passed(self, function: Symbol, position: int, name: str, room: int) -> Router:
        """A parameter is mounted on each router that a caller passes for it."""
        key = (function.id, position)
        if key in self._known:
            return self._known[key]
        self._known[key] = Router(key)
        for call, is_bound in self._calls_of(function):
            at = position - is_bound
            if given := call.receiver if at < 0 else call.argument(at, name):
                parent = self.of(given, call.owner, room)
                self._routing.mount(parent.key, "", key)
                self._known[key] = Router(key, self._known[key].library or parent.library)
        return self._known[key]

    def _calls_of(self, function: Symbol) -> list[tuple[Call, bool]]:
        """With each, whether its receiver fills the first parameter."""
        graph, sources = self._routing.graph, self._routing.sources
        self._routing.watched.add(function.name)
        takes_receiver = bool(function.flags & RECEIVER)
        sites = [
            (graph.symbol(edge.source).file, edge.site, edge.bound and takes_receiver)
            for symbol in sources.lineage(function)
            for edge in graph.incoming(symbol)
            if edge.kind == CALLS
        ]
        found: dict[Call | None, bool] = {}
        is_frameworks = any(mount.call == function.name for mount in self._mounts)
        if len(graph.named(function.name)) == 1 and not is_frameworks:
            unresolved = graph.unresolved(function.name).items()
            sites += [(path, n, takes_receiver) for path, numbers in unresolved for n in numbers]
            # A call of an extension on a library's value passes for the library's own.
            for source in list(sources.opened.values()) if takes_receiver else ():
                if source.file.language == graph.files[function.file].language:
                    found |= {c: True for c in source.calls((function.name,)) if c.previous}
        for path, number, is_bound in sites:
            if not graph.files[path].is_test:
                found[sources[path].call_of(sources[path].body.sites[number])] = is_bound
        calls = [(call, is_bound) for call, is_bound in found.items() if call is not None]
        return sorted(calls, key=lambda pair: pair[0].key)


def _first_choice(node: Node) -> Node | None:
    """The `a` of `a || b` and of `x ? a : b`."""
    if node.kind == Kind.OPERATION and node.text in ("or", "||", "??"):
        return node.child("operand")
    return node.child("then") if node.kind == Kind.IF else None
