"""PHP's namespaces, classes, functions and constants."""

import re
from contextlib import ExitStack

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.php.calls import on_object_creation_expression
from codecairn.languages.packs.php.context import PhpWalker
from codecairn.languages.packs.php.names import (
    Tag,
    last_name,
    parse_type,
    read_annotation,
    tags_above,
    type_in,
)
from codecairn.languages.walk.walker import child_of_type, parts
from codecairn.languages.walk.words import note_literals

_BASE_TAGS = ("extends", "implements", "use", "template-extends", "template-implements")
_TAGS_OF_A_DOC = re.compile(r"(?:^|\s)@(?:param|return|var|template|throws|method)\b.*", re.S)
#: A function that is written in PHP accepts any further arguments.
_ANY_MORE = Parameter("...", UNKNOWN, facts.REST)


def on_program(w: PhpWalker, node: Node) -> None:
    statements = node.named_children
    several = sum(s.type == "namespace_definition" for s in statements) > 1
    with w.scopes.block(is_local=False), ExitStack() as opened:
        for statement in statements:
            if statement.type != "namespace_definition":
                w.visit(statement)
                continue
            opened.close()
            name = statement.child_by_field_name("name")
            w.namespace, w.used = w.text(name) if name else "", {}
            if not several:
                w.package = w.namespace
            elif name is not None:
                opened.enter_context(w.inside(w.define("module", name, statement)))
            w.home = w.parent
            w.field(statement, "body")


def on_namespace_use_declaration(w: PhpWalker, node: Node) -> None:
    prefix = child_of_type(node, "namespace_name")
    for clause in parts(node.child_by_field_name("body") or node):
        if clause.type != "namespace_use_clause" or not (inner := parts(clause)):
            continue
        marked = clause.child_by_field_name("type") or node.child_by_field_name("type")
        kind = "class" if marked is None else "constant" if marked.type == "const" else "function"
        whole = f"{w.text(prefix) if prefix else ''}\\{w.text(inner[0])}".lstrip("\\")
        w.used[kind, w.text(last_name(inner[-1])).lower()] = whole
        w.imports(w.make.module(f"{kind} {whole}"), last_name(inner[0]))


def _define_declared(
    w: PhpWalker, kind: str, name: Node, node: Node, flags: int = 0, parent: Symbol | None = None
) -> Symbol:
    attributes = node.child_by_field_name("attributes")
    body = node.child_by_field_name("body")
    start = attributes.end_byte if attributes else node.start_byte
    written = w.opening(start, body.start_byte if body else node.end_byte)
    symbol = w.define(
        kind,
        name,
        node,
        flags=flags | (facts.STATIC if child_of_type(node, "static_modifier") else 0),
        signature=prose.signature(written),
        doc=_TAGS_OF_A_DOC.sub("", w.comment_above(node)),
        parent=parent or w.type or w.home,
    )
    with w.owning(symbol):
        listed = (item for group in parts(attributes) for item in parts(group))
        w.detail(symbol).decorators = tuple(on_object_creation_expression(w, a) for a in listed)
    return symbol


def on_class_declaration(w: PhpWalker, node: Node) -> None:
    if (name := node.child_by_field_name("name")) is not None:
        _read_class(
            w, _define_declared(w, node.type.partition("_")[0], name, node, 0, w.home), node
        )


def on_anonymous_class(w: PhpWalker, node: Node) -> Expr:
    w.visit(child_of_type(node, "arguments"))
    keyword = child_of_type(node, "class") or node
    symbol = _define_declared(w, "class", keyword, node, facts.LOCAL, w.owner)
    _read_class(w, symbol, node)
    return w.make.symbol(symbol)


