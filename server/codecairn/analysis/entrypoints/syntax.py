"""A file's calls and their arguments, for reading declarations out of them.

The facts say what a call is and what its names mean. They keep only what decides a type, so the
items of a list, the parts of a joined string and the extent of a call come from its tokens.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from codecairn.analysis.entrypoints.literals import blank, string_of
from codecairn.analysis.entrypoints.words import Words
from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr, Term
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, REFERS, VALUE_KINDS, Site, Symbol
from codecairn.index.graph import Graph
from codecairn.languages.tokens import Token

_BINDERS = ("=", ":", "=>")
_TRANSPARENT = (op.Same, op.Guess, op.Applied, op.Qualifier, op.Unwrap)
_LISTING = frozenset({"array", "arrayOf", "listOf", "new", "[", "]", "string", "String", "&"})
_LONGEST_CHAIN = 8


class Sources:
    """Opens each file once, and so knows which files an answer depends on."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.opened: dict[str, Source] = {}

    def __getitem__(self, path: str) -> "Source":
        if path not in self.opened:
            self.opened[path] = Source(self, self.graph.files[path])
        return self.opened[path]

    def initialiser(self, symbol: Symbol) -> "Value":
        """What a variable is given where it is defined."""
        source = self[symbol.file]
        words, at = source.words, source.words.at(symbol.line, symbol.column)
        while at < len(words) and words[at].line == symbol.line and words[at].text != "=":
            at += 1
        start = end = at + 1
        if at < len(words) and words[at].text == "=":
            while end < len(words) and words[end].line <= symbol.end_line:
                end = words.after(end)
        expr = source.body.details[symbol.index].value
        return Value(source, expr or source.value(start, end).expr, start, end)


class Source:
    def __init__(self, sources: Sources, file: File) -> None:
        self.sources = sources
        self.file = file
        self.body = file.body
        self.inspection = sources.graph.inspect(file.path)

    def calls(self, names: Collection[str]) -> Iterator["Call"]:
        """The calls of these names, in the order of evaluation."""
        for number, site in enumerate(self.body.sites):
            if site.name in names and self._is_call(site):
                yield self.call(number)

    def call(self, number: int) -> "Call":
        site = self.body.sites[number]
        return Call(self, site.name, site.expr, site.line, site.column, site.owner, number)

    def decorators(self, symbol: Symbol, names: Collection[str]) -> Iterator["Call"]:
        """A symbol's decorators, annotations or attributes that have these names."""
        at = -1
        for expr in self.body.details[symbol.index].decorators:
            name = self.inspection.spelling(expr).removesuffix("()").rpartition(".")[2]
            if name not in names:
                continue
            at = max(at + 1, self.words.at(symbol.start_line, 0))
            end = self.words.at(symbol.line, symbol.column)
            while at < end and self.words[at].text != name:
                at += 1
            word = self.words[min(at, len(self.words) - 1)]
            yield Call(self, name, expr, word.line, word.column, symbol.index, -1)

    def term(self, expr: Expr) -> Term:
        return self.body.terms[self.core(expr)]

    def core(self, expr: Expr) -> Expr:
        """The expression, without what only wraps it."""
        for _ in range(_LONGEST_CHAIN * 4):
            if not isinstance(term := self.body.terms[expr], _TRANSPARENT):
                break
            expr = term.value
        return expr

    def value(self, start: int, end: int) -> "Value":
        """Some words, with the meaning of the last name among them that is outside brackets."""
        expr = UNKNOWN
        for at in self.words.outermost(start, end):
            if (number := self.sites_by_word.get(at)) is not None:
                expr = self.body.sites[number].expr
        return Value(self, expr, start, end)

    def split(self, start: int, end: int, separator: str = ",") -> list["Value"]:
        parts = []
        for at in self.words.outermost(start, end):
            if self.words[at].text == separator:
                parts.append(self.value(start, at))
                start = at + 1
        return [*parts, self.value(start, end)] if start < end else parts

    @cached_property
    def words(self) -> Words:
        return Words(self.file)

    @cached_property
    def sites_by_word(self) -> dict[int, int]:
        places = {(word.line, word.column): at for at, word in enumerate(self.words)}
        return {
            places[site.line, site.column]: number
            for number, site in enumerate(self.body.sites)
            if site.kind in (CALLS, REFERS) and (site.line, site.column) in places
        }

    @cached_property
    def calls_by_expr(self) -> dict[Expr, list[int]]:
        """Calls that are written alike share one term."""
        found: dict[Expr, list[int]] = {}
        for number, site in enumerate(self.body.sites):
            if self._is_call(site):
                found.setdefault(site.expr, []).append(number)
        return found

    @cached_property
    def enclosing_calls(self) -> dict[int, int]:
        """For each call, the one in whose arguments or block it is written.

        That one is evaluated after it, but named before it.
        """
        found, stack = {}, list[tuple[tuple[int, int], int]]()
        for number, site in reversed(list(enumerate(self.body.sites))):
            if self._is_call(site):
                while stack and stack[-1][0] >= (site.line, site.column):
                    stack.pop()
                if stack:
                    found[number] = stack[-1][1]
                stack.append(((site.line, site.column), number))
        return found

    def _is_call(self, site: Site) -> bool:
        return site.kind == CALLS and isinstance(self.body.terms[site.expr], (op.Call, op.New))


