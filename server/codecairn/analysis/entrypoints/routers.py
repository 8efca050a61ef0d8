"""Which router a value is, through variables, imports, groups, results and parameters."""

from collections.abc import Collection
from typing import NamedTuple

from codecairn.analysis.entrypoints.handlers import exported
from codecairn.analysis.entrypoints.routing import Key, Routing
from codecairn.analysis.entrypoints.syntax import Call, Value
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.facts import expressions as op
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, RECEIVER, VALUE_KINDS, Symbol

_FARTHEST = 24
_MOST_CALLERS = 50


class Router(NamedTuple):
    key: Key
    #: The library that made it or declares its type, as `flask.Blueprint`, if that is known.
    library: str = ""


class Routers:
    """Knows one family's way of making routers, and mounts those that it meets on the way."""

    def __init__(
        self,
        routing: Routing,
        *,
        groups: Collection[str] = (),
        chained: Collection[str] = (),
        prefix_keywords: Collection[str] = (),
    ) -> None:
        """A `groups` method gives a router under a prefix, and a `chained` one its own router."""
        self._routing = routing
        self._groups = groups
        self._chained = chained
        self._prefix_keywords = prefix_keywords
        self._known: dict[Key, Router] = {}

    def of(self, value: Value, around: Symbol, room: int = _FARTHEST) -> Router:
        """`around` is the symbol that the value is written in."""
        source, term = value.source, value.term
        unknown = Router((source.file.path, around.index, value.expr))
        if not room or not value.expr:
            return unknown
        if isinstance(term, (op.First, op.Union)):
            first = Value(source, next(filter(None, term.options)), value.start, value.end)
            return self.of(first, around, room - 1)
        if (call := value.call()) is not None:
            return self._made_by(call, room - 1)
        library = source.inspection.library_name(value.expr)
        if (parameter := self._parameter(value, around, room - 1)) is not None:
            return parameter._replace(library=library or parameter.library)
        symbol = value.definition() if type(term) is not op.Typed else None
        if symbol is None and type(term) is op.Module:
            for module in source.inspection.symbols(value.expr):
                default = exported(source.sources[module.file], "default")
                return self.of(default, default.source.file.symbols[0], room - 1)
        if symbol is None:
            return unknown._replace(library=library)
        if symbol.kind in VALUE_KINDS and (held := source.sources.initialiser(symbol)).expr:
            router = self.of(held, symbol, room - 1)
            return router._replace(library=router.library or library)
        return Router(symbol.id, library)

    def _made_by(self, call: Call, room: int) -> Router:
        routing = self._routing
        # A chain is as long as its author likes, so it is walked without recursion.
        while call.name in self._chained and call.receiver:
            if (earlier := call.receiver.call()) is None or earlier.number >= call.number:
                return self.of(call.receiver, call.owner, room)
            call = earlier
        key = (call.source.file.path, call.number)
        if key in self._known:
            return self._known[key]
        self._known[key] = router = Router(key, call.library)
        maker = Value(call.source, call.callee).definition()
        if call.name in self._groups and call.receiver:
            parent = self.of(call.receiver, call.owner, room)
            routing.mount(parent.key, call.argument(0).path(), key)
            router = Router(key, parent.library)
        elif maker is not None and maker.kind in ("function", "method"):
            # Each call of a factory gives a router of its own, with the factory's routes on it.
            routing.mount(key, "", maker.id)
            router = Router(key, call.source.inspection.library_name(call.expr))
        else:
            if maker is not None:
                bases = call.source.inspection.ancestry(maker)
                router = Router(key, next((b for b in bases if isinstance(b, str)), ""))
            routing.prefixes[key] = call.argument(None, *self._prefix_keywords).path()
        if call.owner.kind in CALLABLE_KINDS:
            routing.mount_by_default(call.owner.id, "", key)  # it is what the function returns
        self._known[key] = router
        return router

    def _parameter(self, value: Value, around: Symbol, room: int) -> Router | None:
        source, name = value.source, value.written
        while around.index:
            parameters = source.body.details[around.index].parameters or ()
            for position, parameter in enumerate(parameters):
                if parameter.name == name:
                    return self._passed(around, position, name, room)
            around = source.file.symbols[around.parent]
        return None

    def _passed(self, function: Symbol, position: int, name: str, room: int) -> Router:
        """A parameter is mounted on each router that a caller passes for it."""
        key = (function.id, position)
        if key in self._known:
            return self._known[key]
        self._known[key] = Router(key)
        for call, is_bound in self._calls_of(function)[:_MOST_CALLERS]:
            at = position - is_bound
            if given := call.receiver if at < 0 else call.argument(at, name):
                parent = self.of(given, call.owner, room)
                self._routing.mount(parent.key, "", key)
                self._known[key] = Router(key, self._known[key].library or parent.library)
        return self._known[key]

    def _calls_of(self, function: Symbol) -> list[tuple[Call, bool]]:
        """With each, whether its receiver fills the first parameter."""
        routing, graph = self._routing, self._routing.graph
        routing.watched.add(function.name)
        takes_receiver = bool(function.flags & RECEIVER)
        sites = [
            (graph.symbol(edge.source).file, edge.site, edge.bound and takes_receiver)
            for symbol in (function, *ancestors(graph, function))
            for edge in graph.incoming(symbol)
            if edge.kind == CALLS
        ]
        if len(graph.named(function.name)) == 1:
            unresolved = graph.unresolved(function.name).items()
            sites += [(path, n, takes_receiver) for path, numbers in unresolved for n in numbers]
            # A call of an extension on a library's value passes for the library's own.
            sites += [
                (path, call.number, True)
                for path, source in routing.sources.opened.items()
                if takes_receiver and source.file.language == graph.files[function.file].language
                for call in source.calls((function.name,))
                if call.receiver.call()
            ]
        return [
            (routing.sources[path].call(number), is_bound)
            for path, number, is_bound in sorted(set(sites))
            if not graph.files[path].is_test
        ]
