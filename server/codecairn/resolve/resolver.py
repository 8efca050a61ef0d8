"""Ties the parts of resolution together, and reads what symbols declare."""

from collections.abc import Iterable

from codecairn.facts.edges import STORED
from codecairn.facts.expressions import Expr
from codecairn.facts.files import File
from codecairn.facts.spaces import prelude_space
from codecairn.facts.symbols import (
    ASSIGNED,
    CALLABLE_KINDS,
    DECLARATION,
    VALUE_KINDS,
    Symbol,
    is_type,
)
from codecairn.languages.registry import packs
from codecairn.languages.rules import Rules
from codecairn.resolve.calls import Calls
from codecairn.resolve.containers import Containers
from codecairn.resolve.conventions import Convention
from codecairn.resolve.evaluator import Evaluator
from codecairn.resolve.flows import Flows
from codecairn.resolve.generics import Generics
from codecairn.resolve.impls import Impls
from codecairn.resolve.lookup import Lookup
from codecairn.resolve.members import Members
from codecairn.resolve.mixins import Mixins
from codecairn.resolve.names import Names
from codecairn.resolve.overloads import Overloads
from codecairn.resolve.signatures import Signatures
from codecairn.resolve.spaces import is_library
from codecairn.resolve.templates.evaluator import TemplateEvaluator
from codecairn.resolve.values import (
    AS_TYPE,
    NULL,
    SELF,
    Bindings,
    Class,
    Instance,
    Library,
    Named,
    Record,
    Several,
    Space,
    Value,
    Variable,
    alternatives,
    class_of,
    doubt,
    each,
    is_passed,
    passed,
    substitute,
    unite,
)

_LONGEST_LIBRARY_NAME = 160


