"""Reads the marks for packages, scopes, locals, references and imports."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.arguments import TRAILING
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.languages.query.context import QueryWalker, Reading, Result
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.spelling import callee_at, value_of
from codecairn.languages.walk.records import Passed


def read_package(w: QueryWalker, mark: Mark) -> None:
    w.package = ".".join(filter(None, [w.package, w.text(mark.node)]))


def read_scope(w: QueryWalker, mark: Mark) -> Reading:
    with w.scopes.block():
        yield from mark.children


def read_local(w: QueryWalker, mark: Mark) -> Reading:
    """The names are bound after what the node holds, so an initialiser sees the outer ones."""
    yield from mark.children
    names = mark.parts.get("name") or ([] if mark.role == "parameter" else [mark.node])
    value = w.language.held_by(w, mark) if len(names) == 1 else UNKNOWN
    for name in map(w.text, names) if w.scopes.current else ():
        w.scopes.bind(name, value)
        if w.language.hoists_locals and w.scopes.current:
            w.scopes.current.hoisted[name] = value


def held_by(w: QueryWalker, mark: Mark) -> Expr:
    if "type" in mark.parts:
        return w.language.type_of(w, mark.part("type"))
    value = value_of(w, mark.part("value"))
    term = w.terms[value]
    # A variable that copies another may well be given something else later.
    return w.make.guess(value) if isinstance(term, (op.Name, op.Same)) else value


def read_reference(w: QueryWalker, mark: Mark) -> Reading:
    yield from mark.children
    name = mark.part("name") or mark.node
    if mark.kind not in ("call", "value"):
        return
    callee = w.language.target_of(w, mark, name)
    if mark.kind == "call":
        result = w.call(callee, name, *_read_arguments(w, mark), new="new" in mark.parts)
        w.results[mark.start] = Result(mark.end, result)
    elif callee:
        w.site(facts.REFERS, callee, name)


def target_of(w: QueryWalker, mark: Mark, name: Node) -> Expr:
    """What a reference names."""
    if (receiver := mark.part("receiver")) is None:
        return callee_at(w, mark.start, name)
    owner = value_of(w, receiver)
    return owner and w.make.attr(owner, w.text(name))


def _read_arguments(w: QueryWalker, mark: Mark) -> Passed:
    if not w.language.counts_arguments:
        return Passed([], [])
    values, keywords = ([UNKNOWN], [""]) if "piped" in mark.parts else ([], [])
    for argument in mark.within("argument"):
        label = argument.part("label")
        values.append(value_of(w, argument.part("value") or argument.node))
        keywords.append(w.text(label) if label else TRAILING * ("trailing" in argument.parts))
    return Passed(values, keywords)


def read_import(w: QueryWalker, mark: Mark) -> Reading:
    yield from mark.children
    written = mark.parts.get("module")
    if not written:
        return
    value = w.language.imported_by(
        w, w.between(written[0].start_byte, written[-1].end_byte).strip("\"'")
    )
    w.results[mark.start] = Result(mark.end, value)
    name, alias = mark.part("name"), mark.part("alias")
    value = w.make.attr(value, w.text(name)) if name else value
    if (at := name or written[-1]).id not in w.imported:
        w.imported.add(at.id)
        w.imports(value, at)
    bound = alias or name
    if "all" in mark.parts or bound:
        word = w.text(bound) if bound else WILDCARD
        bring_in(w, word, value, mark.node, 0 if "exported" in mark.parts else facts.PRIVATE)


def imported_by(w: QueryWalker, specifier: str) -> Expr:
    return w.make.module(specifier)


def bring_in(w: QueryWalker, name: str, value: Expr, node: Node, flags: int) -> None:
    """Add an alias. One inside a type belongs to the file, or it would pass for a member."""
    saved = w.parent, w.scopes.context
    if w.type is not None:
        w.parent, w.scopes.context = w.symbols[0], 0
    w.alias(name, value, node, flags=flags)
    w.parent, w.scopes.context = saved
    w.aliases.add(name)
