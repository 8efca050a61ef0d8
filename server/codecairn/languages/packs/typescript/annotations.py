"""TypeScript's types, each read as a value of that type."""

from functools import lru_cache

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import ABSTRACT
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.syntax import CALLED, bound_names, first_argument
from codecairn.languages.parsing import parse
from codecairn.languages.walk.walker import Walker, parts

#: Where a function type keeps the type of its `this`, past the parameters that callbacks have.
THIS_POSITION = 9

_DEEPEST = 60
_WRAPPERS = frozenset(
    [
        "type_annotation",
        "opting_type_annotation",
        "omitting_type_annotation",
        "adding_type_annotation",
        "parenthesized_type",
        "readonly_type",
        "optional_type",
        "constraint",
        "default_type",
        "type_predicate_annotation",
        "asserts_annotation",
        "asserts",
    ]
)
_ALIAS = b"type T="


class Annotations(Walker):
    @property
    def is_typed(self) -> bool:
        return self.grammar != "javascript"

    def annotation(self, node: Node | None, depth: int = 0) -> Expr:
        if node is None or depth > _DEEPEST:
            return UNKNOWN
        kind = node.type
        depth += 1
        if kind in _WRAPPERS:
            inner = parts(node)
            return self.annotation(inner[-1], depth) if inner else UNKNOWN
        if kind in ("type_identifier", "nested_type_identifier", "member_expression"):
            return self.typed(self._type_name(node))
        if kind == "predefined_type":
            word = self.text(node)
            if word in ("any", "unknown", "object"):
                return UNKNOWN
            return self.null() if word in ("void", "never") else self.library(word)
        if kind in ("union_type", "intersection_type"):
            items = [self.annotation(item, depth) for item in operands(node)]
            return self.union(items) if kind == "union_type" else self.merged(items)
        if (read := getattr(self, "_read_" + kind, None)) is not None:
            return int(read(node, depth))
        for child in node.named_children:
            self.annotation(child, depth)
        return UNKNOWN

    def type_arguments(self, node: Node, depth: int = 0) -> list[Expr]:
        return [
            self.annotation(a, depth) for a in parts(node.child_by_field_name("type_arguments"))
        ]

    def type_parameters(self, node: Node, tags: list[jsdoc.Tag] | None = None) -> tuple[str, ...]:
        """Bind a definition's type parameters in the innermost scope."""
        listed = parts(node.child_by_field_name("type_parameters"))
        names = [self.text(item.child_by_field_name("name") or item) for item in listed]
        for name in names:
            self.generic(name)
        for name, item in zip(names, listed, strict=True):
            constraint = self.annotation(item.child_by_field_name("constraint"))
            default = self.annotation(item.child_by_field_name("value"))
            self.generic(name, constraint or default)
        for tag in tags or ():
            if tag.tag == "template":
                names.append(tag.name)
                self.generic(tag.name, self.written(tag.type))
        return tuple(names)

    def written(self, text: str) -> Expr:
        """A type from a comment. It leaves no sites."""
        if not text:
            return UNKNOWN
        source, node = _parse_type(text)
        outer, count = self.source, len(self.sites)
        self.source = source
        value = self.annotation(node)
        self.source = outer
        del self.sites[count:]
        return value

    def listed_method(self, item: Node, name: Node) -> Expr:
        """Define a method that a type literal lists."""
        raise NotImplementedError

    def key_of(self, node: Node) -> str:
        """A property's name, or a string's text."""
        text = self.text(node)
        return text[1:-1] if node.type == "string" else text

    def _type_name(self, node: Node | None) -> Expr:
        names: list[Node] = []
        while node is not None and len(inner := parts(node)) == 2:
            if node.type == "call_expression":
                break
            node = inner[0]
            names.append(inner[1])
        if node is None:
            return UNKNOWN
        if node.type == "call_expression":
            given = first_argument(node)
            value = self.module(self.key_of(given)) if given else UNKNOWN
        else:
            value = self.variable(node)
        for name in reversed(names):
            value = self.member(value, name)
        return value

    def _read_generic_type(self, node: Node, depth: int) -> Expr:
        name = node.child_by_field_name("name")
        named, arguments = self._type_name(name), self.type_arguments(node, depth)
        word = self.text(name) if name and arguments else ""
        if word == "ReturnType":
            return self.call(arguments[0], None)
        if word == "InstanceType":
            return self.typed(arguments[0])
        if word == "Awaited":
            return self.awaited(arguments[0])
        return self.typed(named, arguments)

    def awaited(self, value: Expr) -> Expr:
        return self.unwrap(value, "PromiseLike", "Promise")

    def _read_this_type(self, node: Node, depth: int) -> Expr:
        return self.this()

    def _read_type_query(self, node: Node, depth: int) -> Expr:
        return self._type_name(next(iter(parts(node)), None))

    def _read_call_expression(self, node: Node, depth: int) -> Expr:
        return self._type_name(node)

    def _read_array_type(self, node: Node, depth: int) -> Expr:
        return self.library("Array", self.annotation(node.named_child(0), depth))

    def _read_tuple_type(self, node: Node, depth: int) -> Expr:
        items = [item.child_by_field_name("type") or item for item in parts(node)]
        return self.library("tuple", *[self.annotation(item, depth) for item in items])

    def _read_literal_type(self, node: Node, depth: int) -> Expr:
        kind = node.children[0].type if node.child_count else ""
        if kind in ("null", "undefined", "false"):
            return self.null()
        return self.library(kind if kind in ("string", "number") else "boolean")

    def _read_template_literal_type(self, node: Node, depth: int) -> Expr:
        return self.library("string")

    def _read_lookup_type(self, node: Node, depth: int) -> Expr:
        if len(inner := parts(node)) != 2:
            return UNKNOWN
        owner, key = self.annotation(inner[0], depth), self.text(inner[1])
        self.annotation(inner[1], depth)
        if key[:1] in ("'", '"'):
            return self.attr(owner, key[1:-1])
        return self.part(owner, int(key)) if key.isdecimal() and len(key) < 3 else self.index(owner)

    def _read_conditional_type(self, node: Node, depth: int) -> Expr:
        with self.block(is_local=self.is_local):
            read = [self.annotation(child, depth) for child in parts(node)]
        return self.guess(self.union(read[2:]))

    def _read_infer_type(self, node: Node, depth: int) -> Expr:
        if inner := parts(node):
            self.bind(self.text(inner[0]), UNKNOWN)
        return UNKNOWN

    def _read_type_predicate(self, node: Node, depth: int) -> Expr:
        """`x is T` is kept as a function of T, where `Statements.narrow` finds it."""
        return self.function([self.annotation(node.child_by_field_name("type"), depth)], UNKNOWN)

    def _read_function_type(self, node: Node, depth: int) -> Expr:
        with self.block(is_local=self.is_local):
            self.type_parameters(node)
            taken: list[Expr] = []
            this = UNKNOWN
            for item in parts(node.child_by_field_name("parameters")):
                pattern = item.child_by_field_name("pattern")
                value = self.annotation(item.child_by_field_name("type"), depth)
                for name in bound_names(pattern):
                    self.bind(self.text(name), value)
                if pattern is not None and pattern.type == "rest_pattern":
                    taken += [self.part(value, position) for position in range(3)]
                elif pattern is not None and pattern.type == "this":
                    this = value
                else:
                    taken.append(value)
            if this:
                taken = [*(taken + [UNKNOWN] * THIS_POSITION)[:THIS_POSITION], this]
            result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
            return self.function(taken, self.annotation(result, depth))

    def _read_constructor_type(self, node: Node, depth: int) -> Expr:
        return self.class_of(self.lambda_result(self._read_function_type(node, depth)))

    def _read_object_type(self, node: Node, depth: int) -> Expr:
        members: dict[str, Expr] = {}
        indexed = None
        for item in parts(node):
            kind, name = item.type, item.child_by_field_name("name")
            if kind == "index_signature":
                indexed = self.annotation(item.child_by_field_name("type"), depth)
            elif kind == "construct_signature":
                return self._read_constructor_type(item, depth)
            elif kind == "property_signature" and name is not None:
                value = self.annotation(item.child_by_field_name("type"), depth)
                members[self.key_of(name)] = value
            elif name is not None and self.is_typed and not self.owner.flags & ABSTRACT:
                members[self.key_of(name)] = self.listed_method(item, name)
            else:
                members[self.key_of(name) if name else CALLED] = self._read_function_type(
                    item, depth
                )
        if indexed is not None and not members:
            return self.term(op.Library("Record", (UNKNOWN, indexed)))
        return self.record(members)


def operands(node: Node) -> list[Node]:
    """The parts of a union or an intersection, which the grammar nests to the left."""
    kind = node.type
    found: list[Node] = []
    while node.type == kind and (inner := parts(node)):
        node, *rest = inner
        found.extend(rest)
    return [node, *reversed(found)]


@lru_cache(maxsize=2048)
def _parse_type(text: str) -> tuple[bytes, Node | None]:
    source = _ALIAS + text.encode()
    root = parse("typescript", source).root_node
    alias = None if root.has_error else root.named_child(0)
    return source, alias and alias.child_by_field_name("value")
