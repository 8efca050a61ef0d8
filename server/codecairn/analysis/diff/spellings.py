"""The sites that write one of some names, however a convention may spell it."""

import re
from collections.abc import Iterable, Iterator

from codecairn.base.words import split_words
from codecairn.facts import expressions as op
from codecairn.facts.files import File
from codecairn.facts.symbols import KEYED, VALUE_KINDS, Symbol
from codecairn.frameworks import conventions_for
from codecairn.resolve.spaces import rules_of

#: A use may lack these words, as `user.firstName` does for `getFirstName`.
_ACCESSORS = ("get", "set", "is", "has")
_LOWER = bytes(range(256)).lower()
_QUALIFIERS = re.compile(r".*[ .:/\\]")
_MAY_NAME = frozenset(
    {op.Symbol, op.Module, op.Within, op.Union, op.First, op.Typed, op.Through}
    | {op.Same, op.Guess, op.Qualifier, op.Applied, op.Implied, op.Super, op.ClassOf}
)


class Spellings:
    """Knows a name in any case and with any separators, and with or without an accessor's word."""

    def __init__(self, *, may_qualify: bool = True) -> None:
        """With `may_qualify`, `name.member` is a use of the name, as it is of an import's."""
        self._may_qualify = may_qualify
        self._spellings: set[bytes] = set()
        #: One of these is in each spelling.
        self._cores: set[bytes] = set()
        self._known: dict[str, bool] = {}

    def __bool__(self) -> bool:
        return bool(self._spellings)

    def add(self, file: File, symbols: Iterable[Symbol]) -> None:
        conventions = conventions_for(rules_of(file).family)
        affixes = {*_ACCESSORS, *(word for each in conventions for word in each.affixes)}
        for symbol in symbols:
            whole = folded(symbol.name)
            words = split_words(symbol.name) if symbol.kind == "method" else ()
            if len(words) > 1 and words[0] in affixes:
                self._add(folded("".join(words[1:])))
                if len(words) > 2 and words[-1] in affixes:
                    self._add(folded("".join(words[1:-1])))
            self._add(whole)
            if symbol.kind in VALUE_KINDS:
                self._spellings.update(word.encode() + whole for word in _ACCESSORS)
        self._known.clear()

    def has(self, name: str) -> bool:
        if (known := self._known.get(name)) is None:
            known = self._known[name] = name[:2] != "__" and folded(name) in self._spellings
        return known

    def are_in(self, folded_text: bytes) -> bool:
        return any(core in folded_text for core in self._cores)

    def sites_in(self, file: File) -> set[int]:
        """The numbers of those that write one of the names, or reach it through a local."""
        body = file.body
        names = set(filter(self.has, {site.name for site in body.sites}))
        terms = set().union(*self._terms_in(file))
        return {
            number
            for number, site in enumerate(body.sites)
            if site.name in names or site.expr in terms
        }

    def aliases_in(self, file: File) -> Iterator[Symbol]:
        """The imports, variables and keys that give one of the names another."""
        named, _ = self._terms_in(file)
        for symbol, detail in zip(file.symbols, file.body.details, strict=True):
            if symbol.kind in ("import", "type") or symbol.flags & KEYED:
                is_alias = detail.type in named or detail.value in named
            else:
                is_alias = symbol.kind in VALUE_KINDS and detail.value in named
            if is_alias and not self.has(symbol.name):
                yield symbol

    def _add(self, spelling: bytes) -> None:
        self._spellings.add(spelling)
        self._cores.add(spelling)

    def _terms_in(self, file: File) -> tuple[set[op.Expr], set[op.Expr]]:
        """Those that name one, or a member of one; and the calls of these."""
        named: set[op.Expr] = set()
        calls: set[op.Expr] = set()
        while True:
            forward = self._gather(file, named, calls)
            if named.isdisjoint(forward):
                return named, calls

    def _gather(self, file: File, named: set[op.Expr], calls: set[op.Expr]) -> list[op.Expr]:
        """Adds to both sets. Returns the targets of the forward references that it left out."""
        forward = []
        for expr, term in enumerate(file.body.terms):
            if type(term) is op.Attr:
                if (self._may_qualify and term.owner in named) or self.has(term.name):
                    named.add(expr)
            elif type(term) is op.Call or type(term) is op.New:
                if term.callee in named:
                    calls.add(expr)
            elif type(term) is op.Name or type(term) is op.Key:
                if self.has(term.name):
                    named.add(expr)
            elif type(term) in _MAY_NAME:
                if self._names(file, term, named):
                    named.add(expr)
                elif type(term) is op.Same:
                    forward.append(term.value)
        return forward

    def _names(self, file: File, term: op.Term, named: set[op.Expr]) -> bool:
        match term:
            case op.Symbol():
                return self.has(file.symbols[term.symbol].name)
            case op.Super():
                return not named.isdisjoint(file.body.details[term.symbol].bases)
            case op.Module():
                return self.has(_QUALIFIERS.sub("", term.specifier))
            case op.Within():
                return self.has(term.name) or term.fallback in named
            case op.Union() | op.First():
                return not named.isdisjoint(term.options)
            case op.Typed():
                return term.type in named
            case op.Through():
                return term.callee in named
            case (
                op.Same() | op.Guess() | op.Qualifier() | op.Applied() | op.Implied() | op.ClassOf()
            ):
                return term.value in named
        return False


def folded(text: str) -> bytes:
    """In lower case, and without what may stand between a name's words or around it."""
    return text.encode().translate(_LOWER, b"_-$@#?!=")
