"""C's and C++'s names, types and declarators. Pointers, references and arrays are left out."""

from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.c.context import CWalker
from codecairn.languages.packs.c.linkage import GLOBAL
from codecairn.languages.walk.records import Reference
from codecairn.languages.walk.walker import child_of_type, parts

#: Starts the scope's key for a variable, which never hides a type.
VARIABLE = "$"
#: Starts the key that says whether a variable is a plain pointer.
POINTER = "*"
_TEMPLATES = ("template_type", "template_function", "template_method")
_AROUND_NAMES = frozenset(
    [
        "init_declarator",
        "pointer_declarator",
        "array_declarator",
        "reference_declarator",
        "parenthesized_declarator",
        "attributed_declarator",
        "variadic_declarator",
    ]
)
_SCALARS = {"float": "double", "double": "double", "char": "char", "bool": "bool", "void": "void"}


class Declarator(NamedTuple):
    name: Node | None
    #: The parameter list nearest the name.
    function: Node | None
    #: It declares a function, not a pointer to one.
    is_function: bool


def on_primitive_type(w: CWalker, node: Node) -> Expr:
    return w.make.library(_SCALARS.get(w.text(node), "int"))


def on_type_identifier(w: CWalker, node: Node) -> Expr:
    name = w.text(node)
    found = w.scopes.lookup(name)
    if isinstance(w.terms[found], (op.Name, op.Symbol)):
        return w.make.typed(w.site(facts.REFERS, found, node, name))
    return found


def on_template_type(w: CWalker, node: Node) -> Expr:
    found, name = read_name(w, node)
    term = w.terms[found]
    plain, arguments = (term.value, term.arguments) if type(term) is op.Applied else (found, ())
    if w.text(name) == "function" and arguments:
        return int(arguments[0])
    return w.make.typed(w.site(facts.REFERS, plain, name), arguments)


def on_type_descriptor(w: CWalker, node: Node) -> Expr:
    held = declared_type(w, node)
    inner = node.child_by_field_name("declarator")
    if inner is not None and inner.type == "abstract_function_declarator":
        return function_type(w, inner, held)
    return held


def on_dependent_type(w: CWalker, node: Node) -> Expr:
    return read_type(w, node.children[-1])


def declared_type(w: CWalker, declaration: Node) -> Expr:
    return read_type(w, declaration.child_by_field_name("type"))


def read_type(w: CWalker, node: Node | None) -> Expr:
    """A value of the type that a node names."""
    if node is not None and node.type == "qualified_identifier":
        return on_template_type(w, node)
    return w.visit(node)


def read_name(w: CWalker, node: Node) -> Reference:
    """What a name such as `a::b<T>::c` means, and its last part."""
    found = UNKNOWN
    *qualifiers, last = segments(node)
    for at, segment in enumerate((*qualifiers, last)):
        if segment.type == "::":
            found = w.make.module(GLOBAL)
            continue
        name = plain_name(segment)
        word = lookup_word(w, name)
        found = w.make.scoped(found, word) if at else w.scopes.lookup(word)
        if isinstance(w.terms[found], (op.TypeVariable, op.Typed, op.Library)):
            found = w.make.class_of(found)
        if segment is not last and word[:1].isupper():
            w.site(facts.REFERS, found, name, word)
        if segment.type in _TEMPLATES:
            listed = parts(segment.child_by_field_name("arguments"))
            found = w.make.applied(found, w.each(listed))
    return Reference(found, plain_name(last))


def lookup_word(w: CWalker, name: Node) -> str:
    """A name as it is looked up: `operator ()` has no space."""
    text = w.text(name)
    if name.type == "operator_cast":
        return " ".join(text.partition("(")[0].split())
    return "".join(text.split()) if name.child_count else text


def function_type(w: CWalker, declarator: Node, result: Expr) -> Expr:
    with w.scopes.block():
        return w.make.function([p.type for p in read_parameters(w, declarator) or ()], result)


def held_by(w: CWalker, declarator: Declarator, base: Expr) -> Expr:
    return function_type(w, declarator.function, base) if declarator.function else base


def read_parameters(
    w: CWalker, declarator: Node, wanted: Expr = UNKNOWN
) -> tuple[Parameter, ...] | None:
    """Binds them in the innermost scope. None for C's `f()`, which accepts anything."""
    listed = declarator.child_by_field_name("parameters")
    found: list[Parameter] = []
    for item in listed.children if listed else ():
        kind = item.type
        if kind in ("...", "variadic_parameter"):
            found.append(Parameter("...", UNKNOWN, facts.REST))
        elif kind == "identifier":
            w.scopes.bind(VARIABLE + w.text(item), UNKNOWN)
            found.append(Parameter(w.text(item)))
        elif kind.endswith("parameter_declaration"):
            inner = item.child_by_field_name("declarator")
            if inner is None and w.text(item) == "void":
                return ()
            declared = read_declarator(inner)
            held = held_by(w, declared, declared_type(w, item))
            name = w.text(declared.name) if declared.name else ""
            w.scopes.bind(VARIABLE + name, held or w.make.parameter_of(wanted, len(found)))
            note_pointer(w, name, inner)
            flags = facts.REST if kind.startswith("variadic") else 0
            if kind.startswith("optional"):
                w.field(item, "default_value")
                flags = facts.OPTIONAL
            found.append(Parameter(name or "_", held, flags))
    return tuple(found) if found or w.grammar == "cpp" else None


def note_pointer(w: CWalker, name: str, declarator: Node | None) -> None:
    """Brackets after a plain pointer or an array do not call its type's `operator[]`."""
    if w.grammar == "cpp" and declarator is not None:
        inner = declarator.children[0] if declarator.type == "init_declarator" else declarator
        w.scopes.bind(POINTER + name, int(inner.type in ("pointer_declarator", "array_declarator")))


def result_of(w: CWalker, declarator: Node, base: Expr) -> Expr:
    trailing = child_of_type(declarator, "trailing_return_type") if not base else None
    return w.last(trailing) if trailing else base


def read_declarator(node: Node | None) -> Declarator:
    function, is_function = None, False
    while node is not None:
        kind = node.type
        if kind == "function_declarator":
            function, is_function = node, True
        elif kind == "operator_cast":
            return Declarator(node, node.child_by_field_name("declarator"), True)
        elif kind.startswith("abstract"):
            return Declarator(None, function, False)
        elif kind not in _AROUND_NAMES:
            if kind == "qualified_identifier" and segments(node)[-1].type == "operator_cast":
                return Declarator(node, segments(node)[-1].child_by_field_name("declarator"), True)
            break
        elif kind != "parenthesized_declarator" and kind != "attributed_declarator":
            is_function = False
        inner = node.child_by_field_name("declarator")
        if inner is None and (named := parts(node)):
            inner = named[0 if kind == "attributed_declarator" else -1]
        node = inner
    return Declarator(node if node and not node.is_missing else None, function, is_function)


def segments(node: Node) -> list[Node]:
    """The parts of a qualified name, with any leading `::`."""
    found = []
    while node.type in ("qualified_identifier", "dependent_name") and node.child_count:
        children = node.children
        if node.type == "qualified_identifier":
            found.append(
                children[0].children[-1] if children[0].type == "dependent_name" else children[0]
            )
        node = children[-1]
    return [*found, node]


def plain_name(segment: Node) -> Node:
    return segment.children[0] if segment.type in _TEMPLATES else segment
