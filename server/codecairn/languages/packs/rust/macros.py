"""Reads the code inside Rust's macros, which the grammar leaves as bare tokens."""

import re
from itertools import pairwise

from tree_sitter import Node, Parser, Range

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.rust.attributes import is_usual
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.packs.rust.paths import name_of
from codecairn.languages.packs.rust.patterns import field_of
from codecairn.languages.parsing import load_grammar
from codecairn.languages.walk.walker import child_of_type, parts

#: The made-up type whose members are all of a project's macros, which no module contains.
_ALL_MACROS = "<macros>"
#: Their arguments are not run.
_QUOTING = word_set(
    "quote quote_spanned parse_quote parse_quote_spanned stringify cfg concat_idents"
)
#: The usual names of macros that do as `?` does.
_UNWRAPPING = r"ok|some|tri|o?try|try_\w+|\w+_try|unwrap\w*"
_ONLY_LITERAL = re.compile(rb'.\s*(?:"[^"]*")?\s*.')
_ITEM = re.compile(
    rb"^\s*(?:pub\b[^;{]{0,40}?)?(?:(?:unsafe|async|const) )*"
    rb"(?:(?:fn|struct|enum|trait|mod|use|type|static|const) |impl\b)",
    re.MULTILINE,
)
#: A macro's rule that only puts attributes on each item that it is given.
_WRAPPING = re.compile(r"=>\s*\{\s*\$\(((?:\s++|//.*+|#\[[^\]]*+\])++)\$\w+\s*\)\s*\*\s*\}")
_DEEPEST = 12


def on_macro_invocation(w: RustWalker, node: Node) -> Expr:
    path, tokens = node.children[0], child_of_type(node, "token_tree")
    name_node = path.child_by_field_name("name") or path
    name = name_of(w, name_node)
    w.site(facts.REFERS, _lookup_macro(w, name), name_node)
    if tokens is None or name in _QUOTING or w.macro_depth > _DEEPEST:
        return UNKNOWN
    w.macro_depth += 1
    value = _read_arguments(w, name, tokens)
    w.macro_depth -= 1
    if name == "vec":
        return w.make.library("Vec", _first_of(w, value))
    if name in ("dbg", "pin"):
        return value
    if re.fullmatch(_UNWRAPPING, name):
        unwrapped = w.make.invoke(value, "unwrap")
        return unwrapped if name == "try" else w.make.guess(unwrapped)
    if name == "ready":
        return field_of(w, value, "Ready.0")
    return w.make.library("String") if name == "format" else UNKNOWN


def on_macro_definition(w: RustWalker, node: Node) -> None:
    name = node.child_by_field_name("name")
    if name is None or w.in_template:
        return
    holder = w.define("extension", name, node, name=_ALL_MACROS, parent=w.symbols[0])
    w.detail(holder).type = w.make.library(_ALL_MACROS)
    holder.qualified = w.parent.qualified
    signature, doc = f"macro_rules! {w.text(name)}", w.comment_above(node)
    macro = w.define("macro", name, node, signature=signature, doc=doc, parent=holder)
    wrapping = _WRAPPING.search(w.text(node))
    if wrapping and not all(map(is_usual, re.findall(r"#\[([^\]]*)", wrapping[1]))):
        macro.flags |= facts.UNUSUAL
    w.macros[macro.name] = w.make.symbol(macro)
    w.in_template = True
    with w.owning(macro), w.scopes.block():
        for rule in parts(node):
            if (body := rule.child_by_field_name("right")) is not None:
                w.children(_parse(w, body, inside=True))
    w.in_template = False


def _lookup_macro(w: RustWalker, name: str) -> Expr:
    return w.macros.get(name) or w.make.guess(w.make.attr(w.make.library(_ALL_MACROS), name))


def _read_arguments(w: RustWalker, name: str, tokens: Node) -> Expr:
    start, end = tokens.start_byte, tokens.end_byte
    if end - start < 2 or _ONLY_LITERAL.fullmatch(w.source, start, end):
        return UNKNOWN
    holds_items = _ITEM.search(w.source[start + 1 : end]) is not None
    if holds_items and (w.source[start] == ord("{") or not w.is_local):
        first = len(w.symbols)
        _read_items(w, tokens)
        _wrap(w, first, name)
        return UNKNOWN
    root = _parse(w, tokens)
    # What parsed of something that is not Rust may hold calls, but defines nothing.
    outer, w.in_template = w.in_template, w.in_template or root.has_error
    with w.scopes.block():
        statement = root.children[0] if root.child_count == 1 else root
        is_sound = statement.type == "expression_statement"
        value = w.visit(statement.children[0]) if is_sound else w.children(root)
    w.in_template = outer
    return value


def _wrap(w: RustWalker, first: int, macro: str) -> None:
    """Note what a macro does to the items that were defined inside it."""
    for symbol, detail in zip(w.symbols[first:], w.details[first:], strict=True):
        detail.decorators += (_lookup_macro(w, macro),)
        if macro.endswith("thread_local") and symbol.kind == "constant":
            detail.type = w.make.library("LocalKey", detail.type)


def _read_items(w: RustWalker, tokens: Node) -> Expr:
    """As in `cfg_if! { if #[cfg(unix)] { ITEMS } else { ITEMS } }`, or `wrap! { ITEMS }`."""
    root = _parse(w, tokens, inside=True)
    if not root.has_error:
        return w.children(root)
    groups = [c for c in tokens.named_children if w.source[c.start_byte] == ord("{")]
    if w.source[tokens.start_byte + 1 : tokens.end_byte].lstrip().startswith(b"if #"):
        return _cfg_branches(w, [(group, _parse(w, group, inside=True)) for group in groups])
    for keyword, name in pairwise(tokens.children):
        # `bitflags!` and its like take a type's head, and a body of their own design.
        if keyword.type in ("struct", "enum") and name.type == "identifier" and not w.in_template:
            w.define(keyword.type, name, name, signature=f"{keyword.type} {w.text(name)}")
    outer, w.in_template = w.in_template, True
    with w.scopes.block():
        w.children(root)
    w.in_template = outer
    return UNKNOWN


def _parse(w: RustWalker, tokens: Node, *, inside: bool = False) -> Node:
    """Parse a bracketed group where it stands: as an expression, or its inside as items."""
    if w.patched is None:
        w.patched = bytearray(w.source.replace(b"static ref ", b"static     ") + b"\n")
    text, start, end = w.patched, tokens.start_byte, tokens.end_byte
    (row, column), (end_row, end_column) = tokens.start_point, tokens.end_point
    if inside and end - start > 1:
        start, column, end, end_column = start + 1, column + 1, end - 1, max(0, end_column - 1)
    # A semicolon after it makes a statement of an expression.
    kept, text[end] = text[end], ord(";")
    part = Range((row, column), (end_row, end_column + 1), start, end + 1)
    root = Parser(load_grammar(w.grammar), included_ranges=[part]).parse(text).root_node
    text[end] = kept
    return root


def _first_of(w: RustWalker, listed: Expr) -> Expr:
    term = w.terms[listed]
    if type(term) is op.Library and term.name in ("slice", "tuple") and term.arguments:
        return term.arguments[0]
    return listed


def _cfg_branches(w: RustWalker, groups: list[tuple[Node, Node]]) -> Expr:
    outer, taken = w.flags, False
    for group, items in groups:
        condition = group.prev_sibling
        holds = condition is None or is_usual(w.text(condition).strip("[]"))
        w.flags = outer | (facts.UNUSUAL if taken or not holds else 0)
        taken = taken or holds
        w.children(items)
    w.flags = outer
    return UNKNOWN
