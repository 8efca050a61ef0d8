"""The calls that fitted a definition's old form and do not fit the new, or whose target is gone."""

from collections.abc import Iterator
from typing import NamedTuple

from codecairn.analysis.diff.baseline import OldFiles
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.model import expressions as op
from codecairn.model.arguments import misfit
from codecairn.model.edges import EXACT, LIKELY, STORED, Edge
from codecairn.model.expressions import Expr, Term
from codecairn.model.facts import (
    ASSIGNED,
    CALLABLE_KINDS,
    CALLS,
    HIDDEN,
    IMPORTS,
    INHERITS,
    Site,
    Symbol,
    is_type,
)
from codecairn.model.files import File

_NEEDING_A_TARGET = (CALLS, IMPORTS, INHERITS)


class BrokenCall(NamedTuple):
    owner: Symbol  # around the site
    site: Site
    problem: str
    definition: Symbol | None  # as it is now, if it is still there
    confidence: int


class Damage(NamedTuple):
    broken: list[BrokenCall]
    #: The symbols that used something which is gone, by the old symbol's id, as they are now.
    former_users: dict[int, list[Symbol]]


class _Link(NamedTuple):
    """An edge of the old graph, in terms that outlast it."""

    path: str
    owner: int
    site: Site
    number: int
    edge: Edge
    target: Symbol


def damage_since(index: Index, graph: Graph, old_files: OldFiles) -> Damage:
    """Call it inside a question."""
    olds = [old for old in old_files.values() if old is not None]
    broken = [call for old in olds for call in _misfits(graph, old)]
    shrunk = {old.path: old for old in olds if _lost_names(old, graph.files.get(old.path))}
    former: dict[int, list[Symbol]] = {}
    for link in _old_links(index, graph, shrunk) if shrunk else ():
        if (owner := graph.find(link.owner)) is not None:
            if graph.find(link.target.id) is None:
                former.setdefault(link.target.id, []).append(owner)
            broken += _dangling(graph, link, owner, link.path in shrunk)
    once = {(c.owner.file, c.site.line, c.site.column): c for c in reversed(broken)}
    return Damage([once[place] for place in sorted(once)], former)


def _misfits(graph: Graph, old: File) -> Iterator[BrokenCall]:
    new = graph.files.get(old.path)
    before: dict[str, list[Symbol]] = {}
    for symbol in old.symbols:
        if symbol.kind in CALLABLE_KINDS:
            before.setdefault(symbol.qualified, []).append(symbol)
    for symbol in new.symbols if new else ():
        olds = before.get(symbol.qualified)
        if new is None or not olds or symbol.kind not in CALLABLE_KINDS:
            continue
        now = [s for s in new.symbols if s.qualified == symbol.qualified] if len(olds) > 1 else []
        if [s.shape for s in olds] == [s.shape for s in now or [symbol]]:
            continue
        # A decorator can give a function any signature.
        olds = [s for s in olds if _decorators(old, s) == _decorators(new, symbol)]
        forms = [s for s in new.symbols if s.qualified == symbol.qualified]
        for edge in graph.incoming(symbol):
            if edge.kind == CALLS and edge.via != STORED:
                owner = graph.symbol(edge.source)
                body = graph.files[owner.file].body
                site = body.sites[edge.site]
                term = body.terms[site.expr]
                problems = [_misfit(new, form, term, edge) for form in forms]
                if all(problems) and not all(_misfit(old, s, term, edge) for s in olds):
                    problem = f"The call of `{symbol.qualified}` {_misfit(new, symbol, term, edge)}"
                    yield BrokenCall(owner, site, problem, symbol, edge.confidence)


def _misfit(file: File, symbol: Symbol, call: Term, edge: Edge) -> str:
    parameters = file.body.details[symbol.index].parameters
    return "" if parameters is None else misfit(parameters[edge.bound :], len(call[2]), call[3])