@dataclass(frozen=True)
class Value:
    """An expression, and the range of words that it is written in. False if there is none."""

    source: Source
    expr: Expr = UNKNOWN
    start: int = 0
    end: int = 0

    def __bool__(self) -> bool:
        return bool(self.expr) or self.start < self.end

    @property
    def term(self) -> Term:
        return self.source.term(self.expr)

    @property
    def words(self) -> list[Token]:
        return self.source.words[self.start : self.end]

    @property
    def written(self) -> str:
        return "".join(word.text for word in self.words)

    def definition(self) -> Symbol | None:
        symbol = self.source.inspection.definition(self.expr) if self.expr else None
        if symbol is not None:
            self.source.sources[symbol.file]
        return symbol

    def text(self, room: int = _LONGEST_CHAIN) -> str | None:
        """A string, through constants and joins. In one, a part that is not known is `${name}`."""
        joiner = "." if self.source.file.language == "php" else "+"
        if len(parts := self.source.split(self.start, self.end, joiner)) > 1:
            texts = [part.text(room) for part in parts]
            pairs = zip(parts, texts, strict=True)
            return "".join(part.blank() if text is None else text for part, text in pairs)
        words = self.words
        if len(words) == 1:
            fill = partial(self._constant, room=room)
            if (text := string_of(words[0].text, self.source.file.language, fill)) is not None:
                return text
        if type(self.term) is op.String:
            return self.term.text
        held = self._held() if room else None
        return held.text(room - 1) if held else None

    def path(self) -> str:
        """As `text`, but "" if there is no value, and `${name}` if it is not known."""
        text = self.text() if self else ""
        return self.blank() if text is None else text

    def blank(self) -> str:
        return blank(self.written)

    def items(self, room: int = _LONGEST_CHAIN) -> list["Value"]:
        """What a list or a record holds, also through a constant. Anything else holds itself."""
        opener = self.source.words.partners.get(self.end - 1, self.end) if self.words else self.end
        before = self.source.words[self.start : opener]
        if self.start <= opener < self.end - 1 and all(w.text in _LISTING for w in before):
            return self.source.split(opener + 1, self.end - 1)
        held = self._held() if room else None
        return held.items(room - 1) if held else [self] if self else []

    def field(self, *names: str) -> "Value":
        """What a record has under one of these names."""
        return _named(self.source, self.items(), names)

    def names(self) -> list[str]:
        """Each item's string, or the last part of its name: "GET" for `RequestMethod.GET`."""
        found = ((item.text(), item.words) for item in self.items())
        return [text or words[-1].text for text, words in found if text or words]

    def call(self) -> "Call | None":
        """The call that gives this value, though it be kept in a local variable meanwhile."""
        source = self.source
        numbers = source.calls_by_expr.get(source.core(self.expr))
        if not numbers:
            return None
        calls = [source.call(number) for number in numbers]
        if len(calls) == 1:
            return calls[0]
        within = [call for call in calls if self.start <= call.at < self.end]
        before = [call for call in calls if call.at < self.start]
        bound = [call for call in before if self.written.lstrip("&*") in call.bound_names()]
        return (within or bound or before or calls)[-1]

    def _held(self) -> "Value | None":
        if isinstance(self.term, (op.Call, op.New)):
            return None
        symbol = self.definition()
        is_value = symbol is not None and symbol.kind in VALUE_KINDS
        return self.source.sources.initialiser(symbol) if symbol and is_value else None

    def _constant(self, name: str, room: int) -> str:
        """A name inside a string has a site, but no word of its own."""
        line, last = self.words[0].line, name.rpartition(".")[2]
        for site in self.source.body.sites if room else ():
            is_it = site.line == line and site.name == last and site.kind == REFERS
            if is_it and (text := Value(self.source, site.expr).text(room - 1)) is not None:
                return text
        return blank(name)


