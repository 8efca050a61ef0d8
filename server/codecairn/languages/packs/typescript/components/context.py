"""The state that is shared while one component is read."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node, Tree

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import REFERS, Site
from codecairn.facts.syntax import line_starts
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.parsing import parse
from codecairn.languages.walk.scopes import Scopes
from codecairn.languages.walk.walker import Setup

#: The members of a component that hold its props and its events.
PROPS_MEMBER, EVENTS_MEMBER = "$props", "$events"

_STORE = re.compile(r"\$(?!(?:state|derived|props|effect|bindable|inspect|host)$)[A-Za-z_]\w*")


class Word(NamedTuple):
    """A name, where it is written."""

    text: str
    line: int
    column: int


class Emission(NamedTuple):
    """A call whose first argument is a string, which is an event's name if the callee emits."""

    callee: str
    event: Word
    owner: int


class MarkupScopes(Scopes):
    #: Gives the meaning of a name that no local variable has, while markup is read.
    free: Callable[[str], Expr] | None = None

    def lookup(self, name: str) -> Expr:
        return self.free(name) if self.free and not self.holder(name) else super().lookup(name)


class ComponentWalker(ScriptWalker):
    scopes: MarkupScopes

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.scopes = MarkupScopes(self.make, hoists=False, late_binding=False)
        self.written = setup.written
        #: An object with the component's props, and one with all that its `this` has.
        self.props, self.instance = self.make.placeholder(), self.make.placeholder()
        #: The calls of the functions that declare props and events, by those functions' names.
        self.declaring: dict[str, list[Node]] = {}
        self.emissions: list[Emission] = []
        #: The strings that top-level names hold, which may be events' names.
        self.constants: dict[str, Word] = {}
        #: Vue's options object, with the type that is wanted of it.
        self.options: Node | None = None
        self.options_type = UNKNOWN
        #: Whether `$name` reads the store `name`.
        self.has_stores = False
        #: By position, what reads each element that stands as a value in the markup's code.
        self.elements: dict[tuple[int, int], Callable[[], None]] = {}
        self._starts = line_starts(self.written)
        # Notes about nodes are kept by their addresses, so no tree may be freed.
        self._trees: list[Tree] = []

    def expected(self, node: Node) -> Expr:
        return self.options_type if node == self.options else super().expected(node)

    def variable(self, node: Node) -> Expr:
        name = self.text(node)
        if self.has_stores and _STORE.fullmatch(name):
            row, column = node.start_point
            store = self.refer(self.scopes.lookup(name[1:]), Word(name[1:], row + 1, column + 1))
            return self.make.unwrap(store, "svelte$Store")
        if self.scopes.free is None or self.scopes.holder(name):
            return super().variable(node)
        return self.make.unwrap(self.site(REFERS, self.scopes.lookup(name), node), "vue$Ref")

    def word_at(self, offset: int, text: str) -> Word:
        line = bisect_right(self._starts, offset)
        return Word(text, line, offset - self._starts[line - 1])

    def word_of(self, node: Node) -> Word:
        """A name or a string, without its quotes."""
        row, column = node.start_point
        if node.type in ("string", "template_string"):
            return Word(self.text(node)[1:-1], row + 1, column + 1)
        return Word(self.text(node), row + 1, column)

    def refer(self, expr: Expr, at: Word) -> Expr:
        self.sites.append(Site(REFERS, expr, *at, self.owner.index))
        return expr

    def imply(self, holder: Expr, name: str, via: str, at: Word) -> None:
        """An attribute or a string names a member of `holder`."""
        self.refer(self.make.term(op.Implied(self.make.attr(holder, camel_case(name)), via)), at)

    @contextmanager
    def piece(self, start: int, text: bytes, around: bytes = b"") -> Iterator[Node | None]:
        """Parse code of the markup so that it keeps its lines and columns. None if it has errors.

        The first byte of `around` goes before it, and the rest after it.
        """
        _, line, column = self.word_at(start, "")
        opening = around[:1] + b"\n" * (line - 1)
        padding = b" " * (column - len(opening) if line == 1 else column)
        outer, self.source = self.source, opening + padding + text + b"\n" + around[1:]
        self._trees.append(parse(self.grammar, self.source))
        root = self._trees[-1].root_node
        yield None if root.has_error else root
        self.source = outer

    def top_level_names(self) -> set[str]:
        return {symbol.name for symbol in self.symbols if symbol.parent == 0}


def camel_case(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)


def pascal_case(name: str) -> str:
    return name[:1].upper() + camel_case(name)[1:]
