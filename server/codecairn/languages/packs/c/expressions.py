"""C's and C++'s expressions and statements."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.c.context import CWalker
from codecairn.languages.packs.c.initializers import keep
from codecairn.languages.packs.c.types import (
    POINTER,
    VARIABLE,
    declared_type,
    lookup_word,
    plain_name,
    read_declarator,
    read_name,
    read_parameters,
    read_type,
    result_of,
    segments,
)
from codecairn.languages.packs.classes import use_operator
from codecairn.languages.walk.common import TEST_OPERATORS
from codecairn.languages.walk.records import Callee, Reference
from codecairn.languages.walk.walker import child_of_type, operator_of, parts

_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_MAKERS = ("make_unique", "make_shared")
_NAMES = ("qualified_identifier", "template_function")


def on_identifier(w: CWalker, node: Node) -> Expr:
    name = w.text(node)
    key, scope = VARIABLE + name, w.scopes.current
    while scope is not None:
        if key in scope.names:
            return scope.names[key]
        scope = scope.parent
    return w.site(facts.REFERS, w.scopes.lookup(name), node, name)


def on_qualified_identifier(w: CWalker, node: Node) -> Expr:
    return w.site(facts.REFERS, *read_name(w, node))


def on_number_literal(w: CWalker, node: Node) -> Expr:
    is_real = w.grammar == "cpp" and "." in w.text(node)
    return w.make.term(op.Library("double" if is_real else "int", ()))


def on_field_expression(w: CWalker, node: Node) -> Expr:
    owner, name = _read_access(w, node)
    if w.grammar == "cpp":
        return w.member(owner, plain_name(segments(name)[-1]))
    # Uses of fields far outnumber calls in C, and would fill the index of a large tree.
    return owner and w.make.attr(owner, w.text(name))


def _read_access(w: CWalker, node: Node) -> Reference:
    children = node.children
    owner = w.visit(children[0])
    if w.grammar == "cpp" and operator_of(node) == "->" and children[0].type != "this":
        owner = _apply_operator(w, owner, "operator->")
    return Reference(owner, children[-1])


def _apply_operator(w: CWalker, operand: Expr, operator: str, *others: Expr) -> Expr:
    """An overloaded operator's result. A plain pointer or array gives what it points to."""
    if not operand or w.grammar != "cpp":
        return operand
    overloaded = w.make.within(operand, operator, UNKNOWN)
    return w.make.first(w.call(overloaded, None, others), operand)


def on_pointer_expression(w: CWalker, node: Node) -> Expr:
    children = node.children
    operand = w.visit(children[-1])
    is_plain = children[0].type == "&" or children[-1].type == "this"
    if is_plain:
        return operand
    _use_operator(w, children[-1], operand, children[0])
    return _apply_operator(w, operand, "operator->")


def _is_pointer(w: CWalker, operand: Node) -> bool | None:
    """A pointer has the value of what it points to, so the syntax must tell. None: unknown."""
    if operand.type in ("this", "null", "new_expression") or w.source.startswith(
        b"&", operand.start_byte
    ):
        return True
    mark = POINTER + w.text(operand) if operand.type == "identifier" else ""
    scope = w.scopes.holder(mark)
    return None if scope is None else bool(scope.names[mark])


def _use_operator(
    w: CWalker, node: Node, operand: Expr, sign: Node, *others: Expr, name: str = ""
) -> None:
    """Link an operator to its overload in the type of `node`, its first operand."""
    if w.grammar != "cpp" or (is_pointer := _is_pointer(w, node)):
        return
    # Pointers are compared, assigned and followed far more often than objects are.
    if is_pointer is None and (sign.type in ("=", "!") or (sign.type == "*" and not others)):
        return
    known = w.make.guess(operand) if is_pointer is None else operand
    if not isinstance(w.terms[operand], (op.Library, op.String)):
        use_operator(w, known, name or "operator" + sign.type, sign, others)


