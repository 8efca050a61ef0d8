"""Python's functions and classes."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.python.annotations import parse_type, read_annotation, type_variables
from codecairn.languages.packs.python.calls import read_callee
from codecairn.languages.packs.python.context import PythonWalker
from codecairn.languages.walk.records import Reference
from codecairn.languages.walk.walker import child_of_type, parts

_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_ACCESSORS = ("setter", "deleter")
_RECEIVERS = facts.RECEIVER | facts.CLASS_RECEIVER
_ONLY_SELF = (Parameter("self"),)
_SPLATS = {"list_splat_pattern": facts.REST, "dictionary_splat_pattern": facts.REST_KEYWORDS}
_MAY_OPEN_DOC = re.compile(rb"""\s*(?:#|\w{0,2}["'])""")
_ANNOTATED = re.compile(r"\w+ ?:")


def on_module(w: PythonWalker, node: Node) -> Expr:
    w.symbols[0].doc = _docstring(w, node)
    return w.children(node)


def on_decorated_definition(w: PythonWalker, node: Node) -> Expr:
    definition = node.child_by_field_name("definition")
    decorators = [p[0] for c in parts(node) if c.type == "decorator" and (p := parts(c))]
    if definition is not None and definition.type == "class_definition":
        return on_class_definition(w, definition, node, decorators)
    return on_function_definition(w, definition, node, decorators) if definition else UNKNOWN


def on_class_definition(
    w: PythonWalker, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()
) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return w.children(node)
    # The bases are read first: one of them may have the class's own name.
    with w.scopes.block():
        generics = _bind_generics(w, node)
        bases = [_read_base(w, b) for b in parts(node.child_by_field_name("superclasses"))]
    signature, doc = _signature_of(w, node, body), _docstring(w, body)
    symbol = w.define("class", name, whole or node, signature=signature, doc=doc)
    detail = w.detail(symbol)
    detail.decorators = _read_decorators(w, symbol, decorators)
    _hand_to_decorators(w, symbol)
    for base, base_name in filter(None, bases):
        w.inherit(symbol, base, base_name)
    listed = [n for base in reversed(detail.bases) for n in type_variables(w, base)]
    detail.generics = generics or tuple(dict.fromkeys(listed))
    with w.inside(symbol):
        _bind_generics(w, node)
        w.visit(body)
    _hide_accessor_fields(w, symbol)
    if any(w.text(base_name) == "NamedTuple" for _, base_name in filter(None, bases)):
        detail.bases += (_as_tuple(w, symbol),)
    return UNKNOWN


def _as_tuple(w: PythonWalker, owner: Symbol) -> Expr:
    """A named tuple's parts are its annotated fields, in order."""
    fields = (s for s in w.members_of(owner) if s.kind in ("field", "constant"))
    annotated = (s for s in fields if _ANNOTATED.match(s.signature))
    return w.make.library("tuple", *(w.detail(field).type for field in annotated))


def _hide_accessor_fields(w: PythonWalker, owner: Symbol) -> None:
    """Assigning to a property calls its setter: it makes no field."""
    for member in w.members_of(owner):
        if member.kind == "property":
            field = w.variables.get((owner.index, member.name))
            if field is not None and field.flags & facts.ASSIGNED:
                field.name, field.flags = f"={field.name}", field.flags | facts.HIDDEN


def _read_base(w: PythonWalker, node: Node) -> Reference | None:
    if node.type == "keyword_argument":
        w.field(node, "value")
        return None
    head = node.child_by_field_name("value") if node.type == "subscript" else node
    if head is None or head.type not in ("identifier", "attribute"):
        return Reference(w.make.typed(w.visit(node)), node)
    name = head.child_by_field_name("attribute") or head
    if head is node:
        return Reference(w.make.typed(read_callee(w, node).expr), name)
    return Reference(parse_type(w, w.text(node)), name)


def _bind_generics(w: PythonWalker, node: Node) -> tuple[str, ...]:
    names = []
    for item in parts(node.child_by_field_name("type_parameters")):
        name, _, bound = w.text(item).partition(":")
        names.append(name.strip("* "))
        w.generic(names[-1], parse_type(w, bound.strip()) if bound else UNKNOWN)
    return tuple(names)


def on_function_definition(
    w: PythonWalker, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()
) -> Expr:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return w.children(node)
    text, first_site = w.text(name), len(w.sites)
    marks: set[str] = set()
    applied: tuple[Expr, ...] = ()
    if decorators:
        marks = {w.text(d).partition("(")[0].rpartition(".")[2] for d in decorators}
        # Decorators are read first: `@value.setter` names the earlier `value`.
        applied = _read_decorators(w, w.owner, decorators)
    kind, flags = _classify(w, text, marks)
    signature, doc = _signature_of(w, node, body), _docstring(w, body)
    symbol = w.define(
        kind, name, whole or node, name=text, flags=flags, signature=signature, doc=doc
    )
    for site in w.sites[first_site:] if decorators and not flags & facts.DECLARATION else ():
        site.owner = symbol.index
    detail = w.details[symbol.index]
    detail.decorators = applied
    if applied and kind == "function":
        _hand_to_decorators(w, symbol)
    with w.inside(symbol):
        detail.generics = _bind_generics(w, node) if "[" in signature else ()
        detail.parameters = _read_parameters(w, symbol, node.child_by_field_name("parameters"))
        declared = read_annotation(w, node.child_by_field_name("return_type"))
        w.visit(body)
        returns = w.returns
    result = declared or (w.make.union(returns) if returns else UNKNOWN)
    if "contextmanager" in marks or "asynccontextmanager" in marks:
        result = w.make.library("ContextManager", w.make.element(result))
    elif result and signature.startswith("async "):
        yields = any(w.is_library(r, "Generator") for r in returns)
        result = result if yields else w.make.library("Awaitable", result)
    detail.type, detail.value = (result, UNKNOWN) if declared else (UNKNOWN, result)
    return UNKNOWN


def _classify(w: PythonWalker, name: str, marks: set[str]) -> tuple[str, int]:
    """The kind and the flags."""
    flags = facts.DECLARATION if "overload" in marks else 0
    if w.is_local or w.parent.kind != "class":
        return "function", flags
    if "abstractmethod" in marks:
        flags |= facts.ABSTRACT
    if "staticmethod" in marks:
        return "method", flags | facts.STATIC
    if "classmethod" in marks or "classproperty" in marks or name in _IMPLICIT_CLASS_METHODS:
        flags |= facts.CLASS_RECEIVER
    accessor = marks and any(m.endswith("property") or m in _ACCESSORS for m in marks)
    return "property" if accessor else "method", flags | facts.RECEIVER


def _read_decorators(w: PythonWalker, owner: Symbol, nodes: Sequence[Node]) -> tuple[Expr, ...]:
    applied = []
    with w.owning(owner):
        for node in nodes:
            if node.type == "call":
                applied.append(w.visit(node))
            else:
                callee, name = read_callee(w, node)
                w.call(callee, name, [UNKNOWN])
                applied.append(callee)
    return tuple(applied)


def _hand_to_decorators(w: PythonWalker, symbol: Symbol) -> None:
    """A decorator may keep what it is given, as a registry does."""
    for decorator in w.detail(symbol).decorators:
        w.call(decorator, None, [w.make.symbol(symbol)])


def _read_parameters(w: PythonWalker, symbol: Symbol, node: Node | None) -> tuple[Parameter, ...]:
    if (
        node is not None
        and symbol.flags & _RECEIVERS == facts.RECEIVER
        and w.text(node) == "(self)"
    ):
        w.scopes.bind("self", w.this())
        return _ONLY_SELF
    found: list[Parameter] = []
    values: list[Expr] = []
    mode = 0
    for item in parts(node):
        kind = item.type
        if kind == "positional_separator":
            found = [Parameter(p.name, p.type, p.flags | facts.POSITIONAL_ONLY) for p in found]
            continue
        if kind == "keyword_separator":
            mode = facts.KEYWORD_ONLY
            continue
        target = item if kind == "identifier" or kind in _SPLATS else item.children[0]
        name, flags = w.text(target).lstrip("* "), _SPLATS.get(target.type, mode)
        declared = default = UNKNOWN
        if target is not item:
            declared = read_annotation(w, item.child_by_field_name("type"))
            if (given := item.child_by_field_name("value")) is not None:
                default, flags = w.visit(given), flags | facts.OPTIONAL
        found.append(Parameter(name, declared, flags))
        values.append(_parameter_value(w, symbol, found, default))
        if flags & facts.REST:
            mode = facts.KEYWORD_ONLY
    for parameter, value in zip(found, values, strict=True):
        w.scopes.bind(parameter.name, value)
        if parameter.type and w.scopes.current is not None:
            w.scopes.current.declared[parameter.name] = value
    return tuple(found)


def _parameter_value(
    w: PythonWalker, symbol: Symbol, found: list[Parameter], default: Expr
) -> Expr:
    parameter = found[-1]
    if parameter.flags & facts.REST:
        return w.make.library("Sequence", parameter.type)
    if parameter.flags & facts.REST_KEYWORDS:
        return w.make.library("dict", UNKNOWN, parameter.type)
    if len(found) == 1 and symbol.flags & facts.RECEIVER:
        return w.make.class_of(w.this()) if symbol.flags & facts.CLASS_RECEIVER else w.this()
    if parameter.type:
        return parameter.type
    passed = w.make.term(op.Parameter(symbol.index, parameter.name))
    names_something = isinstance(w.terms[default], (op.Name, op.Attr, op.Call, op.Same))
    return w.make.union([passed, default]) if names_something else passed


def _signature_of(w: PythonWalker, node: Node, body: Node | None) -> str:
    start = node.start_byte
    written = w.source[start : body.start_byte] if body else b"#"
    if b"#" not in written:
        return prose.signature(written[:1000].decode("utf-8", "ignore"))
    return w.header(node, child_of_type(node, ":"))


def _docstring(w: PythonWalker, body: Node | None) -> str:
    if body is None or not _MAY_OPEN_DOC.match(w.source, body.start_byte):
        return ""
    first = body.named_child(0) if body.named_child_count else None
    while first is not None and first.type == "comment":
        first = first.next_named_sibling
    if first is not None and first.type == "expression_statement":
        first = first.named_child(0)
    content = child_of_type(first, "string_content") if first and first.type == "string" else None
    return prose.doc(w.text(content)) if content else ""