def _read_class(w: PhpWalker, symbol: Symbol, node: Node) -> None:
    tags, members = tags_above(w, node), parts(node.child_by_field_name("body"))
    outer, w.base = w.base, UNKNOWN
    with w.inside(symbol):
        w.detail(symbol).generics = _bind_templates(w, tags)
        # A trait's methods come before the parent's, and the parent's before an interface's.
        uses = [member for member in members if member.type == "use_declaration"]
        extended = child_of_type(node, "base_clause")
        for clause in (*uses, extended, child_of_type(node, "class_interface_clause")):
            for name in parts(clause):
                if name.type != "use_list":
                    base = _inherit(w, symbol, name, tags)
                    w.base = base if clause is extended else w.base
                    if clause in uses:
                        _use_trait(w, symbol, base, last_name(name))
        _documented_members(w, symbol, node, tags)
        for member in sorted(members, key=lambda m: m.type == "method_declaration"):
            w.visit(member)
    w.base = outer


def _use_trait(w: PhpWalker, host: Symbol, trait: Expr, name: Node) -> None:
    written = w.text(name)
    imported = w.used.get(("class", written.lower()), written)
    w.mix_in(host, imported.rpartition("\\")[2], trait, name)


def _inherit(w: PhpWalker, symbol: Symbol, name: Node, tags: list[Tag]) -> Expr:
    short = w.text(last_name(name)) + "<"
    given = next((t.type for t in tags if t.tag in _BASE_TAGS and short in t.type), "")
    base = parse_type(w, given or w.text(name))
    w.inherit(symbol, base, last_name(name))
    return base


def _documented_members(w: PhpWalker, symbol: Symbol, node: Node, tags: list[Tag]) -> None:
    """Members that `__get` and `__call` supply. Such a method is never a call's target."""
    for tag, written, rest in tags:
        if tag == "mixin":
            w.detail(symbol).bases += (parse_type(w, written),)
        elif tag.startswith("property") and (name := re.match(r"\$(\w+)", rest)):
            w.detail(_define_documented(w, node, name[1])).type = parse_type(w, written)
        elif tag == "method" and (name := re.match(r"(?:(.+?)\s+)?(\w+)\(", rest)):
            method = w.define("method", node, node, name=name[2], flags=facts.DECLARATION)
            w.detail(method).type = parse_type(w, name[1] or written)


def _define_documented(w: PhpWalker, owner: Node, name: str) -> Symbol:
    """A field that stands where its `@property` tag does."""
    comment = owner.prev_sibling or owner
    tag = re.compile(rb"(@property.*?\$)%s\b" % re.escape(name.encode()))
    found = tag.search(w.source, comment.start_byte, comment.end_byte)
    if found is None or re.search(
        rf"(?:public|protected|private) [^(;=]*\${name}\b", w.text(owner)
    ):
        return w.define("field", owner, owner, name=name, flags=facts.HIDDEN)
    signature = " ".join(found[0].decode(errors="ignore").split())
    field = w.define("field", comment, comment, name=name, signature=signature)
    below = w.source.count(b"\n", comment.start_byte, found.start())
    field.line = field.start_line = field.end_line = comment.start_point[0] + 1 + below
    field.column = found.end(1) - w.source.rfind(b"\n", 0, found.start()) - 1
    field.content = 0
    return field


def on_use_declaration(w: PhpWalker, node: Node) -> None:
    """A trait's method under another name, or chosen over another trait's."""
    traits = [parse_type(w, w.text(n)) for n in parts(node) if n.type != "use_list"]
    for clause in parts(child_of_type(node, "use_list")):
        inner = [part for part in parts(clause) if part.type != "visibility_modifier"]
        if len(inner) == 2:
            trait, _, method = w.text(inner[0]).rpartition("::")
            source = parse_type(w, trait) or w.make.merged(traits)
            name = w.text(inner[1]) if clause.type == "use_as_clause" else method
            w.alias(name, w.make.attr(source, method), clause)


def _bind_templates(w: PhpWalker, tags: list[Tag]) -> tuple[str, ...]:
    listed = [tag for tag in tags if tag.tag in ("template", "template-covariant")]
    for tag in listed:
        words = tag.rest.split()
        bound = parse_type(w, words[1]) if words[1:] and words[0] in ("of", "as") else UNKNOWN
        w.scopes.bind("<" + tag.type, w.make.term(op.TypeVariable(tag.type, bound)))
    return tuple(tag.type for tag in listed)


