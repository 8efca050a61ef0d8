"""The calls that fitted a definition's old form and do not fit the new, or whose target is gone."""

import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codecairn.analysis.diff.baseline import stopped_parsing
from codecairn.analysis.diff.literals import Lack, literals_lacking_fields
from codecairn.analysis.diff.old_links import OldLink, old_links
from codecairn.analysis.diff.required import calls_lacking_fields, calls_unfit_for_generated
from codecairn.analysis.diff.unlinked import Unlinked
from codecairn.analysis.mentions.meanings import named_by
from codecairn.analysis.roles import is_template
from codecairn.base.cancellation import checkpoint
from codecairn.facts import expressions as op
from codecairn.facts import templates
from codecairn.facts.arguments import misfit
from codecairn.facts.edges import EXACT, FLOWED, LIKELY, OVERRIDE, STORED, Edge, via_name
from codecairn.facts.expressions import Term
from codecairn.facts.files import File
from codecairn.facts.symbols import (
    ASSIGNED,
    CALLABLE_KINDS,
    CALLS,
    DECLARATION,
    HIDDEN,
    IMPORTS,
    INHERITS,
    LOCAL,
    REFERS,
    VALUE_KINDS,
    Site,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.resolve.by_name import UNIQUE_NAME
from codecairn.resolve.spaces import rules_of

_NEEDING_A_TARGET = (CALLS, REFERS, IMPORTS, INHERITS)


class BrokenCall(NamedTuple):
    owner: Symbol  # around the site
    site: Site
    problem: str
    definition: Symbol | None  # as it is now, if it is still there
    confidence: int
    gone: int = 0  # the id that its target had
    is_field: bool = False  # what is gone was a field
    is_template: bool = False  # or a template


class Damage(NamedTuple):
    broken: list[BrokenCall]
    #: The symbols that used something which is gone, by the old symbol's id, as they are now.
    former_users: dict[int, list[Symbol]]
    #: The files past `most_lines`, in which only the uses that spell a lost name were sought.
    skimmed: list[str]


def damage_since(
    index: Index, graph: Graph, old_files: Mapping[str, File | None], most_lines: int = sys.maxsize
) -> Damage:
    """Call it inside a question."""
    # Half-typed text would seem to have lost definitions and parameters.
    olds = [
        old
        for old in old_files.values()
        if old and not stopped_parsing(old, graph.files.get(old.path))
    ]
    broken = [call for old in olds for call in _misfits(graph, old, old_files)]
    broken += (_lacks(graph, *found) for old in olds for found in calls_lacking_fields(graph, old))
    for old in olds:
        broken += (_unfit(graph, *found) for found in calls_unfit_for_generated(graph, old))
        broken += map(_incomplete, literals_lacking_fields(graph, old))
    by_path = {old.path: old for old in olds}
    former: dict[int, list[Symbol]] = {}
    unlinked = Unlinked(graph)
    links, skimmed = old_links(index, graph, olds, most_lines)
    for link in links:
        checkpoint()
        if (owner := graph.find(link.edge.source)) is not None:
            if graph.find(link.target.id) is None:
                former.setdefault(link.target.id, []).append(owner)
            if link.edge.site < 0:
                broken += _unsupplied(graph, link, owner)
            else:
                broken += _dangling(graph, link, owner, unlinked)
        elif link.target.file in graph.files:
            for heir in unlinked.new_users(by_path[link.target.file], link.site.name):
                broken += _dangling(graph, link, heir, unlinked)
    # A keyword that was renamed is one fault, though its call now lacks the new name too.
    renamed = {(c.owner.file, c.site.call) for c in broken if c.is_field and c.site.call}
    broken = [c for c in broken if (c.owner.file, c.site.expr) not in renamed]
    once = {(c.owner.file, c.site.line, c.site.column): c for c in reversed(broken)}
    return Damage([once[place] for place in sorted(once)], former, skimmed)


def _lacks(graph: Graph, edge: Edge, field: Symbol) -> BrokenCall:
    owner, record = graph.symbol(edge.source), graph.symbol(edge.target)
    problem = f"The call of `{record.qualified}` lacks the required field `{field.name}`"
    site = graph.files[owner.file].body.sites[edge.site]
    return BrokenCall(owner, site, problem, field, edge.confidence)


def _unfit(graph: Graph, edge: Edge, problem: str) -> BrokenCall:
    owner, record = graph.symbol(edge.source), graph.symbol(edge.target)
    site = graph.files[owner.file].body.sites[edge.site]
    problem = f"The call of `{record.qualified}` {problem}"
    return BrokenCall(owner, site, problem, record, edge.confidence)


def _incomplete(lack: Lack) -> BrokenCall:
    names = ", ".join(f"`{field.name.rpartition('.')[2]}`" for field in lack.fields)
    fields = "field" + "s" * (len(lack.fields) > 1)
    problem = f"This `{lack.record.qualified}` lacks the required {fields} {names}"
    return BrokenCall(lack.owner, lack.site, problem, lack.record, lack.confidence)


class _Form(NamedTuple):
    """One way to call a function: its definition, a declaration of it, or an overload."""

    file: File
    symbol: Symbol

    def misfit(self, call: Term, edge: Edge) -> str:
        parameters = self.file.body.details[self.symbol.index].parameters
        if parameters is None or not isinstance(call, (op.Call, op.New)):
            return ""
        return misfit(parameters[edge.bound :], len(call.arguments), call.keywords)


def _misfits(graph: Graph, old: File, old_files: Mapping[str, File | None]) -> Iterator[BrokenCall]:
    if (new := graph.files.get(old.path)) is None:
        return
    before = _functions(old)
    for qualified, now in _functions(new).items():
        olds = before.get(qualified, [])
        if not olds or [s.shape for s in olds] == [s.shape for s in now]:
            continue
        # A decorator can give a function any signature.
        marks = {_decorators(new, symbol) for symbol in now}
        was = [_Form(old, s) for s in olds if _decorators(old, s) in marks]
        forms = [_Form(new, s) for s in now]
        # In C++, defaults are in the header's declaration, and calls lead to the definition.
        for twin in _twins(graph, now[0]):
            forms.append(_Form(graph.files[twin.file], twin))
            if earlier := old_files.get(twin.file, graph.files[twin.file]):
                was += [_Form(earlier, s) for s in _functions(earlier).get(twin.qualified, ())]
        for form in forms:
            yield from _calls_unfit(graph, form, was, forms)


def _calls_unfit(
    graph: Graph, called: _Form, was: list[_Form], now: list[_Form]
) -> Iterator[BrokenCall]:
    for edge in graph.incoming(called.symbol):
        if edge.kind == CALLS and edge.via != STORED:
            owner = graph.symbol(edge.source)
            body = graph.files[owner.file].body
            site = body.sites[edge.site]
            term = body.terms[site.expr]
            if all(f.misfit(term, edge) for f in now) and not all(
                f.misfit(term, edge) for f in was
            ):
                problem = f"The call of `{called.symbol.qualified}` {called.misfit(term, edge)}"
                yield BrokenCall(owner, site, problem, called.symbol, edge.confidence)


def _functions(file: File) -> dict[str, list[Symbol]]:
    found: dict[str, list[Symbol]] = {}
    for symbol in file.symbols:
        if symbol.kind in CALLABLE_KINDS:
            found.setdefault(symbol.qualified, []).append(symbol)
    return found


def _twins(graph: Graph, symbol: Symbol) -> list[Symbol]:
    """A function's declarations in other files, or a declaration's definitions."""
    file = graph.files[symbol.file]
    if not rules_of(file).overloads:
        return []
    # A prototype is hidden from the index of names, but its header is included.
    included = {graph.symbol(e.target).file for e in file.resolution.edges if e.kind == IMPORTS}
    declared = (s for path in sorted(included) for s in graph.files[path].symbols)
    return [
        other
        for other in (graph.named(symbol.name) if symbol.flags & DECLARATION else declared)
        if other.file != symbol.file and (other.flags ^ symbol.flags) & DECLARATION
        if other.kind in CALLABLE_KINDS and _last_parts(other) == _last_parts(symbol)
        if rules_of(graph.files[other.file]) is rules_of(file)
    ]


def _last_parts(symbol: Symbol) -> list[str]:
    return symbol.qualified.split(".")[-2:]


def _decorators(file: File, symbol: Symbol) -> str:
    """As written, without layout."""
    if not file.body.details[symbol.index].decorators:
        return ""
    return "".join("".join(file.text.split("\n")[symbol.start_line - 1 : symbol.line - 1]).split())


def _unsupplied(graph: Graph, link: OldLink, owner: Symbol) -> Iterator[BrokenCall]:
    """A parameter that a framework filled by its name, as pytest does with a fixture."""
    target = link.target
    parameters = graph.files[owner.file].body.details[owner.index].parameters or ()
    # A namesake may be supplied in a way that the index does not see, as by a plugin.
    has_namesake = any(s.kind in CALLABLE_KINDS for s in graph.named(target.name))
    if not has_namesake and any(parameter.name == target.name for parameter in parameters):
        site = Site(REFERS, op.UNKNOWN, target.name, owner.line, owner.column, owner.index)
        yield BrokenCall(owner, site, f"`{target.qualified}` is gone", None, LIKELY, target.id)


def _dangling(
    graph: Graph, link: OldLink, owner: Symbol, unlinked: Unlinked
) -> Iterator[BrokenCall]:
    target, edge = link.target, link.edge
    # A prop may be a variable, which stays when it is a prop no longer.
    is_attribute = via_name(edge.via) in ("prop", "event")
    is_gone = is_attribute or graph.find(target.id) is None
    is_field = is_attribute or target.kind == "field"
    # A template, a filter or a tag is known by a key, which it may lose while it stays.
    is_keyed = via_name(edge.via) == templates.VIA
    is_hidden = target.flags & HIDDEN and not is_keyed
    if edge.kind not in _NEEDING_A_TARGET or edge.via == STORED or is_hidden:
        return
    if edge.via in (FLOWED, OVERRIDE) and link.site.name != target.name:
        return  # it calls what it is handed, so what breaks is the line that hands it on
    if edge.via == UNIQUE_NAME:
        return  # only its name tied the use to it, so the use is weighed as a leftover
    if edge.kind == REFERS and target.flags & (ASSIGNED | LOCAL) and target.kind != "function":
        return  # it may be assigned somewhere else, or be a plain local now
    # A member that is still there was lost to inference only; a top-level name, to an import.
    if not is_gone and not is_keyed and (target.parent or edge.confidence != EXACT):
        return
    in_template = is_template(graph, owner)
    may_differ = is_type(target) or is_field or is_keyed or (in_template and edge.kind == REFERS)
    file = graph.files[owner.file]
    rules = rules_of(file)
    # An operator, `super` or a convention's spelling, which something unseen may yet answer.
    is_implied = link.site.name != target.name and target.parent and not may_differ
    if is_implied and rules.is_constructor(target):
        return  # its class outlives it
    fate = "is gone" if is_gone else "can no longer be reached by this name"
    for site in unlinked.standing_for(link, owner):
        if type(key := file.body.terms[site.expr]) is op.Key and not key.is_required:
            continue
        name = graph.inspect(file.path).library_name(named_by(file, site))
        # A member that is only read may come from an assignment that the index does not see.
        is_read = edge.kind == REFERS and target.parent and target.kind in VALUE_KINDS
        is_unsure = is_implied or (is_read and not edge.access)
        sure = max(edge.confidence, LIKELY) if is_unsure else edge.confidence
        if rules.is_builtin(name):
            continue
        # An import of a deleted file, or of a name that its package lost, looks like a library's.
        is_itself = name == link.full_name and not target.parent
        if "." in name and target.file in graph.files and not is_itself:
            is_own = (link.is_data or edge.access or in_template) and name.endswith(f".{site.name}")
            is_supplied = is_read and not is_own and name != f"{rules.root_class}.{site.name}"
            if is_supplied or not target.parent or graph.find(link.outermost) is None:
                continue
            sure = LIKELY  # a library's base class may have a member of this name
        problem = f"`{target.qualified}` {fate}"
        if is_keyed and not target.index:
            problem = f"The template `{target.file if is_gone else site.name}` is gone"
        yield BrokenCall(owner, site, problem, None, sure, target.id, is_field, is_keyed)
