"""Adds to a file's facts the links that go by a key, such as a setting's or an event's name.

A definition and a use meet by space and key, whatever their files and languages. A framework
describes them with a `KeyReader`. `resolve.keyed` makes the edges.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from codecairn.facts import expressions as op
from codecairn.facts.edges import READ, WRITE
from codecairn.facts.expressions import UNKNOWN, Expr, Term
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import (
    CALLS,
    HIDDEN,
    KEYED,
    LITERAL,
    LOCAL,
    REFERS,
    VALUE_KINDS,
    WORDS,
    Detail,
    Facts,
    Site,
    Symbol,
)
from codecairn.facts.syntax import Kind, Node, Syntax, line_starts
from codecairn.languages.digests import seal

_LONGEST_KEY = 200
_LONGEST_SIGNATURE = 160
_OPENING = re.compile(rb"""[A-Za-z@$]{0,2}["'`]+|:["']?""")
_LINE, _PLACE = attrgetter("line"), attrgetter("line", "column")


class KeySpace(NamedTuple):
    name: str
    #: The kind of a key's own symbol.
    kind: str
    #: How a link was made, as answers word it.
    via: str
    #: Whether each definition counts as a write of the key, and so is listed with its uses.
    is_settable: bool = False
    #: Whether a key exists as soon as it is used, as an environment variable does.
    is_open: bool = False


class Span(NamedTuple):
    """Byte offsets of a key as it is written, for text that has no syntax node."""

    start: int
    end: int


@dataclass(frozen=True, kw_only=True, eq=False)
class KeyReader:
    """Any such value in a module under `frameworks` is run on the files that it describes."""

    read: Callable[["Keys"], None]
    #: Names of packs or of their families. Without any, it reads every language of code.
    languages: tuple[str, ...] = ()
    #: Plain pieces of text. A file with none is not read, and `Keys.syntax` holds only the
    #: statements that have one. Without hints the whole tree is read, which is slow.
    hints: tuple[str, ...] = ()
    #: A pattern for the path. Only a reader with one may rely on `Keys.path`.
    paths: str = ""
    #: A further piece of text, without which a file is not read.
    needs: str = ""
    #: It asks for no `Keys.syntax`, and so has none read on its behalf.
    scans: bool = False


class Parsed(NamedTuple):
    """What `Keys` may ask of the tree."""

    syntax: Callable[[], Syntax]
    #: Whether an offset lies within a comment or a string.
    is_text: Callable[[int], bool]


class Keys:
    """One file's facts, open to additions until `finish`."""

    def __init__(self, facts: Facts, source: bytes, path: str, parsed: Parsed) -> None:
        self.source = source
        self.path = path
        self.symbols = facts.head.symbols
        self.body = facts.body
        self.locals = facts.locals
        self.reads = facts.reads
        self._parsed = parsed
        self._own = len(self.symbols)
        self._sites: list[Site] = []
        self._defined: set[tuple[str, str, int]] = set()
        self._wanted: dict[tuple[KeySpace, str], Node | Span] = {}

    @cached_property
    def syntax(self) -> Syntax:
        """The statements that hold a reader's hint, within the definitions around them."""
        return self._parsed.syntax()

    @cached_property
    def line_starts(self) -> Sequence[int]:
        return line_starts(self.source)

    def scan(self, pattern: re.Pattern[bytes], respelled: bytes = b"") -> Iterator[re.Match[bytes]]:
        """The matches that begin in code. This is much cheaper than `syntax`.

        `respelled` is searched in place of the source, and must have the same offsets.
        """
        matches = pattern.finditer(respelled or self.source)
        return (match for match in matches if not self._parsed.is_text(match.start()))

    def calls(self, *names: str) -> Iterator[Node]:
        """The calls and decorators in `syntax` whose last name is one of these."""
        return (node for node, name in self._calls if name in names)

    def define(
        self, space: KeySpace, key: str, at: Node | Span, *, end: int = 0, is_repeated: bool = False
    ) -> None:
        """The key is a symbol of its own, set or declared here. It spans the text up to `end`.

        Only a file's first definition of a key counts, unless `is_repeated`.
        """
        if is_repeated:
            self._defined.discard((space.name, key, UNKNOWN))
        self._symbol(space, key, at, 0, 0, end)
        if space.is_settable:
            self._key_site(REFERS, space, key, at, WRITE)

    def alias(
        self, space: KeySpace, key: str, at: Node | Span, symbol: int, value: Expr = UNKNOWN
    ) -> None:
        """The key names what `value` denotes, or else the symbol at this index of `symbols`."""
        self._symbol(space, key, at, symbol, HIDDEN, 0, value or self.term(op.Symbol(symbol)))
        if space.is_settable:
            self._key_site(REFERS, space, key, at, WRITE)

    def member(
        self, space: KeySpace, owner: str, name: Node | Span, parent: int, value: Expr
    ) -> None:
        """A string defines a member of the type called `owner`, which is defined elsewhere."""
        # A term of its own tells it from another owner's member of the same name.
        value = value or self.term(op.Nothing())
        count, (start, end) = len(self.symbols), self._span(name)
        self._symbol(
            space, self.source[start:end].decode(errors="ignore"), name, parent, 0, 0, value
        )
        for symbol in self.symbols[count:]:
            symbol.qualified = f"{owner}.{symbol.name}"

    def use(
        self,
        space: KeySpace,
        key: str,
        at: Node | Span,
        *,
        is_write: bool = False,
        is_required: bool | None = None,
    ) -> None:
        """Links to the key's one symbol: its foremost definition, or what that names.

        A required use breaks when the last definition goes. In an open space, none is by default.
        """
        access = (WRITE if is_write else READ) if space.is_settable else 0
        is_required = not space.is_open if is_required is None else is_required
        self._key_site(REFERS, space, key, at, access, is_required)
        if space.is_open:
            self._wanted.setdefault((space, key), at)

    def call(
        self,
        space: KeySpace,
        key: str,
        at: Node | Span,
        *,
        is_required: bool = False,
        of: Expr = UNKNOWN,
    ) -> None:
        """Calls everything that the key is an alias of, as an event calls its listeners."""
        self._key_site(CALLS, space, key, at, 0, is_required, of)

    def imply(
        self, kind: int, value: Expr, via: str, at: Node | Span, language: str = "", role: str = ""
    ) -> None:
        """A framework calls the function, or refers to the definition, that `value` denotes."""
        if value:
            self.site(kind, op.Implied(value, via, language, role), at)

    def touch(
        self, field: Expr, access: int, via: str, at: Node | Span, language: str = ""
    ) -> None:
        """A framework reads or writes the field that an expression denotes."""
        self.site(REFERS, op.Implied(field, via, language), at)
        self._sites[-1].access = access

    def assume(self, call: Node, value: Expr) -> None:
        """A call gives this value, whatever its function declares."""
        site = self._site_of(call)
        if site and value and type(term := self.body.terms[site.expr]) is op.Call:
            self.body.terms[site.expr] = op.Guess(value)
            moved, result = self.term(term), site.expr
            for same in self.body.sites:
                same.expr = moved if same.expr == result and same.kind == CALLS else same.expr

    def site(self, kind: int, term: op.Key | op.Implied, at: Node | Span) -> None:
        start, end = self._span(at)
        name = self.source[start:end].decode(errors="ignore")[:_LONGEST_KEY]
        self._sites.append(
            Site(kind, self.term(term), name, *self._position(start), self.owner(at))
        )

    def word(self, call: Site, at: Span, slot: str, before: str = "") -> None:
        """A name within a longer string that a call is given. A convention says what it means."""
        name, place = self.source[at.start : at.end].decode(), self._position(at.start)
        self._sites.append(
            Site(LITERAL, UNKNOWN, name, *place, call.owner, 0, call.expr, slot, before)
        )

    def term(self, term: Term) -> Expr:
        self.body.terms.append(term)
        return len(self.body.terms) - 1

    def expr(self, node: Node) -> Expr:
        """What a name, a chain of names or a call means, if the pack recorded a site for it."""
        site = self._site_of(node)
        return site.expr if site else UNKNOWN

    def text(self, node: Node) -> str:
        """A string without holes, or the one that a constant of this file holds. Else ""."""
        if node.kind == Kind.STRING:
            return "" if node.children else node.text
        return self._constants.get(node.text, "") if node.kind == Kind.NAME else ""

    def span_of(self, named: Symbol | Site) -> Span:
        start = self.line_starts[named.line - 1] + named.column
        return Span(start, start + len(named.name.encode()))

    def owner(self, at: Node | Span) -> int:
        """The index of the innermost symbol around some text."""
        line = self._position(at.start)[0]
        return self._owners[line]

    def symbol_after(self, decorator: Node) -> int:
        """The index of the symbol that a decorator or an annotation stands before, or 0."""
        places = self._symbol_places
        at = bisect_left(places, self._position(decorator.end))
        return self._symbols_at[places[at]] if at < len(places) else 0

    def symbol_of(self, definition: Node) -> int:
        """The index of the symbol that a function, class or assignment defines, or 0."""
        name = definition.name_node
        return self._symbols_at.get(self._position(name.start), 0) if name else 0

    def finish(self) -> list[int]:
        """Put the additions into the facts, and give the positions of the new sites."""
        defined = {(space, key) for space, key, _ in self._defined}
        for (space, key), at in self._wanted.items():
            if (space.name, key) not in defined:
                self._symbol(space, key, at, 0, HIDDEN, 0)
        if len(self.symbols) > self._own:
            seal(self.symbols, self.body.details, self.body.terms, self._own)
        # What a key's value reads, that key reads: in `url: ${HOST}`, `url` reads `HOST`.
        holders = {
            line: index
            for index, s in enumerate(self.symbols[self._own :], self._own)
            if not s.flags & HIDDEN
            for line in range(s.start_line, s.end_line + 1)
        }
        for site in self._sites if holders else ():
            term, holder = self.body.terms[site.expr], holders.get(site.line, 0)
            if type(term) is op.Key and term.access == READ and not site.owner:
                site.owner = holder if self.symbols[holder].name != term.name else 0
        return self._merge_sites() if self._sites else []

    def _merge_sites(self) -> list[int]:
        """Sites are in the order of evaluation, so each goes after those of its line."""
        sites, positions, taken = self.body.sites, [], 0
        reached = [*accumulate(map(_LINE, sites), max)]
        merged: list[Site] = []
        for site in sorted(self._sites, key=_PLACE, reverse=True)[::-1]:
            stop = bisect_right(reached, site.line)
            merged += sites[taken:stop]
            taken = stop
            positions.append(len(merged))
            merged.append(site)
        self.body.sites = merged + sites[taken:]
        return positions

    def _symbol(
        self,
        space: KeySpace,
        key: str,
        at: Node | Span,
        parent: int,
        flags: int,
        end: int,
        value: Expr = UNKNOWN,
    ) -> None:
        identity = (space.name, key, value)
        if not 0 < len(key) <= _LONGEST_KEY or identity in self._defined:
            return
        self._defined.add(identity)
        line, column = self._position(self._span(at).start)
        last = self._position(max(end - 1, at.start))[0]
        symbol = Symbol(key, space.kind, key, line, column, line, last, parent, flags | KEYED)
        symbol.space = key_space(space.name)
        if not flags & HIDDEN:
            text = self.source[self.line_starts[line - 1] : self.line_starts[last] - 1]
            shown = text.partition(b"\n")[0].strip()[:_LONGEST_SIGNATURE]
            symbol.signature = shown.decode(errors="ignore")
            symbol.content = crc32(b"".join(text[column:].split()))
        self.symbols.append(symbol)
        self.body.details.append(Detail(type=value))

    def _key_site(
        self,
        kind: int,
        space: KeySpace,
        key: str,
        at: Node | Span,
        access: int,
        is_required: bool = False,
        of: Expr = UNKNOWN,
    ) -> None:
        if key:
            self.site(
                kind, op.Key(key_space(space.name), key, space.via, access, is_required, of), at
            )

    def _site_of(self, node: Node) -> Site | None:
        name = node.name_node
        return self._sites_at.get(self._position(name.start)) if name else None

    def _span(self, at: Node | Span) -> Span:
        """Of a node's last name, without quotes."""
        if isinstance(at, Span):
            return at
        node = at.name_node or at
        opening = _OPENING.match(self.source, node.start) if node.kind == Kind.STRING else None
        start = opening.end() if opening else node.start
        return Span(start, start + len(node.text.encode()) if opening else node.end)

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1]

    @cached_property
    def _calls(self) -> list[tuple[Node, str]]:
        return [(node, node.name) for node in self.syntax.of_kind(Kind.CALL, Kind.DECORATOR)]

    @cached_property
    def _sites_at(self) -> dict[tuple[int, int], Site]:
        return {
            (site.line, site.column): site for site in self.body.sites if site.kind not in WORDS
        }

    @cached_property
    def _symbols_at(self) -> dict[tuple[int, int], int]:
        own = reversed(list(enumerate(self.symbols[: self._own])))
        return {(s.line, s.column): at for at, s in own if not s.flags & HIDDEN}

    @cached_property
    def _symbol_places(self) -> list[tuple[int, int]]:
        return sorted(self._symbols_at)

    @cached_property
    def _constants(self) -> dict[str, str]:
        return {
            symbol.name: term.text
            for symbol, detail in zip(self.symbols, self.body.details, strict=True)
            if symbol.kind == "constant" or (symbol.kind in VALUE_KINDS and symbol.name.isupper())
            if type(term := self.body.terms[detail.value]) is op.String
        }

    @cached_property
    def _owners(self) -> list[int]:
        """By line, the index of the narrowest symbol that the pack found around it."""
        owners = [0] * (len(self.line_starts) + 1)
        own = enumerate(self.symbols[: self._own])
        for index, s in sorted(own, key=lambda pair: pair[1].start_line - pair[1].end_line):
            if not s.flags & HIDDEN and not (s.flags & LOCAL and s.kind in VALUE_KINDS):
                owners[s.start_line : s.end_line + 1] = [index] * (s.end_line + 1 - s.start_line)
        return owners