@dataclass(frozen=True)
class Call:
    """A call or a decorator. Its position is that of its name."""

    source: Source
    name: str
    expr: Expr
    line: int
    column: int
    owner_index: int
    #: Of its site, or -1 for a decorator.
    number: int

    @property
    def owner(self) -> Symbol:
        return self.source.file.symbols[self.owner_index]

    @property
    def at(self) -> int:
        return self.source.words.at(self.line, self.column)

    @property
    def callee(self) -> Expr:
        term = self.source.term(self.expr)
        return term.callee if isinstance(term, (op.Call, op.New)) else self.expr

    @property
    def library(self) -> str:
        return self.source.inspection.library_name(self.callee)

    @property
    def receiver(self) -> Value:
        source, callee, end = self.source, self.source.term(self.callee), self.at - 1
        if type(callee) is not op.Attr:
            return Value(source)
        return Value(source, callee.owner, source.words.chain_start(end - 1), max(end, 0))

    @cached_property
    def arguments(self) -> list[Value]:
        """Those given by position."""
        written = [value for value in self._written if not self._is_named(value)]
        term = self.source.term(self.expr)
        if not isinstance(term, (op.Call, op.New)):
            return written
        pairs = zip(term.arguments, term.keywords or ("",) * len(term.arguments), strict=False)
        exprs = [expr for expr, keyword in pairs if not keyword]
        if len(written) > len(exprs) > 0 and type(self.source.term(exprs[-1])) is op.Function:
            # The commas between a lambda's parameters part no arguments.
            rest = Value(self.source, UNKNOWN, written[len(exprs) - 1].start, written[-1].end)
            written[len(exprs) - 1 :] = [rest]
        exprs += [UNKNOWN] * (len(written) - len(exprs))
        both = zip(exprs, written, strict=False)
        return [Value(self.source, expr or v.expr, v.start, v.end) for expr, v in both]

    def argument(self, position: int | None, *keywords: str) -> Value:
        """The one with such a keyword, else the one at the position."""
        if named := _named(self.source, self._written, keywords):
            term = self.source.term(self.expr)
            given = (
                dict(zip(term.keywords, term.arguments, strict=False))
                if isinstance(term, (op.Call, op.New))
                else {}
            )
            expr = next((given[keyword] for keyword in keywords if keyword in given), named.expr)
            return Value(self.source, expr, named.start, named.end)
        if position is not None and -len(self.arguments) <= position < len(self.arguments):
            return self.arguments[position]
        return Value(self.source)

    def enclosing(self) -> Iterator["Call"]:
        """The calls in whose arguments or blocks this one is written, innermost first."""
        number = self.number
        while (number := self.source.enclosing_calls.get(number, -1)) >= 0:
            yield self.source.call(number)

    def bound_names(self) -> list[str]:
        """The words before the `=` that takes this call's chain."""
        words, at = self.source.words, self.source.words.chain_start(self.at) - 1
        at -= at >= 0 and words[at].text == "new"
        if at < 0 or words[at].text not in ("=", ":="):
            return []
        return [word.text for word in words[max(at - 6, 0) : at] if word.line == words[at].line]

    @cached_property
    def _written(self) -> list[Value]:
        words, opener = self.source.words, self.at + 1
        if opener < len(words) and words[opener].text == "<":
            opener = next((n for n in range(opener, len(words)) if words[n].text == "("), opener)
        if opener >= len(words) or words[opener].text != "(":
            return []
        return self.source.split(opener + 1, self.source.words.partners.get(opener, opener))

    def _is_named(self, value: Value) -> bool:
        words = self.source.words[value.start : min(value.end, value.start + 2)]
        return len(words) == 2 and words[1].text in ("=", ":") and words[0].text != "lambda"


def _named(source: Source, values: list[Value], names: Collection[str]) -> Value:
    for value in values:
        is_bound = value.end - value.start > 2 and source.words[value.start + 1].text in _BINDERS
        if is_bound and source.words[value.start].text.strip("\"'") in names:
            return source.value(value.start + 2, value.end)
    return Value(source)
