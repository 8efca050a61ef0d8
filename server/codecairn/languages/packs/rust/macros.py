"""Reads the code inside Rust's macros, which the grammar leaves as bare tokens."""

import re
from itertools import pairwise

from tree_sitter import Node, Parser, Range

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.rust.attributes import is_usual
from codecairn.languages.packs.rust.expressions import Expressions
from codecairn.languages.parsing import load_grammar
from codecairn.languages.vocabulary import word_set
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


class Macros(Expressions):
    #: Inside a macro's own rules, where items are patterns for definitions and not definitions.
    in_template = False
    _macro_depth = 0
    _patched: bytearray | None = None

    def on_macro_invocation(self, node: Node) -> Expr:
        path, tokens = node.children[0], child_of_type(node, "token_tree")
        name_node = path.child_by_field_name("name") or path
        name = self.name(name_node)
        self.site(facts.REFERS, self._macro(name), name_node)
        if tokens is None or name in _QUOTING or self._macro_depth > _DEEPEST:
            return UNKNOWN
        self._macro_depth += 1
        value = self._arguments(name, tokens)
        self._macro_depth -= 1
        if name == "vec":
            return self.library("Vec", self._first_of(value))
        if name in ("dbg", "pin"):
            return value
        if re.fullmatch(_UNWRAPPING, name):
            unwrapped = self.invoke(value, "unwrap")
            return unwrapped if name == "try" else self.guess(unwrapped)
        if name == "ready":
            return self.field_of(value, "Ready.0")
        return self.library("String") if name == "format" else UNKNOWN

    def on_macro_definition(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is None or self.in_template:
            return UNKNOWN
        holder = self.define("extension", name, node, name=_ALL_MACROS, parent=self.symbols[0])
        self.detail(holder).type = self.library(_ALL_MACROS)
        holder.qualified = self.parent.qualified
        signature, doc = f"macro_rules! {self.text(name)}", self.comment_above(node)
        macro = self.define("macro", name, node, signature=signature, doc=doc, parent=holder)
        wrapping = _WRAPPING.search(self.text(node))
        if wrapping and not all(map(is_usual, re.findall(r"#\[([^\]]*)", wrapping[1]))):
            macro.flags |= facts.UNUSUAL
        self.macros[macro.name] = self.term(op.Symbol(macro.index))
        self.in_template = True
        with self.owning(macro), self.block():
            for rule in parts(node):
                if (body := rule.child_by_field_name("right")) is not None:
                    self.children(self._parse(body, inside=True))
        self.in_template = False
        return UNKNOWN

    def _macro(self, name: str) -> Expr:
        return self.macros.get(name) or self.guess(self.attr(self.library(_ALL_MACROS), name))

    def _arguments(self, name: str, tokens: Node) -> Expr:
        start, end = tokens.start_byte, tokens.end_byte
        if end - start < 2 or _ONLY_LITERAL.fullmatch(self.source, start, end):
            return UNKNOWN
        holds_items = _ITEM.search(self.source[start + 1 : end]) is not None
        if holds_items and (self.source[start] == ord("{") or not self.is_local):
            first = len(self.symbols)
            self._items(tokens)
            self._wrap(first, name)
            return UNKNOWN
        root = self._parse(tokens)
        # What parsed of something that is not Rust may hold calls, but defines nothing.
        outer, self.in_template = self.in_template, self.in_template or root.has_error
        with self.block():
            statement = root.children[0] if root.child_count == 1 else root
            is_sound = statement.type == "expression_statement"
            value = self.visit(statement.children[0]) if is_sound else self.children(root)
        self.in_template = outer
        return value

    def _wrap(self, first: int, macro: str) -> None:
        """Note what a macro does to the items that were defined inside it."""
        for symbol, detail in zip(self.symbols[first:], self.details[first:], strict=True):
            detail.decorators += (self._macro(macro),)
            if macro.endswith("thread_local") and symbol.kind == "constant":
                detail.type = self.library("LocalKey", detail.type)

    def _items(self, tokens: Node) -> Expr:
        """As in `cfg_if! { if #[cfg(unix)] { ITEMS } else { ITEMS } }`, or `wrap! { ITEMS }`."""
        root = self._parse(tokens, inside=True)
        if not root.has_error:
            return self.children(root)
        groups = [c for c in tokens.named_children if self.source[c.start_byte] == ord("{")]
        if self.source[tokens.start_byte + 1 : tokens.end_byte].lstrip().startswith(b"if #"):
            return self.branches([(group, self._parse(group, inside=True)) for group in groups])
        for keyword, name in pairwise(tokens.children):
            # `bitflags!` and its like take a type's head, and a body of their own design.
            if (
                keyword.type in ("struct", "enum")
                and name.type == "identifier"
                and not self.in_template
            ):
                self.define(keyword.type, name, name, signature=f"{keyword.type} {self.text(name)}")
        outer, self.in_template = self.in_template, True
        with self.block():
            self.children(root)
        self.in_template = outer
        return UNKNOWN

    def branches(self, groups: list[tuple[Node, Node]]) -> Expr:
        raise NotImplementedError

    def _parse(self, tokens: Node, *, inside: bool = False) -> Node:
        """Parse a bracketed group where it stands: as an expression, or its inside as items."""
        if self._patched is None:
            self._patched = bytearray(self.source.replace(b"static ref ", b"static     ") + b"\n")
        text, start, end = self._patched, tokens.start_byte, tokens.end_byte
        (row, column), (end_row, end_column) = tokens.start_point, tokens.end_point
        if inside and end - start > 1:
            start, column, end, end_column = start + 1, column + 1, end - 1, max(0, end_column - 1)
        # A semicolon after it makes a statement of an expression.
        kept, text[end] = text[end], ord(";")
        part = Range((row, column), (end_row, end_column + 1), start, end + 1)
        root = Parser(load_grammar(self.grammar), included_ranges=[part]).parse(text).root_node
        text[end] = kept
        return root

    def _first_of(self, listed: Expr) -> Expr:
        term = self.terms[listed]
        if type(term) is op.Library and term.name in ("slice", "tuple") and term.arguments:
            return term.arguments[0]
        return listed
