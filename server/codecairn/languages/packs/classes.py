"""What the handlers of Java, Kotlin and C# share. This module is not a pack itself."""

from collections.abc import Callable, Sequence

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import ANY_TYPE
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages.walk.builder import Builder
from codecairn.languages.walk.walker import Steps, Walker

#: For an argument that takes its type from its parameter, what is known before it is read, such as
#: a lambda's count of parameters. None for any other argument.
Outline = Callable[[Walker, Node], Expr | None]


def lookup_type(w: Walker, name: str) -> Expr:
    """A bare name in a type, which a type parameter or a local class hides but no variable."""
    scope = w.scopes.current
    while scope is not None:
        if name in scope.hoisted:
            return scope.hoisted[name]
        scope = scope.parent
    return w.scopes.outer(name)


def bind_generic(w: Walker, name: str, bound: Expr = UNKNOWN) -> Expr:
    """Bind a type parameter so that no variable hides it."""
    variable = w.generic(name, bound)
    if w.scopes.current is not None:
        w.scopes.current.hoisted[name] = variable
    return variable


def named_instance(
    w: Walker, name: Expr, name_node: Node | None, arguments: Sequence[Expr] = ()
) -> Expr:
    """A value of the named type. `name_node` gets the site that refers to the type."""
    if type(w.terms[name]) is op.TypeVariable:
        return name
    value = w.make.typed(name, arguments)
    return w.site(facts.REFERS, value, name_node) if name_node and value else value


def enclosing_type(w: Walker, name: str) -> Symbol | None:
    symbol = w.parent
    while symbol.index and not (facts.is_type(symbol) and symbol.name == name):
        symbol = w.symbols[symbol.parent]
    return symbol if symbol.index else None


def mention_function(w: Walker, callee: Expr, name_node: Node) -> Expr:
    """Name a function without calling it, as `Type::method` does. Gives its result."""
    return w.site(facts.REFERS, w.call(callee, None, (UNKNOWN,), ("**",)), name_node)


def imply(
    w: Walker,
    kind: str,
    name: str,
    at: Node,
    result: Expr = UNKNOWN,
    parameters: Sequence[Parameter] = (),
    flags: int = 0,
) -> Symbol:
    """Add a member that the compiler writes. It gives types, but no edge leads to it."""
    flags |= facts.DECLARATION
    symbol = w.define(kind, at, at, name=name, flags=flags, parent=w.parent)
    w.detail(symbol).type = result
    w.detail(symbol).parameters = tuple(parameters)
    return symbol


def imply_constructor(w: Walker, at: Node) -> None:
    """Give a type with no constructor an empty one, so that a call does not reach its base's."""
    owner = w.parent
    if not any(s.kind == "constructor" for s in w.members_of(owner)):
        imply(w, "constructor", owner.name, at)


def hide_captured(w: Walker, names: Sequence[str]) -> None:
    """In a local class, its own fields hide the variables of the function around it."""
    for name in names:
        if w.scopes.holder(name) is not None:
            w.scopes.bind(name, w.scopes.outer(name))


def context_around(w: Walker, symbol: Symbol) -> int:
    """Where the names in a class's header are looked up: its own members are not in scope."""
    around = w.symbols[symbol.parent]
    while around.index and not (facts.is_type(around) or around.kind == "module"):
        around = w.symbols[around.parent]
    return around.index


def define_extension(w: Builder, extended: Expr, node: Node) -> Symbol:
    """An extension of a type, or of a type parameter's bound."""
    term = w.terms[extended]
    while isinstance(term, (op.TypeVariable, op.Union)):
        extended = term.bound if isinstance(term, op.TypeVariable) else term.options[0]
        term = w.terms[extended]
    if type(term) is op.Typed:
        term = w.terms[term.type]
    name = term.name if isinstance(term, (op.Attr, op.Name, op.Library)) else ANY_TYPE
    symbol = w.define("extension", node, node, name=name, parent=w.parent)
    w.detail(symbol).type = extended
    return symbol


def list_as_extension(w: Builder, function: Symbol, extended: Expr, node: Node) -> None:
    """Let a function whose first parameter is its receiver be found as a member."""
    if not w.is_local:
        with w.inside(define_extension(w, extended, node)):
            w.alias(function.name, w.make.symbol(function), node)


def visit_arguments(
    w: Walker, outline: Outline, callee: Expr, nodes: Sequence[Node], keywords: Sequence[str] = ()
) -> list[Expr]:
    """As `Walker.arguments`, but lambdas come last: other arguments may decide their types."""
    values, late = [], []
    for position, node in enumerate(nodes):
        known = outline(w, node)
        values.append(w.visit(node) if known is None else known)
        if known is not None:
            late.append(position)
    for position in late:
        wanted = callee and w.make.expected(callee, values, keywords, position)
        values[position] = w.visit_as(nodes[position], wanted)
    return values


def common_type(w: Walker, values: Sequence[Expr]) -> Expr:
    """The type of a choice. A branch that makes an object is more often the subtype."""
    known = [v for v in values if type(w.terms[v]) is not op.Null]
    return w.make.first(*sorted(known, key=lambda v: type(w.terms[v]) is op.New))


def on_floating_point(w: Walker, node: Node) -> Expr:
    return w.make.library("float" if w.source[node.end_byte - 1] in b"fF" else "double")


def annotate(w: Walker, symbol: Symbol, annotations: Sequence[Node]) -> None:
    with w.owning(symbol):
        w.detail(symbol).decorators = tuple(filter(None, w.each(annotations)))


def read_lambda(
    w: Walker, wanted: Expr, written: Sequence[Parameter], body: Node | None
) -> list[Expr]:
    """Bind a lambda's parameters and walk its body. Gives the parameters' types."""
    taken = [p.type or w.make.parameter_of(wanted, at) for at, p in enumerate(written)]
    for parameter, value in zip(written, taken, strict=True):
        w.scopes.bind(parameter.name, value)
    if body is not None and body.type == "block":
        w.visit(body)
    else:
        w.give(body)
    return taken


def choice_steps(w: Walker, node: Node) -> Steps:
    """`condition ? consequence : alternative`."""
    w.field(node, "condition")
    wanted = w.expected(node)
    chosen = w.visit_as(node.child_by_field_name("consequence"), wanted)
    other = yield w.expect(node.child_by_field_name("alternative"), wanted)
    return common_type(w, [chosen, other])


def result_of(w: Walker, function_type: Expr) -> Expr:
    return function_type and w.call(function_type, None)


def use_operator(
    w: Walker, operand: Expr, name: str, sign: Node, others: Sequence[Expr], kind: int = facts.CALLS
) -> None:
    """Add a site at `sign` for the operand's method `name`, which links to nothing without one."""
    if operand and not isinstance(w.terms[operand], (op.Library, op.String, op.Null)):
        method = w.make.within(operand, name, w.make.library("operator"))
        w.site(kind, w.call(method, None, others), sign)
