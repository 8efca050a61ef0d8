"""The calls that fitted a definition's old form and do not fit the new, or whose target is gone."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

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
from codecairn.resolve.tables import rules_of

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


class _Route(NamedTuple):
    """How a site names its target: enough to know it again after edits around it."""

    spelling: str
    imports: frozenset[int]  # what its first name is imported as


class _Link(NamedTuple):
    """An edge of the old graph, in terms that outlast it."""

    site: Site
    edge: Edge
    target: Symbol
    #: The top-level definition around the target.
    outermost: int
    route: _Route | None  # in a file that was itself put back


def damage_since(index: Index, graph: Graph, old_files: Mapping[str, File | None]) -> Damage:
    """Call it inside a question."""
    # Half-typed text would seem to have lost definitions and parameters.
    olds = [old for old in old_files.values() if old and not _stopped_parsing(graph, old)]
    broken = [call for old in olds for call in _misfits(graph, old)]
    shrunk = {old.path: old for old in olds if _lost_names(old, graph.files.get(old.path))}
    former: dict[int, list[Symbol]] = {}
    for link in _old_links(index, graph, shrunk) if shrunk else ():
        if (owner := graph.find(link.edge.source)) is not None:
            if graph.find(link.target.id) is None:
                former.setdefault(link.target.id, []).append(owner)
            broken += _dangling(graph, link, owner)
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


def _decorators(file: File, symbol: Symbol) -> str:
    """As written, without layout."""
    if not file.body.details[symbol.index].decorators:
        return ""
    return "".join("".join(file.text.split("\n")[symbol.start_line - 1 : symbol.line - 1]).split())


def _stopped_parsing(graph: Graph, old: File) -> bool:
    return old.path in graph.files and graph.files[old.path].errors > old.errors


def _lost_names(old: File, new: File | None) -> bool:
    kept = {symbol.id for symbol in new.symbols} if new else set()
    return any(s.id not in kept and not s.flags & ASSIGNED for s in old.symbols)


def _old_links(index: Index, graph: Graph, shrunk: dict[str, File]) -> list[_Link]:
    """The edges that these files' old versions would give and their present ones do not."""
    present = {path: file.resolution.edges for path, file in graph.files.items()}
    version = graph.version
    links = []
    with index.supposing(shrunk):
        paths = graph.changed_since(version)
        for path in sorted(present.keys() & (present if paths is None else paths)):
            file = graph.files[path]
            kept = {(edge.source, edge.target) for edge in present[path]}
            for edge in file.resolution.edges:
                if edge.site >= 0 and (edge.source, edge.target) not in kept:
                    site, target = file.body.sites[edge.site], graph.symbol(edge.target)
                    outermost = target
                    while outermost.parent > 0:
                        outermost = graph.files[target.file].symbols[outermost.parent]
                    route = _route(graph, file, site) if path in shrunk else None
                    links.append(_Link(site, edge, target, outermost.id, route))
    return links


def _dangling(graph: Graph, link: _Link, owner: Symbol) -> Iterator[BrokenCall]:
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
    fate = "is gone" if is_gone else "can no longer be reached by this name"
    for site in _same_sites(graph, file, link, owner):
        name = graph.inspect(file.path).library_name(_named(file, site))
        sure = edge.confidence
        if rules_of(file).is_builtin(name):
            continue
        # An import of a deleted file looks like a library's.
        if "." in name and target.file in graph.files:
            if not target.parent or graph.find(link.outermost) is None:
                continue
            sure = LIKELY  # a library's base class may have a member of this name
        yield BrokenCall(owner, site, f"`{target.qualified}` {fate}", None, sure)


def _same_sites(graph: Graph, file: File, link: _Link, owner: Symbol) -> Iterator[Site]:
    """The present sites that stand for an old one, and now reach nothing."""
    linked = {edge.site for edge in file.resolution.edges}
    sites = file.body.sites
    if link.route is None:
        yield from () if link.edge.site in linked else (sites[link.edge.site],)
        return
    wanted = (link.site.kind, link.site.name, owner.index)
    for number, site in enumerate(sites):
        if (site.kind, site.name, site.owner) == wanted and number not in linked:
            route = _route(graph, file, site)
            if route.spelling == link.route.spelling and route.imports <= link.route.imports:
                yield site


def _route(graph: Graph, file: File, site: Site) -> _Route:
    spelling = graph.inspect(file.path).spelling(_named(file, site))
    first = spelling.partition(".")[0]
    imports = (s.shape for s in file.symbols if s.name == first and s.kind == "import")
    return _Route(spelling, frozenset(imports))


def _named(file: File, site: Site) -> Expr:
    """The expression that names a site's target."""
    term = file.body.terms[site.expr]
    return int(term[1]) if term[0] in (op.CALL, op.NEW, op.TYPED) else site.expr
