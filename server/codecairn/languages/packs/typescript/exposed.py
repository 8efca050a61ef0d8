"""What a function offers by returning an object, as a store's or a component's set-up does.

An object's entries are only values. Here they become symbols, so that their uses are links.
"""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.typescript.annotations import awaited, key_of
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.places import Place, alias_in, define_at
from codecairn.languages.packs.typescript.syntax import bare
from codecairn.languages.walk.walker import first_part, parts


def entries_of(w: ScriptWalker, literal: Node | None) -> dict[str, Node]:
    """By key, the values of an object literal. A method or a shorthand is its own value."""
    literal = literal and bare(literal)
    return {
        key_of(w, _key(item)): item.child_by_field_name("value") or item
        for item in parts(literal if literal and literal.type == "object" else None)
        if item.type != "spread_element"
    }


def expose_locals(w: ScriptWalker, function: Node | None) -> list[Node]:
    """Before a function is walked, have the variables that it returns become symbols."""
    returned = {w.text(value) for value in entries_of(w, returned_object(function)).values()}
    statements = parts(function.child_by_field_name("body") if function else None)
    declarators = (item for s in statements for item in parts(s) if s.type.endswith("declaration"))
    names = (item.child_by_field_name("name") for item in declarators)
    found = [name for name in names if name and w.text(name) in returned]
    w.exposed.update(name.id for name in found)
    return found


def offered_by(
    w: ScriptWalker, function: Expr, node: Node | None, label: str, *, has_fields: bool = False
) -> Expr:
    """What a walked function returns. With `has_fields`, the object's keys become fields."""
    if node is None:
        return UNKNOWN
    term, result = w.terms[function], w.lambda_result(function)
    if type(term) is op.Symbol:
        result = w.details[term.symbol].type or w.details[term.symbol].value
    if w.is_library(result, "Promise"):
        result = op.arguments_of(w.terms[result])[0]
        result = inner.value if type(inner := w.terms[result]) is op.Unwrap else result
    whole = w.terms[result]
    first, *spread = whole.objects if type(whole) is op.Merged else (result,)
    if type(record := w.terms[first]) is not op.Record:
        return awaited(w, result)
    holder, plain = hidden_type(w, f"<{label}>", label), {}
    items = {key_of(w, _key(item)): item for item in parts(returned_object(node))}
    for name, value in zip(record.names, record.values, strict=True):
        value = same.value if type(same := w.terms[value]) is op.Same else value
        if type(w.terms[value]) is op.Symbol:
            alias_in(w, holder, name, value, node)
        elif has_fields and name in items:
            field = define_at(w, "field", Place(name, _key(items[name]), items[name], holder))
            w.detail(field).value = value
        else:
            plain[name] = value
    return w.make.merged([w.make.record(plain), w.make.instance(holder), *spread])


def hidden_type(w: ScriptWalker, name: str, label: str) -> Symbol:
    """A type that no code names. Its members' qualified names begin with `label`."""
    flags = facts.HIDDEN | facts.PRIVATE
    symbol = Symbol(name, "class", label, 1, 0, 1, 1, 0, flags, index=len(w.symbols))
    w.symbols.append(symbol)
    w.details.append(facts.Detail())
    return symbol


def returned_object(function: Node | None) -> Node | None:
    """The object literal that a function ends by returning."""
    body = function and function.child_by_field_name("body")
    if body is not None and body.type == "statement_block":
        last = (parts(body) or [body])[-1]
        body = first_part(last) if last.type == "return_statement" else None
    return bare(body) if body and bare(body).type == "object" else None


def _key(item: Node) -> Node:
    return item.child_by_field_name("key") or item.child_by_field_name("name") or item