class Resolver:
    """Serves one family of languages for one batch."""

    def __init__(
        self, lookup: Lookup, rules: Rules, conventions: Iterable[type[Convention]]
    ) -> None:
        lookup.tables.load_prelude(rules)
        self.lookup = lookup
        self.rules = rules
        self.prelude = prelude_space(rules.family)
        self.names = Names(self)
        self.members = Members(self)
        self.signatures: Signatures = Signatures(self)
        self.overloads: Overloads = Overloads(self)
        self.generics: Generics = Generics(self)
        self.calls: Calls = Calls(self)
        self.containers: Containers = Containers(self)
        self.impls: Impls = Impls(self)
        self.flows: Flows = Flows(self)
        self.mixins: Mixins = Mixins(self)
        self.conventions = [make(self) for make in conventions]
        self.conventional_calls = {n for c in self.conventions for n in c.methods | c.functions}
        self.conventional_takers = {name for c in self.conventions for name in c.takers}

    def evaluator(self, file: File) -> Evaluator:
        return (TemplateEvaluator if packs()[file.language].is_template else Evaluator)(self, file)

    def evaluate(self, symbol: Symbol, expr: Expr) -> Value:
        """An expression from a symbol's detail."""
        return self.evaluator(self.lookup.tables.file_of(symbol)).value(expr) if expr else None

    def builtin(self, name: str, arguments: tuple[Value, ...] = ()) -> Value:
        """An instance of a type that the language supplies."""
        for symbol in self.lookup.tables.members(self.prelude, name):
            if is_type(symbol):
                return self.instance_of(Named((symbol,)), arguments)
        return Library(name, arguments)

    def library(self, name: str, *, opaque: bool = False) -> Value:
        """What a dotted name outside the project means, by the prelude where that knows it."""
        known = self.rules.prelude_name(name)
        symbols = self.lookup.tables.members(self.prelude, known) if known else None
        if symbols:
            return Named(tuple(symbols))
        return Library(name[:_LONGEST_LIBRARY_NAME], (), opaque)

    def read(self, value: Value) -> Value:
        """The value of whatever a name led to."""
        if type(value) is Several:
            return each(value, self.read)
        if type(value) is not Named:
            return value
        symbol = value.symbols[0]
        if symbol.kind in CALLABLE_KINDS:
            return value
        if symbol.kind not in VALUE_KINDS:
            return class_of(self.instance_of(value)) if is_type(symbol) else None
        vague = []
        for symbol in value.symbols:
            if (held := self.result(symbol)) is None:
                continue
            if not all(map(is_passed, alternatives(held))):
                return substitute(held, self.bindings(value))
            vague.append(held)
        return unite(vague)

    def result(self, symbol: Symbol) -> Value:
        """What a function returns or a variable holds, in terms of its own type variables."""
        return self.lookup.remember_flowing(symbol, self._result, symbol)

    def bindings(self, named: Named) -> Bindings:
        if named.receiver is None:
            return {}
        receiver = named.receiver
        found = {SELF: receiver.instance if type(receiver) is Class else receiver}
        if named.owner is not None and named.owner.arguments:
            found.update(self.members.arguments(named.owner))
            parent = self.lookup.parent(named.symbols[0])
            if parent.kind == "extension":
                self.generics.unify(self.members.extended(parent), named.owner, found, anew=True)
        return found

    def instance_of(self, value: Value, arguments: tuple[Value, ...] = ()) -> Value:
        """An instance of the type that a name led to."""
        if type(value) is Several:
            return each(value, self.instance_of, arguments)
        if type(value) is Named:
            symbol = value.symbols[0]
            # With a base it is a type of its own, as Go's `type Names []string` is.
            if symbol.kind == "type" and not self.lookup.detail(symbol).bases:
                names = self.lookup.detail(symbol).generics
                given = {**self.bindings(value), **dict(zip(names, arguments, strict=False))}
                return substitute(self.result(symbol), given)
            if is_type(symbol):
                # C# tells `Result` from `Result<T>` by the count of type parameters.
                for other in value.symbols[1:]:
                    count = len(self.lookup.detail(other).generics)
                    if count == len(arguments) != len(self.lookup.detail(symbol).generics):
                        symbol = other
                return Instance(symbol, arguments)
            if symbol.kind not in VALUE_KINDS:
                return None
            held = self.result(symbol)
            if type(held) is Variable and held.name == symbol.name:
                return held
            return self.instance_of(self.read(value), arguments)
        if type(value) is Class:
            inner = value.instance
            return (
                Instance(inner.type, arguments) if arguments and type(inner) is Instance else inner
            )
        if type(value) is Library:
            return Library(value.name, arguments)
        if type(value) is Space:
            return self.instance_of(self.names.called(value, AS_TYPE), arguments)
        if is_passed(value):
            return self.instance_of(self.flows.expand(value), arguments)
        return value if type(value) is Variable else None

    def own_instance(self, symbol: Symbol) -> Instance:
        """A type as its own code sees it, with its type parameters as the arguments."""
        return Instance(symbol, tuple(map(Variable, self.lookup.detail(symbol).generics)))

    def _result(self, symbol: Symbol) -> Value:
        for convention in self.conventions if symbol.kind == "field" else ():
            if (held := convention.held(symbol)) is not None:
                return held
        declared = self.lookup.detail(symbol).type
        if declared or symbol.flags & DECLARATION:
            return self.evaluate(symbol, declared)
        value = self.evaluate(symbol, self.lookup.inferred(symbol))
        if symbol.kind in CALLABLE_KINDS or symbol.kind == "property":
            return doubt(value)
        if self.rules.flows and _awaits_value(symbol, value):
            value = unite((value, passed(symbol)))
        if any(type(item) is Named for item in alternatives(value)):
            return unite((value,), STORED)
        return doubt(value) if symbol.flags & ASSIGNED else value


def _awaits_value(symbol: Symbol, value: Value) -> bool:
    """Whether what a field or a variable starts with leaves it to other code to fill."""
    if value is None:
        return symbol.kind == "field"
    return not is_library(symbol) and all(map(_is_blank, alternatives(value)))


def _is_blank(value: Value) -> bool:
    if type(value) is Library or (type(value) is Instance and is_library(value.type)):
        if type(value) is Library and not value.arguments:
            return value.opaque
        return all(map(_is_blank, alternatives(value.arguments[-1]))) if value.arguments else False
    if type(value) is Record:
        return not value.names and not value.rest
    return value is NULL or is_passed(value)
