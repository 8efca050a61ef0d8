"""Where a framework's rule can give a name a meaning that the language's own rules do not.

A rule marks what it finds with `doubt(value, via)`, which makes the edge `likely`. The `via` is
FRAMEWORK, or one that the rule makes with `via_named`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from codecairn.facts import expressions as op
from codecairn.facts.files import File
from codecairn.facts.symbols import KEYWORD, Site, Symbol
from codecairn.resolve.values import AS_CALLEE, Value

if TYPE_CHECKING:
    from codecairn.resolve.evaluator import Evaluator
    from codecairn.resolve.resolver import Resolver


def last_name(term: op.Term) -> str:
    """Some packs look a global function up as they do a module, with its name last."""
    if type(term) is op.Module:
        return term.specifier.rpartition(" ")[2]
    return term.name if isinstance(term, (op.Name, op.Attr, op.Within)) else ""


class Called(Struct, frozen=True):
    """A call in the file that is being resolved. Its parts are evaluated on demand."""

    evaluator: "Evaluator"
    expr: op.Expr

    @property
    def name(self) -> str:
        """The last name of what is called. A type's `new` is called "new"."""
        if type(self.evaluator.terms[self.expr]) is op.New:
            return "new"
        return last_name(self._callee_term())

    @property
    def callee(self) -> Value:
        term = self.evaluator.terms[self.expr]
        return self.evaluator.callee(term) if isinstance(term, (op.Call, op.New)) else None

    @property
    def receiver(self) -> Value:
        """The `a` of `a.b()`, or the object whose method is called by its bare name."""
        call, term = self.evaluator.terms[self.expr], self._callee_term()
        if type(call) is op.New:
            return self.evaluator.value(call.callee)
        return self.evaluator.value(term.owner) if isinstance(term, (op.Attr, op.Within)) else None

    @property
    def is_on_self(self) -> bool:
        """Whether its receiver is the object or the class whose code this is."""
        term = self._callee_term()
        if type(term) is op.Attr:
            return isinstance(self.evaluator.terms[term.owner], (op.Self, op.Super))
        return type(term) is op.Within

    @property
    def is_bare(self) -> bool:
        """Whether it is written without a receiver."""
        return isinstance(self._callee_term(), op.Name | op.Within | op.Module)

    def before(self, name: str) -> Value:
        """The `a` of `a.name.b()`."""
        term = self._callee_term()
        term = self.evaluator.terms[term.owner] if type(term) is op.Attr else op.Nothing()
        return (
            self.evaluator.value(term.owner)
            if type(term) is op.Attr and term.name == name
            else None
        )

    def argument(self, place: int | str) -> op.Expr:
        """The argument at a position or with a keyword, or UNKNOWN."""
        term = self.evaluator.terms[self.expr]
        if not isinstance(term, (op.Call, op.New)):
            return op.UNKNOWN
        keywords = term.keywords or [""] * len(term.arguments)
        for at, (keyword, given) in enumerate(zip(keywords, term.arguments, strict=False)):
            if place == (keyword or at):
                return given
            named = self.evaluator.terms[given]
            if keyword == "**" and type(named) is op.Record and place in named.names:
                return named.values[named.names.index(str(place))]
        return op.UNKNOWN

    def text(self, place: int | str) -> str:
        """An argument that is a string or a symbol, or else ""."""
        term = self.evaluator.terms[self.argument(place)]
        return term.text if type(term) is op.String else ""

    def _callee_term(self) -> op.Term:
        terms = self.evaluator.terms
        term = terms[self.expr]
        term = terms[term.callee if isinstance(term, (op.Call, op.New)) else op.UNKNOWN]
        return terms[term.value] if type(term) is op.Same else term


class Word(Struct, frozen=True):
    """A keyword, or a name in a string or a symbol. `Site` says what is known of its place."""

    site: Site
    #: What it is given to: the name that is called, or else the field that is assigned.
    taker: str
    call: Called
    #: The symbol around it.
    owner: Symbol

    @property
    def is_key(self) -> bool:
        return self.site.kind == KEYWORD


class Meaning(NamedTuple):
    target: Value
    #: READ or WRITE, if the target is a field.
    access: int = 0


class Convention:
    #: The method names for which `result` is asked.
    methods: frozenset[str] = frozenset()
    #: The names of the functions and methods for which `returned` is asked.
    functions: frozenset[str] = frozenset()
    #: The values of `Word.taker` for which `word` is asked.
    takers: frozenset[str] = frozenset()
    #: It is also asked for what is assigned to a field whose name ends in one of these.
    taker_endings: tuple[str, ...] = ()
    #: The words of a method's name that a use may leave out, in lower case.
    affixes: tuple[str, ...] = ()

    def __init__(self, resolver: "Resolver") -> None:
        self.resolver = resolver
        self.lookup = resolver.lookup

    def decorators(self, symbol: Symbol) -> list[Value]:
        """What each of a definition's decorators is named as, with or without arguments."""
        evaluator = self.resolver.evaluator(self.lookup.tables.file_of(symbol))
        marks = ((expr, evaluator.terms[expr]) for expr in self.lookup.detail(symbol).decorators)
        named = (term.callee if type(term) is op.Call else expr for expr, term in marks)
        return [evaluator.find(expr, AS_CALLEE) for expr in named]

    def free_name(self, file: File, name: str, want: int) -> Value:
        """A name that the file neither defines nor imports."""
        return None

    def member(self, value: Value, name: str, want: int) -> Value:
        """A member that no declaration gives the value."""
        return None

    def result(self, receiver: Value, method: str) -> Value:
        return None

    def returned(self, call: Called) -> Value:
        """As `result`, where the arguments decide it."""
        return None

    def called(self, variable: str, asker: str) -> Value:
        """What a variable of no known type holds, going by its name in snake case."""
        return None

    def held(self, field: Symbol) -> Value:
        """What reading a field gives, where that is not what it was assigned."""
        return None

    def parameter(self, function: Symbol, name: str) -> Value:
        """The value of a parameter that has no declared type."""
        return None

    def needs(self, function: Symbol) -> Sequence[Symbol]:
        """What the framework runs on a function's behalf."""
        return ()

    def filled(self, record: Symbol, keyword: str) -> Value:
        """The field that a constructor's keyword fills, where it is not named as the keyword is."""
        return None

    def kept_in(self, field: Symbol) -> Value:
        """What supplies a field that is only documented, such as a table's column."""
        return None

    def confirms(self, role: str, symbol: Symbol) -> bool:
        """Whether a definition is what an `Implied` link needs it to be."""
        return False

    def word(self, word: Word) -> Meaning | None:
        """What a keyword, a string or a symbol names."""
        return None
