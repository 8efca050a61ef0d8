"""How much a reader needs each step, which decides what is shown and what is folded away."""

import re
from math import log2, sqrt

from codecairn.analysis.flow.effects import effects_in
from codecairn.analysis.flow.links import Link, Links
from codecairn.base.words import split_words
from codecairn.facts.edges import OVERRIDE
from codecairn.facts.symbols import CALLS, Symbol, is_type
from codecairn.resolve.spaces import rules_of

_LOGGING = re.compile(
    r"(?:^|\.)_*(?i:log|logf|logln|logg(?:er|ing)|debug|debugf|dprint|warn|warnf|warning)(?:$|[._A-Z])"
    r"|Logger\b"
)
_LOGGING_FILE = re.compile(r"(?:^|/)(?:logs?|logger|logging|debug)(?:/|\.\w+$)", re.IGNORECASE)
_FAILURE = re.compile(r"exception|error|panic|fail|abort|deprecat|invalid|uncaught", re.IGNORECASE)
#: The asynchronous copy of a function tells the same story as the plain one.
_TWIN = re.compile(r"_async$")
_ACCESSOR = re.compile(r"(?:[gGsS]et|[iI]s|[hH]as)[A-Z_]")
_PROTOCOL = ("__enter__", "__exit__", "__aenter__", "__aexit__")
_TRIVIAL_LINES = 4
_COMMON_WORDS = frozenset({"init", "new", "get", "is", "to"})
_KIN = 0.6
_HORIZON = 4
_LONGEST = 60
_SHARED_FREELY = 3


class Weights:
    def __init__(self, links: Links, start: Symbol) -> None:
        self._links = links
        self._graph = links.graph
        self._folds_logging = not _is_logging(start)
        self._masses: dict[tuple[Symbol, int], float] = {}
        self._shares: dict[Symbol, float] = {}

    def is_logging(self, symbol: Symbol) -> bool:
        return self._folds_logging and _is_logging(symbol)

    def is_trivial(self, symbol: Symbol) -> bool:
        """The making of an error, or a few lines that lead nowhere and touch nothing."""
        if self._constructs(symbol) and _FAILURE.search(symbol.qualified):
            return True
        if self._own(symbol) > _TRIVIAL_LINES or self._links.edges(symbol):
            return False
        return not self._links.is_heard(symbol) and not effects_in(self._links, symbol)

    def is_helper(self, symbol: Symbol) -> bool:
        return (
            bool(self._constructs(symbol) or _ACCESSOR.match(symbol.name))
            or self._share(symbol) < 1
        )

    def onward(self, link: Link) -> float:
        """Grows with the code that lies behind a callee, and falls if many others share it."""
        symbol = link.symbol
        weight = log2(2 + self._mass(symbol, _HORIZON)) * sqrt(self._share(symbol))
        if _FAILURE.search(symbol.name):
            weight *= 0.55
        if symbol.kind == "property" or self._constructs(symbol):
            weight *= 0.65
        if symbol.name in _PROTOCOL or _TWIN.search(symbol.name):
            weight *= 0.75
        return weight * (0.8 if link.via == OVERRIDE else 1)

    def kinship(self, caller: Symbol, callee: Symbol) -> float:
        """Work that is handed on keeps its name: `full_dispatch_request`, `dispatch_request`."""
        own = words_of(callee.name)
        return 1 + _KIN * len(own & words_of(caller.name)) / max(len(own), 1)

    def _constructs(self, symbol: Symbol) -> bool:
        return is_type(symbol) or rules_of(self._links.graph.files[symbol.file]).is_constructor(
            symbol
        )

    def _mass(self, symbol: Symbol, horizon: int) -> float:
        if (mass := self._masses.get((symbol, horizon))) is None:
            mass = float(self._own(symbol))
            targets = {edge.target for edge in self._links.edges(symbol)} if horizon else set()
            if horizon and self._links.is_heard(symbol):
                targets |= {link.symbol.id for link in self._links.onward(symbol)}
            for target in targets:
                callee = self._graph.symbol(target)
                if callee is not symbol and not _FAILURE.search(callee.name):
                    mass += self._mass(callee, horizon - 1) * self._share(callee)
            self._masses[symbol, horizon] = mass
        return mass

    def _share(self, symbol: Symbol) -> float:
        """A helper with many callers belongs to none of them."""
        if (share := self._shares.get(symbol)) is None:
            sources = {e.source for e in self._graph.incoming(symbol)[:400] if e.kind == CALLS}
            files = self._graph.files
            count = sum(not files[self._graph.symbol(source).file].is_test for source in sources)
            share = self._shares[symbol] = sqrt(min(1, _SHARED_FREELY / max(count, 1)))
        return share

    @staticmethod
    def _own(symbol: Symbol) -> int:
        return 1 if is_type(symbol) else min(symbol.end_line - symbol.line + 1, _LONGEST)


def words_of(text: str) -> set[str]:
    return set(split_words(text)) - _COMMON_WORDS


def _is_logging(symbol: Symbol) -> bool:
    if _LOGGING.search(symbol.qualified):
        return not re.search("log_?(?:in|out|on|off)$", symbol.name, re.IGNORECASE)
    return bool(_LOGGING_FILE.search(symbol.file))
