"""Builds a file's table of expressions. `facts.expressions` says what each term means."""

from collections.abc import Iterable, Sequence

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr, Term
from codecairn.facts.symbols import Symbol

_LONGEST_STRING = 120
_WIDEST_UNION = 8


class Terms:
    """Each method gives the number of a term. Most give UNKNOWN if their operand is UNKNOWN."""

    def __init__(self) -> None:
        self.terms: list[Term] = [op.Nothing()]
        #: Each number given out, for `languages.reuse`.
        self.asked: list[Expr] = []
        self._numbers: dict[Term, Expr] = {self.terms[0]: UNKNOWN}

    def term(self, term: Term) -> Expr:
        """Equal terms share one entry, so the resolver works each out once."""
        terms = self.terms
        expr = self._numbers.setdefault(term, following := len(terms))
        if expr == following:
            terms.append(term)
        self.asked.append(expr)
        return expr

    def placeholder(self) -> Expr:
        """Stands for a value that `settle` gives later."""
        self.asked.append(len(self.terms))
        self.terms.append(op.Same(UNKNOWN))
        return len(self.terms) - 1

    def settle(self, placeholder: Expr, value: Expr) -> None:
        self.terms[placeholder] = op.Same(value)

    def symbol(self, symbol: Symbol) -> Expr:
        return self.term(op.Symbol(symbol.index))

    def instance(self, symbol: Symbol) -> Expr:
        return self.typed(self.symbol(symbol))

    def module(self, specifier: str) -> Expr:
        """What an import names. The pack's `Rules.locate` is given the specifier."""
        return self.term(op.Module(specifier))

    def expected(
        self, callee: Expr, arguments: Sequence[Expr], keywords: Sequence[str], position: int
    ) -> Expr:
        """The type that a callee wants of the argument at `position`."""
        named = tuple(keywords) if any(keywords) else ()
        return self.term(op.Expected(callee, tuple(arguments), named, position))

    def attr(self, owner: Expr, name: str) -> Expr:
        return self.term(op.Attr(owner, name))

    def path(self, start: Expr, names: Iterable[str]) -> Expr:
        for name in names:
            start = self.term(op.Attr(start, name))
        return start

    def scoped(self, qualifier: Expr, name: str) -> Expr:
        """`qualifier::name`, where no function or variable can hide the qualifier."""
        return qualifier and self.term(op.Attr(self.term(op.Qualifier(qualifier)), name))

    def applied(self, callee: Expr, types: Sequence[Expr]) -> Expr:
        """`callee<types>`."""
        return self.term(op.Applied(callee, tuple(types))) if callee and any(types) else callee

    def within(self, owner: Expr, name: str, fallback: Expr) -> Expr:
        """A bare name where an object's members are in scope, as in Kotlin's `with`."""
        return self.term(op.Within(owner, name, fallback)) if owner else fallback

    def invoke(self, owner: Expr, method: str) -> Expr:
        """The result of a method that the language calls by itself, such as `__enter__`."""
        return owner and self.term(op.Call(self.term(op.Implicit(owner, method)), (), ()))

    def string(self, text: str) -> Expr:
        return self.term(op.String(text[:_LONGEST_STRING]))

    def library(self, name: str, *arguments: Expr) -> Expr:
        """An instance of a type that the language supplies. A "tuple" lists its parts."""
        return self.term(op.Library(name, arguments))

    def typed(self, type_name: Expr, arguments: Sequence[Expr] = ()) -> Expr:
        return type_name and self.term(op.Typed(type_name, tuple(arguments)))

    def class_of(self, instance: Expr) -> Expr:
        return instance and self.term(op.ClassOf(instance))

    def function(self, parameters: Sequence[Expr], result: Expr) -> Expr:
        return self.term(op.Function(tuple(parameters), result))

    def union(self, alternatives: Iterable[Expr]) -> Expr:
        flat: dict[Expr, None] = {}
        for expr in alternatives:
            term = self.terms[expr]
            if type(term) is op.Union:
                flat.update(dict.fromkeys(term.options))
            else:
                flat[expr] = None
        if len(flat) < 2:
            return next(iter(flat), UNKNOWN)
        kept = tuple(flat)
        if len(kept) > _WIDEST_UNION:
            kept = (UNKNOWN, *filter(None, kept[:_WIDEST_UNION]))
        return self.term(op.Union(kept))

    def first(self, *alternatives: Expr) -> Expr:
        known = tuple(filter(None, alternatives))
        return self.term(op.First(known)) if len(known) > 1 else known[0] if known else UNKNOWN

    def guess(self, value: Expr) -> Expr:
        return value and self.term(op.Guess(value))

    def index(self, container: Expr, key: Expr = UNKNOWN) -> Expr:
        return container and self.term(op.Index(container, key))

    def element(self, container: Expr) -> Expr:
        return container and self.term(op.Element(container))

    def part(self, sequence: Expr, position: int) -> Expr:
        term = self.terms[sequence]
        if (
            type(term) is op.Library
            and term.name == "tuple"
            and 0 <= position < len(term.arguments)
        ):
            return term.arguments[position]
        return sequence and self.term(op.Part(sequence, position))

    def unwrap(self, wrapper: Expr, *names: str) -> Expr:
        return wrapper and self.term(op.Unwrap(wrapper, names))

    def parameter_of(self, function_type: Expr, position: int) -> Expr:
        return function_type and self.term(op.ParameterOf(function_type, position))

    def record(self, members: dict[str, Expr]) -> Expr:
        return self.term(op.Record(tuple(members), tuple(members.values())))

    def merged(self, objects: Iterable[Expr]) -> Expr:
        return self.term(op.Merged(tuple(objects)))

    def null(self) -> Expr:
        return self.term(op.Null())
