"""The functions, variables and types that C and C++ have in common."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import lru_cache

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages import prose
from codecairn.languages.packs.c.context import CWalker
from codecairn.languages.packs.c.expressions import bind_variable, construct, on_identifier
from codecairn.languages.packs.c.initializers import read_initializer
from codecairn.languages.packs.c.macros import condition_flags
from codecairn.languages.packs.c.types import (
    Declarator,
    declared_type,
    held_by,
    lookup_word,
    note_pointer,
    plain_name,
    read_declarator,
    read_name,
    read_parameters,
    read_type,
    result_of,
    segments,
)
from codecairn.languages.texts import short
from codecairn.languages.walk.records import Classified
from codecairn.languages.walk.walker import child_of_type, parts

_KINDS = {
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "class_specifier": "class",
    "enum_specifier": "enum",
}
_STATEMENT_WORDS = word_set("if else for while switch do return case sizeof catch")
_BASES = ("type_identifier", "qualified_identifier", "template_type")


def on_translation_unit(w: CWalker, node: Node) -> Expr:
    first = node.child(0) if node.child_count else None
    after = first.next_sibling if first and first.type == "comment" else None
    if first and after and after.start_point[0] > first.end_point[0] + 1:
        text = w.text(first)
        is_notice = "opyright" in text or "icense" in text
        w.symbols[0].doc = "" if is_notice else prose.doc(text.replace("*", "").strip("/"))
    return w.children(node)


def on_compound_statement(w: CWalker, node: Node) -> Expr:
    before = None if w.is_local else node.prev_named_sibling
    call = child_of_type(before, "call_expression") if before else None
    if call is None and node.has_error and not w.is_local:
        # A brace that was misread has swallowed the definitions after it.
        return w.children(node)
    if before is None or call is None:
        with w.scopes.block():
            return w.children(node)
    return _made_by_macro(w, call, node)


def _made_by_macro(w: CWalker, head: Node, body: Node) -> Expr:
    """A function such as `TEST(Suite, Case) { ... }` is named as it is written."""
    name = prose.signature(w.text(head))
    symbol = w.define("function", head, body, name=name, flags=facts.PRIVATE, signature=name)
    symbol.doc = w.comment_above(head.parent or head)
    context = w.scopes.context
    if w.grammar == "cpp" and (suite := re.match(r"\w*TEST\w*\((\w+),", name)):
        # A test is a method of its suite, if that is a class.
        fixture = w.make.typed(w.scopes.lookup(suite[1]))
        extension = w.define("extension", head, body, name=suite[1])
        w.detail(extension).type, w.scopes.context = fixture, extension.index
    with w.inside(symbol):
        w.children(body)
    w.scopes.context = context
    return UNKNOWN


def on_function_definition(w: CWalker, node: Node) -> Expr:
    written = node.child_by_field_name("declarator")
    declared, body = read_declarator(written), node.child_by_field_name("body")
    if w.is_local or declared.name is None or not declared.is_function:
        # This is not a function, but a loop macro or what a syntax error left behind.
        with w.scopes.block():
            return w.visit(body)
    if w.text(declared.name) in _STATEMENT_WORDS:
        return w.visit(body)
    if written and body and _is_macro(w, node, declared.name):
        return _made_by_macro(w, written, body)
    body = body or child_of_type(node, "try_statement")
    _define_function(w, node, declared, None, body)
    return UNKNOWN


def _is_macro(w: CWalker, definition: Node, name: Node) -> bool:
    is_untyped = definition.child_by_field_name("type") is None and w.type is None
    return is_untyped and name.type == "identifier" and not w.text(name).islower()


def _define_function(
    w: CWalker, node: Node, declared: Declarator, base: Expr | None, body: Node | None
) -> None:
    """`base` is the result type, if that was read already."""
    if declared.name is None or declared.function is None:
        return
    generics = take_generics(w)
    with _inside_qualifiers(w, declared.name) as name:
        kind, flags = _classify(w, node, lookup_word(w, name), body)
        symbol = _define(
            w, kind, name, node, flags, child_of_type(node, "field_initializer_list") or body
        )
        detail = w.detail(symbol)
        detail.generics = generics
        with w.inside(symbol):
            result = declared_type(w, node) if base is None else base
            detail.parameters = read_parameters(w, declared.function)
            detail.type = result_of(w, declared.function, result)
            if body is not None:
                for child in node.named_children:
                    if child.type in ("field_initializer_list", "declaration"):
                        w.visit(child)
                w.children(body)
            if not detail.type:
                detail.value = w.make.first(*w.returns[:3])


def _classify(w: CWalker, node: Node, name: str, body: Node | None) -> Classified:
    is_static = _has_storage(w, node, "static")
    flags = 0 if body else facts.DECLARATION
    if w.type is None or w.parent is not w.type:
        if is_static or w.linkage:
            flags |= facts.UNEXPORTED if w.parent.kind == "module" else facts.PRIVATE
        return Classified("function", flags)
    if node.child_by_field_name("default_value") or child_of_type(node, "pure_virtual_clause"):
        flags = facts.ABSTRACT
    kind = "constructor" if name == w.type.name else "method"
    return Classified(kind, flags | (facts.STATIC if is_static else 0))


def on_declaration(w: CWalker, node: Node) -> None:
    written = node.child_by_field_name("type")
    declarators = node.children_by_field_name("declarator")
    if written is not None and written.type in _KINDS and declarators:
        base = on_struct_specifier(
            w, written, read_declarator(declarators[0]).name, is_typedef=False
        )
    elif written is not None and not declarators and w.type and written.type in _KINDS:
        # The members of a struct or union with no name belong to the one around it.
        is_bare = written.type != "enum_specifier" and not written.child_by_field_name("name")
        base = w.field(written, "body") if is_bare else w.visit(written)
    else:
        base = read_type(w, written)
    for declarator in declarators:
        declared = read_declarator(declarator)
        if w.is_local:
            _declare_local(w, node, declarator, declared, base)
        elif declared.name is not None and w.text(declared.name) in _STATEMENT_WORDS:
            w.visit(declarator)
        elif declared.is_function:
            _define_function(w, node, declared, base, None)
        elif declared.name is not None and declarator.type != "parenthesized_declarator":
            _define_variable(w, node, declarator, declared.name, held_by(w, declared, base))


def _declare_local(
    w: CWalker, node: Node, declarator: Node, declared: Declarator, base: Expr
) -> None:
    written = node.child_by_field_name("type")
    if declared.is_function and declared.function is not None:
        if w.grammar == "cpp" and not _has_storage(w, node, "extern"):
            # The grammar reads `Lock held(mutex);` as a prototype.
            _misread_construction(w, base, written, declared.function)
            bind_variable(w, declared.name, base)
        return
    given = declarator.child_by_field_name("value") or node.child_by_field_name("value")
    is_object = declarator.type == "identifier" or (
        declarator.type == "init_declarator" and declarator.children[0].type == "identifier"
    )
    is_aggregate = given and given.type == "initializer_list" and child_of_type(declarator, "=")
    if is_object and base and not is_aggregate and (given is None or given.type.endswith("_list")):
        value = construct(w, base, written, given)
    else:
        value = read_initializer(w, given, base)
    if declarator.type == "array_declarator":
        w.field(declarator, "size")
    bind_variable(w, declared.name, held_by(w, declared, base) or value)
    if w.grammar == "cpp" and declared.name is not None:
        note_pointer(w, w.text(declared.name), declarator)


def _define_variable(w: CWalker, node: Node, declarator: Node, written: Node, held: Expr) -> None:
    given = declarator.child_by_field_name("value") or node.child_by_field_name("default_value")
    with _inside_qualifiers(w, written) as name:
        is_member = w.type is not None
        flags = 0 if is_member else facts.PRIVATE if _has_storage(w, node, "static") else w.linkage
        if w.parent.kind == "extension" or (not given and _has_storage(w, node, "extern")):
            flags |= facts.DECLARATION
        symbol = _define(w, "field" if is_member else "variable", name, node, flags, given)
        symbol.signature = short(symbol.signature)
        with w.owning(w.owner if symbol.flags & facts.HIDDEN else symbol):
            value = read_initializer(w, given, held)
        is_telling = not held or w.is_string(value)
        w.detail(symbol).type, w.detail(symbol).value = (held, value if is_telling else UNKNOWN)


def on_type_definition(w: CWalker, node: Node) -> None:
    written = node.child_by_field_name("type")
    declarators = node.children_by_field_name("declarator")
    tag = ""
    if written is not None and written.type in _KINDS and declarators:
        first = read_declarator(declarators[0]).name
        base = on_struct_specifier(w, written, first, is_typedef=True)
        tag = w.text(written.child_by_field_name("name") or first or written)
    else:
        base = read_type(w, written)
    for declared in map(read_declarator, declarators):
        if declared.name is not None and w.text(declared.name) != tag:
            type_alias(w, declared.name, node, held_by(w, declared, base))


def type_alias(w: CWalker, name: Node, node: Node, meaning: Expr) -> None:
    written = node.child_by_field_name("type")
    body = written.child_by_field_name("body") if written else None
    detail = w.detail(_define(w, "type", name, node, w.linkage, body))
    detail.type, detail.generics = meaning, take_generics(w)


def on_struct_specifier(
    w: CWalker, node: Node, user: Node | None = None, *, is_typedef: bool = False
) -> Expr:
    """`user` is the variable or the typedef that it is written for."""
    written, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if body is None:
        return read_type(w, written)
    kind, generics = _KINDS[node.type], take_generics(w)
    if kind == "enum" and not child_of_type(node, "class", "struct"):
        _enumerators(w, "constant", body, 0 if w.type else facts.PRIVATE)
        body = None
    if written is None and (user is None or (kind == "enum" and not is_typedef)):
        return UNKNOWN
    with _inside_qualifiers(w, written or user or node) as name:
        whole = node.parent if is_typedef and node.parent else node
        # C's structs are all at the top level, wherever they are written.
        parent = w.symbols[0] if w.type and written and w.grammar != "cpp" else None
        flags = w.linkage if written or is_typedef else facts.HIDDEN
        symbol = _define(w, kind, name, whole, flags, node.child_by_field_name("body"), parent)
        if flags & facts.HIDDEN:
            symbol.name = f"<{symbol.name}>"
        w.detail(symbol).generics = generics
        _read_bases(w, symbol, node)
        context = w.scopes.context
        with w.inside(symbol):
            w.scopes.context = w.scopes.context if w.grammar == "cpp" else context
            if kind == "enum":
                _enumerators(w, "variant", body, 0)
            else:
                w.visit(body)
        if kind == "struct":
            fields = (s.name for s in w.members_of(symbol) if s.kind == "field")
            w.detail(symbol).value = w.make.record(dict.fromkeys(fields, UNKNOWN))
    return w.make.instance(symbol)


def _enumerators(w: CWalker, kind: str, body: Node | None, flags: int) -> None:
    for item in parts(body):
        if item.type == "enumerator" and (name := item.child_by_field_name("name")):
            _define(w, kind, name, item, flags, None)
            w.field(item, "value")
        else:
            w.visit(item)


def take_generics(w: CWalker) -> tuple[str, ...]:
    generics, w.pending_generics = w.pending_generics, ()
    return generics


def _define(
    w: CWalker,
    kind: str,
    name: Node,
    node: Node,
    flags: int,
    body: Node | None,
    parent: Symbol | None = None,
) -> Symbol:
    whole = node
    if w.grammar == "cpp" and (around := node.parent) and around.type == "template_declaration":
        whole = around
    return w.define(
        kind,
        name,
        whole,
        name=lookup_word(w, name),
        flags=flags | condition_flags(w, name),
        signature=w.header(whole, body),
        doc=w.comment_above(whole),
        parent=parent,
    )


def _has_storage(w: CWalker, node: Node, word: str) -> bool:
    return any(c.type == "storage_class_specifier" and w.text(c) == word for c in node.children)


def _read_bases(w: CWalker, symbol: Symbol, node: Node) -> None:
    for item in parts(child_of_type(node, "base_class_clause")):
        if item.type in _BASES:
            w.inherit(symbol, read_type(w, item), plain_name(segments(item)[-1]))


def _misread_construction(w: CWalker, made: Expr, written: Node | None, function: Node) -> None:
    values = []
    for item in parts(function.child_by_field_name("parameters")):
        name, inner = item.child_by_field_name("type"), item.child_by_field_name("declarator")
        if name is None:
            values.append(UNKNOWN)
        elif inner is not None and inner.type.endswith(
            ("function_declarator", "parenthesized_declarator")
        ):
            values.append(w.call(*read_name(w, name), [UNKNOWN], ["*"]))
        else:
            values.append(on_identifier(w, name) if name.type == "type_identifier" else UNKNOWN)
    if written is not None and type(w.terms[made]) is op.Typed:
        w.call(made, plain_name(segments(written)[-1]), values, new=True)


def _inside_qualifiers(w: CWalker, name: Node) -> AbstractContextManager[Node]:
    if name.type != "qualified_identifier":
        return nullcontext(plain_name(name))
    return _open_qualifiers(w, segments(name))


@contextmanager
def _open_qualifiers(w: CWalker, path: list[Node]) -> Iterator[Node]:
    with ExitStack() as entered:
        around = UNKNOWN
        for segment in (s for s in path[:-1][:20] if s.type != "::"):
            name = plain_name(segment)
            word = w.text(name)
            if word in _namespaces(w.source) and not around:
                if word in w.parent.qualified.split("."):
                    continue
                symbol = w.define("module", name, name, flags=facts.HIDDEN)
            else:
                around = w.make.scoped(around, word) if around else w.scopes.lookup(word)
                given = w.each(parts(segment.child_by_field_name("arguments")))
                symbol = w.define("extension", name, name)
                w.detail(symbol).type = w.make.typed(around, given)
            entered.enter_context(w.inside(symbol))
        yield plain_name(path[-1])


@lru_cache(maxsize=1)
def _namespaces(source: bytes) -> frozenset[str]:
    """The names that this file shows to be namespaces. Any other qualifier is a class."""
    paths = re.findall(rb"namespace\s+([\w:]+)\s*[{;]", source)
    return frozenset(word for path in paths for word in path.decode().split("::"))
