"""Python's calls and attributes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import CALLS, REFERS, Site
from codecairn.languages.packs.python.annotations import read_annotation
from codecairn.languages.packs.python.context import PythonWalker
from codecairn.languages.walk.records import Callee
from codecairn.languages.walk.walker import parts
from codecairn.languages.walk.words import HOLDS_WORDS, note_keyword, note_literals

#: Calls of these may mean a type rather than a result: see `_special_form`.
_FORMS = frozenset(["super", "cast", "TypeVar", "type"])
_SPREADS = {"list_splat": "*", "dictionary_splat": "**"}
_UNUSUAL_ARGUMENTS = frozenset([*_SPREADS, "keyword_argument", "comment", "line_continuation"])
_NOTABLE_ARGUMENTS = _UNUSUAL_ARGUMENTS | HOLDS_WORDS
#: The methods that put their argument into a container, each with the container's type.
_FILLS = {"append": "list", "add": "set"}
_TYPE = attrgetter("type")
#: Shorter names and strings are read straight from the text, which is quicker than by nodes.
LONGEST_PLAIN = 100
_PLAIN = re.compile(rb"[A-Za-z_]\w*(?:\.\w+)*")
_LITERALS = ("None", "True", "False")


def on_attribute(w: PythonWalker, node: Node) -> Expr:
    start, end = node.start_byte, node.end_byte
    if end - start < LONGEST_PLAIN and (names := _plain_names(w.source[start:end])):
        row, column = node.start_point
        expr, column = w.plain_path(names, row + 1, column)
        if type(term := w.terms[expr]) is op.Attr and term.owner:
            w.sites.append(Site(REFERS, expr, names[-1], row + 1, column, w.owner.index))
        return expr
    children = node.children
    owner = w.visit(children[0])
    expr = w.member(owner, children[-1])
    return w.make.class_of(owner) if w.text(children[-1]) == "__class__" else expr


def on_call(w: PythonWalker, node: Node) -> Expr:
    children = node.children
    function, written = children[0], children[-1]
    start, end = function.start_byte, function.end_byte
    names = _plain_names(w.source[start:end]) if end - start < LONGEST_PLAIN else ()
    nodes = written.named_children if written.type == "argument_list" else [written]
    kinds = [*map(_TYPE, nodes)]
    has_words, waiting = not _NOTABLE_ARGUMENTS.isdisjoint(kinds), len(w.waiting_words)
    keywords: tuple[str, ...] = ()
    given, has_lambda = nodes, "lambda" in kinds
    if has_words and not _UNUSUAL_ARGUMENTS.isdisjoint(kinds):
        nodes, keywords = _split_keywords(w, nodes, kinds)
        has_lambda = w.has_lambdas and "lambda" in map(_TYPE, nodes)
    if not names or has_lambda:
        expr = _any_call(w, function, nodes, keywords)
    else:
        row, column = function.start_point
        callee, column = w.plain_path(names, row + 1, column)
        arguments = tuple(w.each(nodes)) if nodes else ()
        expr = w.make.term(op.Call(callee, arguments, keywords))
        w.sites.append(Site(CALLS, expr, names[-1], row + 1, column, w.owner.index))
        is_filling = names[-1] in _FILLS and nodes and len(names) > 1
        if is_filling and type(method := w.terms[callee]) is op.Attr:
            item = w.make.library(_FILLS[names[-1]], arguments[0])
            fill(w, function.children[0], method.owner, item)
    if (has_words or len(w.waiting_words) > waiting) and type(w.terms[expr]) is op.Call:
        name = (
            names[-1] if names else w.text(function.children[-1] if function.children else function)
        )
        first = len(w.sites)
        # Tests are full of assertions, whose strings are data.
        if has_words and not name.startswith("assert"):
            _note_words(w, expr, given, kinds)
        # The words of what looks like a class's call wait for the call that takes the object.
        if name[:1].isupper():
            w.waiting_words += w.sites[first:]
        else:
            while len(w.waiting_words) > waiting:
                w.waiting_words.pop().outer = expr
    return expr


def fill(w: PythonWalker, node: Node, container: Expr, filled: Expr) -> None:
    """Something is put into a container. `filled` is a container with just that in it."""
    held, added = w.terms[container], w.terms[filled]
    if type(held) is not op.Library or type(added) is not op.Library:
        w.assign(container, filled)
    elif held.name == added.name and held.arguments and added.arguments[-1]:
        items = w.make.union(filter(None, (held.arguments[-1], w.make.guess(added.arguments[-1]))))
        scope, name = w.scopes.current, w.text(node)
        if scope is not None and name not in scope.declared:
            w.scopes.assign(name, w.make.library(held.name, *held.arguments[:-1], items))


def _note_words(w: PythonWalker, call: Expr, given: list[Node], kinds: list[str]) -> None:
    comments = 0
    for position, kind in enumerate(kinds):
        if kind == "keyword_argument":
            children = given[position].children
            note_keyword(w, children[0], call)
            if children[-1].type in HOLDS_WORDS:
                note_literals(w, children[-1], call, w.text(children[0]))
        elif kind in HOLDS_WORDS:
            note_literals(w, given[position], call, str(position - comments))
        elif kind == "comment" or kind == "line_continuation":
            comments += 1


def _split_keywords(
    w: PythonWalker, nodes: list[Node], kinds: list[str]
) -> tuple[list[Node], tuple[str, ...]]:
    """The values, and their keywords as in a `Call` term."""
    values, keywords = [], []
    for position, kind in enumerate(kinds):
        if kind == "keyword_argument":
            children = nodes[position].children
            keywords.append(w.text(children[0]))
            values.append(children[-1])
        elif kind != "comment" and kind != "line_continuation":
            keywords.append(_SPREADS.get(kind, ""))
            values.append(nodes[position])
    return values, tuple(keywords) if any(keywords) else ()


def _any_call(w: PythonWalker, function: Node, nodes: list[Node], keywords: Sequence[str]) -> Expr:
    callee, name = read_callee(w, function)
    term = w.terms[callee]
    word = term.name if isinstance(term, (op.Name, op.Attr)) else ""
    if type(term) is op.Same and name is not None:
        word = w.text(name)
    special = _special_form(w, word, callee, name, nodes, keywords) if word in _FORMS else 0
    return special or w.call(callee, name, w.arguments(callee, nodes, keywords), keywords)


def _special_form(
    w: PythonWalker,
    word: str,
    callee: Expr,
    name: Node | None,
    nodes: list[Node],
    keywords: Sequence[str],
) -> Expr:
    """A call that means a type rather than a result. UNKNOWN if this one does not."""
    if word == "super" and w.type is not None:
        return w.super()
    if word == "cast" and len(nodes) == 2 and not any(keywords):
        declared = read_annotation(w, nodes[0])
        called = w.call(callee, name, [UNKNOWN, w.visit(nodes[1])])
        return declared or called
    if word == "TypeVar" and nodes and nodes[0].type == "string":
        bound = read_annotation(w, nodes[keywords.index("bound")]) if "bound" in keywords else 0
        return w.make.term(op.TypeVariable(w.text(nodes[0]).strip("\"'"), bound))
    if word == "type" and len(nodes) == 1 and type(w.terms[callee]) is not op.Attr:
        return w.make.term(op.ClassOf(w.visit(nodes[0])))
    return UNKNOWN


def read_callee(w: PythonWalker, node: Node) -> Callee:
    kind = node.type
    if kind == "attribute":
        children = node.children
        owner, name = w.visit(children[0]), w.text(children[-1])
        if name == "__class__":
            # It is a guess, as the object may be of a subclass.
            return Callee(w.make.guess(w.make.class_of(owner)), children[-1])
        return Callee(w.make.attr(owner, name), children[-1])
    if kind == "identifier":
        return Callee(w.scopes.lookup(w.text(node)), node)
    if kind == "list_splat" and (inner := parts(node)):
        # The grammar reads `*f(x)` inside brackets as a call of `*f`.
        return read_callee(w, inner[0])
    return Callee(w.visit(node), None)


@lru_cache(maxsize=16384)
def _plain_names(written: bytes) -> Sequence[str]:
    """The names of a plain `a.b.c`, which can be read quickly. Any other text gives none."""
    names = written.decode().split(".") if _PLAIN.fullmatch(written) else ()
    special = names and (names[0] in _LITERALS or names[-1] in _FORMS or "__class__" in names)
    return () if special else names
