"""The users of a column that a new migration drops or renames. Its old definition stays."""

from collections.abc import Iterator, Mapping

from codecairn.analysis.diff.broken import BrokenCall
from codecairn.facts.edges import LIKELY, Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import KEYED, REFERS, REMOVAL, Symbol
from codecairn.index.graph import Graph
from codecairn.index.live import Index


def users_of_dropped(
    index: Index, graph: Graph, old_files: Mapping[str, File | None]
) -> Iterator[BrokenCall]:
    """Call it inside a question."""
    gained = {p: _removals(graph.files.get(p)) - _removals(old) for p, old in old_files.items()}
    dropping = {path: old_files[path] for path in gained if gained[path]}
    if not dropping:
        return
    with index.supposing(dropping):
        uses = [
            (edge, column.qualified, table)
            for table, name in sorted(set().union(*gained.values()))
            for edge, column in _uses(graph, table, name)
            if graph.symbol(edge.source).file not in dropping
        ]
    for edge, column, table in uses:
        owner = graph.symbol(edge.source)
        file = graph.files[owner.file]
        targets = [graph.symbol(e.target) for e in file.resolution.edges if e.site == edge.site]
        if all(t.id == edge.target and _is_unsupplied(graph, t) for t in targets):
            problem = f"`{column}` is gone: a migration drops or renames it in `{table}`"
            yield BrokenCall(
                owner, file.body.sites[edge.site], problem, None, LIKELY, is_field=True
            )


def _removals(file: File | None) -> set[tuple[str, str]]:
    """The names of each table and column."""
    symbols = file.symbols if file else []
    return {(symbols[s.parent].name, s.name) for s in symbols if s.kind == REMOVAL}


def _uses(graph: Graph, table: str, name: str) -> Iterator[tuple[Edge, Symbol]]:
    """A model may document a column as a field of its own, and the uses then lead to that."""
    for field in (symbol for symbol in graph.named(name) if symbol.kind == "field"):
        column = field if field.flags & KEYED else graph.inspect(field.file).kept_in(field)
        if (
            column
            and column.flags & KEYED
            and graph.files[column.file].symbols[column.parent].name == table
        ):
            yield from (
                (e, column) for e in graph.incoming(field) if e.kind == REFERS and e.site >= 0
            )


def _is_unsupplied(graph: Graph, field: Symbol) -> bool:
    return not field.flags & KEYED and graph.inspect(field.file).kept_in(field) is None