def _use_binary_operator(w: CWalker, node: Node, left: Expr, right: Expr) -> None:
    if w.grammar != "cpp" or (sign := node.child_by_field_name("operator")) is None:
        return
    first, last = node.children[0], node.children[-1]
    if sign.type in ("&&", "||") or last.type == "null":
        return
    _use_operator(w, first, left, sign, right)
    values = [UNKNOWN if _is_pointer(w, n) else v for n, v in ((first, left), (last, right))]
    may_be_objects = (v and not isinstance(w.terms[v], (op.Library, op.String)) for v in values)
    if sign.type != "=" and any(may_be_objects):
        # An operator may also be a function outside the type, which no member hides.
        context = w.symbols[w.scopes.context]
        while context.index and context.kind != "module":
            context = w.symbols[context.parent]
        free = w.make.term(op.Name(name="operator" + sign.type, context=context.index))
        w.call(w.make.guess(free) if _is_pointer(w, first) is None else free, sign, values)


def on_assignment_expression(w: CWalker, node: Node) -> Expr:
    left, right = w.visit(node.children[0]), w.visit(node.children[-1])
    if node.children[0].type == "field_expression":
        keep(w, left, right)
    _use_binary_operator(w, node, left, right)
    return UNKNOWN


def on_unary_expression(w: CWalker, node: Node) -> Expr:
    """Also `++` and `--`, whose postfix overloads take a dummy argument."""
    sign, written = node.child_by_field_name("operator"), node.child_by_field_name("argument")
    operand = w.visit(written)
    if sign is not None and written is not None:
        _use_operator(w, written, operand, sign, *[UNKNOWN] * (sign.start_byte > node.start_byte))
    return operand if node.type == "update_expression" else UNKNOWN


def on_subscript_expression(w: CWalker, node: Node) -> Expr:
    container, *keys = node.named_children
    held = w.visit(container)
    if w.grammar != "cpp" or not keys or _is_pointer(w, container):
        w.each(keys)
        return held
    given = w.each(parts(keys[-1]))
    _use_operator(w, container, held, keys[-1].child(0) or node, *given, name="operator[]")
    return _apply_operator(w, held, "operator[]", UNKNOWN)


def on_binary_expression(w: CWalker, node: Node) -> Expr:
    children = node.children
    left, right = w.visit(children[0]), w.visit(children[-1])
    _use_binary_operator(w, node, left, right)
    if (operator := operator_of(node)) in TEST_OPERATORS:
        return w.make.library("bool")
    return _apply_operator(w, left, "operator" + operator, right)


def on_cast_expression(w: CWalker, node: Node) -> Expr:
    held = w.field(node, "type")
    w.field(node, "value")
    return held


def on_call_expression(w: CWalker, node: Node) -> Expr:
    children = node.children
    callee, name = _read_callee(w, children[0])
    nodes = parts(children[-1])
    values = w.arguments(callee, nodes)
    keywords = ["*" if item.type == "parameter_pack_expansion" else "" for item in nodes]
    if children[-1].has_error:
        values, keywords = [UNKNOWN], ["*"]  # a macro's arguments, which cannot be counted
    if name is None and (bracket := children[-1].child(0)) is not None:
        _use_operator(w, children[0], callee, bracket, *values, name="operator()")
    term = w.terms[callee]
    if type(term) is op.Applied and name is not None:
        if (word := w.text(name)) in _CASTS:
            return term.arguments[0]
        if word in _MAKERS and (made := _made_type_name(children[0])) is not None:
            w.call(w.make.class_of(term.arguments[0]), made, values, keywords)
    return w.call(callee, name, values, keywords)


