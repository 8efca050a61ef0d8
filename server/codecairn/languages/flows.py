"""Lists, by name, the places where a file hands a value to something that may be defined elsewhere.

`resolve.flows` reads these lists to learn what an untyped parameter or field holds.
"""

from collections import defaultdict
from itertools import compress, count

from msgspec.msgpack import encode

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.flows import assigning, deriving
from codecairn.facts.symbols import Detail, Symbol
from codecairn.languages.rules import Rules
from codecairn.languages.walk.terms import Terms

#: Of one name in one file, the places past this many are not followed.
_MOST_PLACES = 64
#: Terms that may stand for nothing of the project's: a library's type does by its arguments.
_PLAIN = frozenset([op.Nothing, op.String, op.Null, op.Library])
_OF_INTEREST = _PLAIN | {op.Call, op.New, op.Assign}


def list_flows(symbols: list[Symbol], details: list[Detail], make: Terms, rules: Rules) -> bytes:
    """The value of `Head.flows`."""
    terms = make.terms
    found: dict[str, list[Expr]] = defaultdict(list)

    def names(expr: Expr, room: int = 8) -> list[str]:
        """What a callee, a base or a field is called. A constructor goes by its class's name."""
        term = terms[expr]
        if type(term) is op.Attr and term.name in rules.constructors:
            return names(term.owner, room)
        if room and (type(term) is op.Attr or type(term) is op.Name or type(term) is op.Within):
            return [term.name]
        match term if room else None:
            case op.Symbol(index) | op.Self(index):
                return [symbols[index].name]
            case op.Same(inner) | op.ClassOf(inner) | op.Guess(inner) | op.Typed(inner):
                return names(inner, room - 1)
            case op.Call(inner) | op.Part(inner):
                return names(inner, room - 1)
            case op.Super(index):
                return [name for base in details[index].bases for name in names(base, room - 1)]
            case op.Module(specifier):
                return [rules.imported_name(specifier)]
        return []

    plain: set[Expr] = set()
    for expr in compress(count(), map(_OF_INTEREST.__contains__, map(type, terms))):
        term = terms[expr]
        if type(term) is op.Call or type(term) is op.New:
            if rules.flows and not plain.issuperset(term.arguments):
                for name in names(term.callee):
                    found[name].append(expr)
        elif type(term) is op.Assign:
            for name in () if term.value in plain else names(term.target):
                found[assigning(name)].append(expr)
        elif type(term) is not op.Library or plain.issuperset(term.arguments):
            plain.add(expr)
    for symbol, detail in zip(symbols, details, strict=True) if rules.flows else ():
        for base in detail.bases if symbol.kind == "class" else ():
            for name in names(base):
                found[deriving(name)].append(make.symbol(symbol))
    return encode({name: places[:_MOST_PLACES] for name, places in found.items()}) if found else b""
