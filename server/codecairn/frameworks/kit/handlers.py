"""From the value that a route is given to the definition that answers it."""

from typing import NamedTuple

from msgspec.structs import replace

from codecairn.facts.symbols import CALLABLE_KINDS, VALUE_KINDS, Symbol, is_type
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.project import Graph
from codecairn.frameworks.kit.sources import Source, Sources
from codecairn.frameworks.kit.values import Value

_MOST_WRAPPERS = 5


class Inline(NamedTuple):
    """A function that is written in place, and so is no symbol."""

    file: str
    around: Symbol
    first_line: int
    last_line: int


Handler = Symbol | Inline | None


def handler_of(value: Value, around: Symbol, room: int = _MOST_WRAPPERS) -> Handler:
    """Looks through wrappers. A function that makes the handler stands for it."""
    source, node = value.source, value.local().node
    if (call := value.call()) is not None and room:
        # `f.bind(x)` is still `f`, and so is `F.as_view()`.
        if call.name == "bind" or (call.name.startswith("as_") and call.receiver):
            return handler_of(call.receiver, around, room - 1)
        maker = call.callee.definition()
        for argument in reversed(call.arguments):
            inner = handler_of(argument, around, room - 1)
            is_converted = argument.node is not None and argument.node.name.startswith("as_")
            if is_function(inner) or (inner is not None and (maker is None or is_converted)):
                return inner
        return maker
    is_function_node = node is not None and node.kind == Kind.FUNCTION
    symbol = value.definition() or source.defined_by(node if is_function_node else None)
    if symbol is None and room and (default := value.default_export()) is not None:
        return exported_handler(default.source, "default", room - 1)
    if symbol is not None and symbol.kind not in VALUE_KINDS:
        return symbol
    if node is not None and is_function_node:
        around = around if around.file == source.path else source.file.enclosing(node.line)
        return Inline(source.path, around, node.line, node.end_line)
    if symbol is not None and room:
        if wrapped := _rebound(source.sources.graph, symbol):
            return wrapped
        held = source.sources.initialiser(symbol)
        if (handler := handler_of(held, symbol, room - 1) if held else None) is not None:
            return handler
    found = source.inspection.symbols(value.expr) if value.expr else []
    return found[0] if found and found[0].index else None


def is_function(handler: Handler) -> bool:
    return isinstance(handler, Inline) or (handler is not None and handler.kind in CALLABLE_KINDS)


def method_of(sources: Sources, owner: Handler, name: str) -> Symbol | None:
    """A class's method, its own or one inherited from a class of the project."""
    if not isinstance(owner, Symbol) or not is_type(owner):
        return None
    for symbol in sources.lineage(owner):
        if found := [
            m for m in sources.members(symbol) if m.name == name and m.kind in CALLABLE_KINDS
        ]:
            return found[-1]
    return None


def implementation_of(graph: Graph, method: Symbol) -> Symbol:
    """An interface's method is answered by its implementation, if there is only one."""
    owner = graph.parent(method)
    below = graph.descendants(method) if owner and owner.kind == "interface" else []
    below = [symbol for symbol in below if not graph.files[symbol.file].is_test]
    return below[0] if len(below) == 1 else method


def exported_handler(source: Source, name: str, room: int = _MOST_WRAPPERS) -> Handler:
    """What answers for an export: the file itself if that is not known. None without the export."""
    top, value = source.file.symbols[0], source.export(name)
    own = [s for s in source.sources.graph.children(top) if s.name == name]
    if own and own[0].kind in VALUE_KINDS:
        value = source.sources.initialiser(own[0])
    handler = handler_of(value, own[0] if own else top, room) if value else None
    return handler or next(iter(own), top if value else None)


def as_symbol(handler: Handler, name: str) -> Symbol | None:
    if not isinstance(handler, Inline):
        return handler
    first, last = handler.first_line, handler.last_line
    lines = {"line": first, "start_line": first, "end_line": last}
    return replace(handler.around, name=name, qualified=name, kind="route", doc="", **lines)


def _rebound(graph: Graph, variable: Symbol) -> Symbol | None:
    """The function of `view = wrapper(view)`."""
    return next((s for s in graph.namesakes(variable) if s.kind in CALLABLE_KINDS), None)
