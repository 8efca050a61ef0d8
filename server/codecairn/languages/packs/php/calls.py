"""PHP's calls."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import REFERS
from codecairn.languages.packs.php.context import PhpWalker
from codecairn.languages.packs.php.names import class_named, is_object, last_name, lookup_name
from codecairn.languages.walk.walker import child_of_type, parts
from codecairn.languages.walk.words import note_literals

_NAMES = ("name", "qualified_name", "relative_name")
#: Containers and test doubles hand out an instance of the class that they are asked for.
_FACTORIES = frozenset(["app", "resolve", "make", "get", "createMock", "createStub", "mock"])


def on_function_call_expression(w: PhpWalker, node: Node) -> Expr:
    function = node.child_by_field_name("function")
    if function is None or function.type not in _NAMES:
        callee = w.visit(function)
        return read_call(w, node, callee, function if is_object(w, callee) else None)
    return read_call(w, node, lookup_name(w, w.text(function), "function"), last_name(function))


def on_member_call_expression(w: PhpWalker, node: Node) -> Expr:
    return _method_call(w, node, w.field(node, "object"))


def on_scoped_call_expression(w: PhpWalker, node: Node) -> Expr:
    scope = node.child_by_field_name("scope")
    return _method_call(w, node, class_named(w, scope) if scope else UNKNOWN)


def _method_call(w: PhpWalker, node: Node, owner: Expr) -> Expr:
    name = node.child_by_field_name("name")
    if name is None or name.type != "name":
        w.visit(name)
        return read_call(w, node, UNKNOWN, None)
    word = w.text(name)
    return read_call(w, node, owner if word == "__construct" else w.make.attr(owner, word), name)


def on_object_creation_expression(w: PhpWalker, node: Node) -> Expr:
    if not (inner := parts(node)):
        return UNKNOWN
    if inner[0].type in _NAMES:
        return read_call(w, node, lookup_name(w, w.text(inner[0])), last_name(inner[0]), new=True)
    return read_call(w, node, w.visit(inner[0]), None, new=True)


def read_call(
    w: PhpWalker, node: Node, callee: Expr, name: Node | None, *, new: bool = False
) -> Expr:
    """Walk the arguments of a call, and make it."""
    nodes, keywords = [], []
    for item in parts(child_of_type(node, "arguments")):
        if item.type == "variadic_placeholder":
            return w.site(REFERS, callee, name) if name else callee
        keyword = item.child_by_field_name("name")
        nodes.append(last_name(item))
        is_spread = nodes[-1].type == "variadic_unpacking"
        keywords.append(w.text(keyword) if keyword else "*" if is_spread else "")
    word = w.text(name) if name else ""
    if word == "array_map" and len(nodes) == 2:
        # The callback comes before the array that gives its parameter a type.
        items = w.visit(nodes[1])
        values = [w.visit_as(nodes[0], w.make.function([w.make.index(items)], UNKNOWN)), items]
    else:
        values = w.arguments(callee, nodes, keywords)
    value = w.call(callee, name, values, keywords, new=new)
    for position, given in enumerate(nodes if word else ()):
        note_literals(w, given, value, keywords[position] or str(position))
    if word in _FACTORIES and nodes and w.text(nodes[0]).endswith("::class"):
        return w.make.first(value, w.make.guess(w.make.typed(values[0])))
    return value