def on_const_declaration(w: PhpWalker, node: Node) -> None:
    for item in parts(node):
        if item.type == "const_element" and len(inner := parts(item)) == 2:
            with w.owning(symbol := _define_declared(w, "constant", inner[0], node)):
                w.detail(symbol).value = w.visit(inner[1])


def on_enum_case(w: PhpWalker, node: Node) -> None:
    if (name := node.child_by_field_name("name")) is not None:
        w.detail(_define_declared(w, "variant", name, node)).type = w.this()


def on_property_declaration(w: PhpWalker, node: Node) -> None:
    for item in parts(node):
        if item.type == "property_element" and (name := item.child_by_field_name("name")):
            field = define_field(w, last_name(name), node)
            with w.owning(field):
                documented = type_in(tags_above(w, node), "var")
                declared = read_annotation(w, node.child_by_field_name("type"), documented)
                w.detail(field).type = declared
                w.detail(field).value = w.field(item, "default_value")
                if default := item.child_by_field_name("default_value"):
                    note_literals(w, default, UNKNOWN, "")
        elif item.type == "property_hook_list":
            w.children(item)


def define_field(w: PhpWalker, name: Node, node: Node, flags: int = 0) -> Symbol:
    key = (w.type.index if w.type else 0, w.text(name))
    if key not in w.fields:
        w.fields[key] = _define_declared(w, "field", name, node, flags)
    return w.fields[key]


def on_method_declaration(w: PhpWalker, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is None:
        return w.children(node)
    if node.type == "function_definition":
        symbol = _define_declared(w, "function", name, node, 0, w.home)
    else:
        kind = "constructor" if w.text(name) == "__construct" else "method"
        flags = 0 if node.child_by_field_name("body") else facts.ABSTRACT
        symbol = _define_declared(w, kind, name, node, flags)
    detail, tags = w.detail(symbol), tags_above(w, node)
    with w.inside(symbol):
        detail.generics = _bind_templates(w, tags)
        detail.parameters = _read_parameters(w, node, tags, symbol)
        result = node.child_by_field_name("return_type")
        detail.type = read_annotation(w, result, type_in(tags, "return"))
        w.field(node, "body")
        detail.value = UNKNOWN if detail.type else w.make.union(w.returns)
    return UNKNOWN


def on_anonymous_function(w: PhpWalker, node: Node) -> Expr:
    with w.anonymous() as returns:
        fork = w.scopes.fork()
        parameters = _read_parameters(w, node, [], None)
        declared = read_annotation(w, node.child_by_field_name("return_type"))
        value = w.field(node, "body")
        fork.end()
    return w.make.function([p.type for p in parameters], declared or value or w.make.union(returns))


def _read_parameters(
    w: PhpWalker, node: Node, tags: list[Tag], symbol: Symbol | None
) -> tuple[Parameter, ...]:
    found: list[Parameter] = []
    for item in parts(node.child_by_field_name("parameters")):
        if (written := item.child_by_field_name("name")) is None:
            continue
        name = w.text(written).lstrip("& ")
        documented = type_in(tags, "param", name)
        value = declared = read_annotation(w, item.child_by_field_name("type"), documented)
        default = item.child_by_field_name("default_value")
        w.visit(default)
        flags = facts.OPTIONAL if default else 0
        if item.type == "variadic_parameter":
            value, flags = w.make.library("array", declared), facts.REST
        elif item.type == "property_promotion_parameter":
            field = w.detail(define_field(w, last_name(written), item))
            field.type = declared
            if not declared and symbol is not None:
                field.value = w.make.term(op.Parameter(symbol.index, name[1:]))
        if not value and symbol is not None:
            value = w.make.term(op.Parameter(symbol.index, name[1:]))
        w.scopes.bind(name, value or w.make.parameter_of(w.expected(node), len(found)))
        found.append(Parameter(name[1:], declared, flags))
    return tuple(found) if found and found[-1].flags & facts.REST else (*found, _ANY_MORE)
