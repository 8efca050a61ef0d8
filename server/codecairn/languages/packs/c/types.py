"""C's and C++'s names, types and declarators. Pointers, references and arrays are left out."""

from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.c.linkage import GLOBAL
from codecairn.languages.walk.walker import Walker, child_of_type, parts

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


class Types(Walker):
    def on_primitive_type(self, node: Node) -> Expr:
        return self.library(_SCALARS.get(self.text(node), "int"))

    def on_sized_type_specifier(self, node: Node) -> Expr:
        return self.library("int")

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        found = self.lookup(name)
        if isinstance(self.terms[found], (op.Name, op.Symbol)):
            return self.typed(self.site(facts.REFERS, found, node, name))
        return found

    def on_template_type(self, node: Node) -> Expr:
        found, name = self.named(node)
        term = self.terms[found]
        plain, arguments = (term.value, term.arguments) if type(term) is op.Applied else (found, ())
        if self.text(name) == "function" and arguments:
            return int(arguments[0])
        return self.typed(self.site(facts.REFERS, plain, name), arguments)

    def on_type_descriptor(self, node: Node) -> Expr:
        held = self.type_of(node)
        inner = node.child_by_field_name("declarator")
        if inner is not None and inner.type == "abstract_function_declarator":
            return self.function_type(inner, held)
        return held

    def on_decltype(self, node: Node) -> Expr:
        return self.last(node)

    def on_dependent_type(self, node: Node) -> Expr:
        return self.written(node.children[-1])

    def type_of(self, declaration: Node) -> Expr:
        return self.written(declaration.child_by_field_name("type"))

    def written(self, node: Node | None) -> Expr:
        """A value of the type that a node names."""
        if node is not None and node.type == "qualified_identifier":
            return self.on_template_type(node)
        return self.visit(node)

    def named(self, node: Node) -> tuple[Expr, Node]:
        """What a name such as `a::b<T>::c` means, and its last part."""
        found = UNKNOWN
        *qualifiers, last = segments(node)
        for at, segment in enumerate((*qualifiers, last)):
            if segment.type == "::":
                found = self.module(GLOBAL)
                continue
            name = plain_name(segment)
            word = self.word(name)
            found = self.scoped(found, word) if at else self.lookup(word)
            if isinstance(self.terms[found], (op.TypeVariable, op.Typed, op.Library)):
                found = self.class_of(found)
            if segment is not last and word[:1].isupper():
                self.site(facts.REFERS, found, name, word)
            if segment.type in _TEMPLATES:
                listed = parts(segment.child_by_field_name("arguments"))
                found = self.applied(found, [self.visit(item) for item in listed])
        return found, plain_name(last)

    def word(self, name: Node) -> str:
        """A name as it is looked up: `operator ()` has no space."""
        text = self.text(name)
        if name.type == "operator_cast":
            return " ".join(text.partition("(")[0].split())
        return "".join(text.split()) if name.child_count else text

    def function_type(self, declarator: Node, result: Expr) -> Expr:
        with self.block():
            return self.function([p.type for p in self.parameters(declarator) or ()], result)

    def held_by(self, declarator: Declarator, base: Expr) -> Expr:
        return self.function_type(declarator.function, base) if declarator.function else base

    def parameters(self, declarator: Node, wanted: Expr = UNKNOWN) -> tuple[Parameter, ...] | None:
        """Binds them in the innermost scope. None for C's `f()`, which accepts anything."""
        listed = declarator.child_by_field_name("parameters")
        found: list[Parameter] = []
        for item in listed.children if listed else ():
            kind = item.type
            if kind in ("...", "variadic_parameter"):
                found.append(Parameter("...", UNKNOWN, facts.REST))
            elif kind == "identifier":
                self.bind(VARIABLE + self.text(item), UNKNOWN)
                found.append(Parameter(self.text(item)))
            elif kind.endswith("parameter_declaration"):
                inner = item.child_by_field_name("declarator")
                if inner is None and self.text(item) == "void":
                    return ()
                declared = read_declarator(inner)
                held = self.held_by(declared, self.type_of(item))
                name = self.text(declared.name) if declared.name else ""
                self.bind(VARIABLE + name, held or self.parameter_of(wanted, len(found)))
                self.note_pointer(name, inner)
                flags = facts.REST if kind.startswith("variadic") else 0
                if kind.startswith("optional"):
                    self.field(item, "default_value")
                    flags = facts.OPTIONAL
                found.append(Parameter(name or "_", held, flags))
        return tuple(found) if found or self.grammar == "cpp" else None

    def note_pointer(self, name: str, declarator: Node | None) -> None:
        """Brackets after a plain pointer or an array do not call its type's `operator[]`."""
        if self.grammar == "cpp" and declarator is not None:
            inner = declarator.children[0] if declarator.type == "init_declarator" else declarator
            self.bind(POINTER + name, int(inner.type in ("pointer_declarator", "array_declarator")))

    def result_of(self, declarator: Node, base: Expr) -> Expr:
        trailing = child_of_type(declarator, "trailing_return_type") if not base else None
        return self.last(trailing) if trailing else base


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
