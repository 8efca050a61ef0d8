"""From the value that a route is given to the definition that answers it."""

from typing import NamedTuple

from msgspec.structs import replace

from codecairn.analysis.entrypoints.syntax import Source, Sources, Value
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.facts import expressions as op
from codecairn.facts.symbols import CALLABLE_KINDS, VALUE_KINDS, Symbol, is_type
from codecairn.index.graph import Graph

_WRAPPERS = 5


class Inline(NamedTuple):
    """A function that is written in place, and so is no symbol."""

    file: str
    around: Symbol
    first_line: int
    last_line: int


Handler = Symbol | Inline | None


def handler_of(value: Value, around: Symbol, room: int = _WRAPPERS) -> Handler:
    """Looks through wrappers. A function that makes the handler stands for it."""
    source, term = value.source, value.term
    if type(term) is op.Function and (words := value.words):
        return Inline(around.file, around, words[0].line, words[-1].line)
    if (call := value.call()) is not None and room:
        if call.name == "bind" or (call.name.startswith("as_") and call.receiver):
            return handler_of(call.receiver, around, room - 1)
        maker = Value(source, call.callee).definition()
        for argument in reversed(call.arguments):
            inner = handler_of(argument, around, room - 1)
            is_view = argument.written.endswith("as_view()")
            if is_function(inner) or (inner is not None and (maker is None or is_view)):
                return inner
        return maker
    symbol = value.definition()
    if symbol is not None and symbol.kind not in VALUE_KINDS:
        return symbol
    if symbol is not None and room:
        if wrapped := _rebound(source.sources.graph, symbol):
            return wrapped
        held = source.sources.initialiser(symbol)
        if (handler := handler_of(held, symbol, room - 1) if held.expr else None) is not None:
            return handler
    found = source.inspection.symbols(value.expr) if value.expr else []
    return found[0] if found and found[0].index else None


def _rebound(graph: Graph, variable: Symbol) -> Symbol | None:
    """The function of `view = wrapper(view)`."""
    return next((s for s in graph.namesakes(variable) if s.kind in CALLABLE_KINDS), None)


def is_function(handler: Handler) -> bool:
    return isinstance(handler, Inline) or (handler is not None and handler.kind in CALLABLE_KINDS)


def method_of(sources: Sources, owner: Handler, name: str) -> Symbol | None:
    """A class's method, its own or one inherited from a class of the project."""
    if not isinstance(owner, Symbol) or not is_type(owner):
        return None
    for symbol in (owner, *ancestors(sources.graph, owner)):
        members = sources[symbol.file].inspection.members(symbol)
        if found := [m for m in members if m.name == name and m.kind in CALLABLE_KINDS]:
            return found[-1]
    return None


def python_files(graph: Graph, module: str) -> list[str]:
    """The paths that a dotted name in a string may mean."""
    stem = "/" + module.replace(".", "/")
    endings = (f"{stem}.py", f"{stem}/__init__.py")
    return [path for path in graph.files if f"/{path}".endswith(endings)]


def exported(source: Source, name: str) -> Value:
    """What a script exports under a name by an alias, as in `export default router`."""
    aliases = [s for s in source.file.symbols if s.kind == "import" and s.name == name]
    return Value(source, source.body.details[aliases[-1].index].type if aliases else 0)


def as_symbol(handler: Handler, name: str) -> Symbol | None:
    if not isinstance(handler, Inline):
        return handler
    first, last = handler.first_line, handler.last_line
    lines = {"line": first, "start_line": first, "end_line": last}
    return replace(handler.around, name=name, qualified=name, kind="route", doc="", **lines)