def _decorators(file: File, symbol: Symbol) -> list[str]:
    body = file.body
    return [_spelt(body.terms, expr) for expr in body.details[symbol.index].decorators]


def _spelt(terms: list[Term], expr: Expr, room: int = 6) -> str:
    term = terms[expr]
    if not room or term[0] not in (op.ATTR, op.CALL, op.NEW, op.SAME, op.TYPED):
        return str(term[1]) if term[0] in (op.NAME, op.MODULE) else ""
    inner = _spelt(terms, term[1], room - 1)
    if term[0] == op.CALL:
        return f"{inner}({len(term[2])} {term[3]})"
    return f"{inner}.{term[2]}" if term[0] == op.ATTR else inner


def _lost_names(old: File, new: File | None) -> bool:
    """In a file that has stopped parsing, a missing name is more likely unread than removed."""
    if new is not None and new.errors > old.errors and not new.mended:
        return False
    kept = {symbol.id for symbol in new.symbols} if new else set()
    return any(s.id not in kept and not s.flags & ASSIGNED for s in old.symbols)


def _old_links(index: Index, graph: Graph, shrunk: dict[str, File]) -> list[_Link]:
    """The edges that these files' old versions would give and their present ones do not."""
    version = graph.version
    with index.supposing(shrunk):
        paths = graph.changed_since(version)
        links = [
            _Link(path, e.source, file.body.sites[e.site], e.site, e, graph.symbol(e.target))
            for path in sorted(graph.files if paths is None else paths)
            if (file := graph.files.get(path)) is not None
            for e in file.resolution.edges
            if e.site >= 0
        ]
    present = {
        (edge.source, edge.target)
        for path in {link.path for link in links} & graph.files.keys()
        for edge in graph.files[path].resolution.edges
    }
    return [link for link in links if (link.owner, link.target.id) not in present]


def _dangling(graph: Graph, link: _Link, owner: Symbol, is_edited: bool) -> Iterator[BrokenCall]:
    target, edge = link.target, link.edge
    is_gone = graph.find(target.id) is None
    if edge.kind not in _NEEDING_A_TARGET or edge.via == STORED or target.flags & HIDDEN:
        return
    # A member that is still there was lost to inference only; a top-level name, to an import.
    if not is_gone and (target.parent or edge.confidence != EXACT):
        return
    if link.site.name != target.name and target.parent and not is_type(target):
        return  # a constructor, which its class outlives
    file = graph.files[owner.file]
    linked = {e.site for e in file.resolution.edges}
    for number, site in enumerate(file.body.sites):
        same = (site.kind, site.name, site.owner) == (edge.kind, link.site.name, owner.index)
        if not same or number in linked or not (is_edited or number == link.number):
            continue
        term = file.body.terms[site.expr]
        named = term[1] if site.kind != IMPORTS else site.expr
        inspection = graph.inspect(file.path)
        from_library = "." in inspection.library_name(named)
        if from_library and not target.parent and not _is_project_module(graph, link):
            continue
        if is_edited and not _is_same_route(file, named):
            continue
        fate = "is gone" if is_gone else "can no longer be reached by this name"
        # A library's base class may have a member of the same name.
        sure = LIKELY if from_library and target.parent else edge.confidence
        yield BrokenCall(owner, site, f"`{target.qualified}` {fate}", None, sure)


def _is_project_module(graph: Graph, link: _Link) -> bool:
    """An import of a deleted file looks like a library's."""
    return link.target.file not in graph.files


def _is_same_route(file: File, callee: Expr) -> bool:
    """In an edited file sites are matched by name: one that a local now binds is not the same."""
    terms = file.body.terms
    while terms[callee][0] == op.SAME:
        callee = terms[callee][1]
    term = terms[callee]
    if term[0] == op.ATTR:
        return terms[term[1]][0] != op.PARAMETER and bool(term[1])
    return bool(term[0] == op.NAME)