def _read_callee(w: CWalker, node: Node) -> Callee:
    kind = node.type
    if kind == "identifier":
        name = w.text(node)
        if (scope := w.scopes.holder(VARIABLE + name)) is not None:
            return Callee(scope.names[VARIABLE + name], None)
        return Callee(w.scopes.lookup(name), node)
    if kind == "field_expression":
        owner, field = _read_access(w, node)
        if field.type == "qualified_identifier":
            return Callee(*read_name(w, field))
        last = segments(field)[-1]
        types = w.each(parts(last.child_by_field_name("arguments")))
        return Callee(
            w.make.applied(w.make.attr(owner, lookup_word(w, plain_name(last))), types),
            plain_name(last),
        )
    if kind in _NAMES:
        return Callee(*read_name(w, node))
    inner = parts(node) if kind == "parenthesized_expression" else []
    if inner and inner[0].type in ("identifier", *_NAMES):
        # `(f)(x)` keeps a macro from hiding a function. The grammar reads a cast so too.
        callee, name_node = _read_callee(w, inner[0])
        if len(parts(node.next_named_sibling)) != 1:
            return Callee(callee, name_node)
        is_type = w.text(inner[0]).endswith(("_t", "_e"))
        return Callee(UNKNOWN, None) if is_type else Callee(w.make.guess(callee), name_node)
    return Callee(w.visit(node), None)


def _made_type_name(function: Node) -> Node | None:
    """The `T` of `std::make_unique<a::T>`."""
    listed = parts(segments(function)[-1].child_by_field_name("arguments"))
    written = listed[0].child_by_field_name("type") if listed else None
    return plain_name(segments(written)[-1]) if written else None


def construct(w: CWalker, made: Expr, written: Node | None, given: Node | None) -> Expr:
    """Call the constructor of the type that is `written`."""
    values = w.each(parts(given))
    if w.grammar == "cpp" and written is not None and type(w.terms[made]) is op.Typed:
        w.call(made, plain_name(segments(written)[-1]), values, new=True)
    return made


def on_new_expression(w: CWalker, node: Node) -> Expr:
    w.field(node, "placement")
    w.field(node, "declarator")
    written = node.child_by_field_name("type")
    if w.source.startswith(b"*", node.end_byte):
        return read_type(w, written)  # `new T*[n]`, which the grammar ends early
    return construct(w, read_type(w, written), written, node.child_by_field_name("arguments"))


def on_compound_literal_expression(w: CWalker, node: Node) -> Expr:
    written = node.child_by_field_name("type")
    return construct(w, read_type(w, written), written, node.child_by_field_name("value"))


def on_lambda_expression(w: CWalker, node: Node) -> Expr:
    declarator = node.child_by_field_name("declarator")
    with w.anonymous() as returns:
        w.field(node, "captures")
        taken = read_parameters(w, declarator, w.expected(node)) if declarator else ()
        declared = result_of(w, declarator, UNKNOWN) if declarator else UNKNOWN
        w.field(node, "body")
        return w.make.function([p.type for p in taken or ()], w.make.first(declared, *returns[:3]))


def on_lambda_capture_initializer(w: CWalker, node: Node) -> None:
    value = w.field(node, "right")
    w.scopes.bind(VARIABLE + w.text(node.child_by_field_name("left") or node), value)


def on_return_statement(w: CWalker, node: Node) -> None:
    w.returns.append(w.last(node))


def on_catch_clause(w: CWalker, node: Node) -> Expr:
    with w.scopes.block():
        read_parameters(w, node)
        return w.field(node, "body")


def on_for_range_loop(w: CWalker, node: Node) -> Expr:
    with w.scopes.block():
        w.visit(child_of_type(node, "init_statement"))
        items = w.field(node, "right")
        begun = w.call(w.make.within(items, "begin", UNKNOWN), None)
        item = w.make.first(_apply_operator(w, begun, "operator->"), items)
        name = read_declarator(node.child_by_field_name("declarator")).name
        bind_variable(w, name, declared_type(w, node) or item)
        return w.field(node, "body")


def bind_variable(w: CWalker, name: Node | None, value: Expr) -> None:
    if name is not None and name.type == "structured_binding_declarator":
        for position, part in enumerate(parts(name)):
            field = w.make.within(value, ("first", "second", "third")[min(position, 2)], UNKNOWN)
            w.scopes.bind(VARIABLE + w.text(part), field)
    elif name is not None:
        w.scopes.bind(VARIABLE + w.text(name), value)
