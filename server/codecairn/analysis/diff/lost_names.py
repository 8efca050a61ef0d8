"""The names that files have lost, and the sites that may have meant them."""

import re
from collections.abc import Iterable

from codecairn.base.words import split_words
from codecairn.facts import expressions as op
from codecairn.facts.files import File
from codecairn.facts.symbols import ASSIGNED, COMPONENT, HIDDEN, KEYED, LOCAL, VALUE_KINDS, Symbol
from codecairn.frameworks import conventions_for
from codecairn.resolve.spaces import rules_of

#: A use may lack these words, as `user.firstName` does for `getFirstName`.
_ACCESSORS = ("get", "set", "is", "has")
_LOWER = bytes(range(256)).lower()
_QUALIFIERS = re.compile(r".*[ .:/\\]")
_MAY_NAME = frozenset(
    {op.Symbol, op.Module, op.Within, op.Union, op.First, op.Typed, op.Through}
    | {op.Same, op.Guess, op.Qualifier, op.Applied, op.Implied}
)


def lost_symbols(old: File, new: File | None) -> list[Symbol]:
    kept = {symbol.id for symbol in new.symbols} if new else set()
    return [symbol for symbol in old.symbols if symbol.id not in kept]


def is_data(file: File, field: Symbol) -> bool:
    """Whether it is a field of the type's own, and not an option that a library's base has too."""
    if field.kind != "field" or field.name == "id":
        return False
    body = file.body
    made = type(body.terms[body.details[field.index].value]) is op.Call
    return made or bool(field.flags & (KEYED | COMPONENT))


def are_spelt(file: File, lost: list[Symbol]) -> bool:
    """Whether each is used only where its name is written, or that of an alias or of its type."""
    rules, gone = rules_of(file), set(lost)
    implicit = {rules.call_member, rules.index_method, rules.delegate_method, *rules.constructors}
    implicit.update(*rules.iteration)

    def is_spelt(symbol: Symbol) -> bool:
        if not symbol.index or symbol.flags & KEYED or symbol.name == "default":
            return False
        if symbol.kind == "field" and not symbol.flags & (ASSIGNED | LOCAL):
            # A framework may give a model's field other names.
            return symbol.name != "id" and not is_data(file, symbol)
        if symbol.kind == "constructor" or symbol.name in implicit or symbol.name[:2] == "__":
            return file.symbols[symbol.parent] in gone
        is_named = symbol.kind == "import" or not symbol.flags & HIDDEN
        return is_named and symbol.name.lstrip("$@#").rstrip("?!=").isidentifier()

    return all(map(is_spelt, lost))


class Spellings:
    """Knows a name in any case and with any separators, and with or without an accessor's word."""

    def __init__(self) -> None:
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
            known = self._known[name] = folded(name) in self._spellings
        return known

    def are_in(self, folded_text: bytes) -> bool:
        return any(core in folded_text for core in self._cores)

    def sites_in(self, file: File) -> set[int]:
        """The numbers of those that write one of the names, or reach it through a local."""
        body = file.body
        names = set(filter(self.has, {site.name for site in body.sites}))
        terms = self._terms_in(file)
        return {
            number
            for number, site in enumerate(body.sites)
            if site.name in names or site.expr in terms
        }

    def _add(self, spelling: bytes) -> None:
        self._spellings.add(spelling)
        self._cores.add(spelling)

    def _terms_in(self, file: File) -> set[op.Expr]:
        """Those that name one, or a member of one, and the calls of these."""
        named: set[op.Expr] = set()
        calls: set[op.Expr] = set()
        for expr, term in enumerate(file.body.terms):
            if type(term) is op.Attr:
                if term.owner in named or self.has(term.name):
                    named.add(expr)
            elif type(term) is op.Call or type(term) is op.New:
                if term.callee in named:
                    calls.add(expr)
            elif type(term) is op.Name:
                if self.has(term.name):
                    named.add(expr)
            elif type(term) in _MAY_NAME and self._names(file, term, named):
                named.add(expr)
        return named | calls

    def _names(self, file: File, term: op.Term, named: set[op.Expr]) -> bool:
        match term:
            case op.Symbol():
                return self.has(file.symbols[term.symbol].name)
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
            case op.Same() | op.Guess() | op.Qualifier() | op.Applied() | op.Implied():
                return term.value in named
        return False


def folded(text: str) -> bytes:
    """In lower case, and without what may stand between a name's words or around it."""
    return text.encode().translate(_LOWER, b"_-$@#?!=")
