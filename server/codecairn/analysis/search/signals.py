"""The evidence that a definition is what a request is about. `words.py` weighs it."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice, pairwise
from typing import TypeVar

from codecairn.analysis.frames import files_ending_like, symbols_at
from codecairn.analysis.roles import in_test_module, in_tests, role_of_file
from codecairn.analysis.search.english import STOP_WORDS, stem, terms_of
from codecairn.analysis.search.matching import Match, file_matches, matches, rarity, understood
from codecairn.analysis.search.names import Wanted
from codecairn.analysis.search.postings import Postings, tokens_of
from codecairn.analysis.search.request import Phrase, Request, runs_of
from codecairn.base.paths import stem_of
from codecairn.facts.symbols import (
    ASSIGNED,
    CALLABLE_KINDS,
    CALLS,
    LOCAL,
    VALUE_KINDS,
    Symbol,
    is_type,
)
from codecairn.index.graph import Graph

K = TypeVar("K")

_MOST_NAMESAKES = 6
_MOST_NAMED = 60
_MOST_CALLERS = 100
_MOST_LINES = 250
#: Signs of sentences in a body, which share words with any text. Keywords of code are no sign.
_ENGLISH = frozenset(map(str.encode, STOP_WORDS)) - set(
    b"and as do for from i if in is or s t this while with".split()
)


class Evidence:
    """The candidates for one request among source, or among tests."""

    def __init__(
        self, graph: Graph, postings: Postings, request: Request, wanted: Wanted, most: int
    ) -> None:
        self._graph, self._postings, self.request = graph, postings, request
        self.words = understood(postings, request)
        self.title_worth = sum(max(w.worths.values()) for w in self.words if w.in_title)
        self._title_terms = {t for word in self.words if word.in_title for t in word.worths}
        self._title_terms |= set(map(stem, request.title_words))
        self._terms = {term for word in self.words for term in word.worths}
        self._members = {pair for parts in request.dotted for pair in pairwise(parts)}
        #: The definitions on the stack, with 0 for the innermost.
        self.frames: dict[Symbol, int] = {}
        self.frame_lines: dict[Symbol, list[int]] = {}
        for frame in request.frames:
            for symbol in symbols_at(graph, frame)[:3]:
                self.frame_lines.setdefault(symbol, []).append(frame.line)
                if symbol.file in postings.file_entries and not in_test_module(symbol):
                    self.frames.setdefault(symbol, len(self.frames))
        #: The tests that the request names or has on its stack. What they call is suspect.
        self.tests = self._named_tests()
        edges = (edge for test in self.tests for edge in graph.outgoing(test) if edge.kind == CALLS)
        called = (graph.symbol(edge.target) for edge in edges)
        self._tested = dict.fromkeys(s for s in called if not in_tests(graph, s))
        self._paths = self._named_files()
        self._frame_files = {symbol.file for symbol in self.frames}
        self._files = file_matches(postings, self.words)
        named = [*self.frames, *islice(self._tested, _MOST_NAMED), *self._named()]
        self.matches = matches(graph, postings, self.words, self._files, named, wanted, most)
        #: By candidate, the runs of four words and of two that it shares with the request.
        self._phrases: dict[Symbol, set[Phrase]] = {}
        self._pairs: dict[Symbol, set[Phrase]] = {}
        self._prose: dict[Symbol, float] = {}
        self._read_bodies()

    def signals(self) -> dict[Symbol, dict[str, float]]:
        """By candidate, each signal's value. Most lie between 0 and 1.

        A word's strength says where a definition has it, and its frequency how often. `wholes` are
        identifiers of several parts. `pairs` and `phrases` are runs of two and four words. `named`
        is for a name written as code, and is less for one that many definitions bear.
        """
        own, files = _shares(self.matches.values()), _shares(self._files.values())
        phrases, pairs = _rare_runs(self._phrases), _rare_runs(self._pairs)
        pairs_in: dict[str, set[Phrase]] = {symbol.file: set() for symbol in self.matches}
        for symbol, shared in self._pairs.items():
            pairs_in[symbol.file] |= shared
        by_file = {
            path: {**self._of_file(path, files), "file_pairs": shared}
            for path, shared in _rare_runs(pairs_in).items()
        }
        tested = (0.4 + self.request.bareness) / math.sqrt(len(self._tested) or 1)
        found = {}
        for symbol, match in self.matches.items():
            found[symbol] = {
                **{name: getattr(match, name) / best for name, best in own.items()},
                "coverage": match.title_worth / (self.title_worth or 1),
                "complete": float(match.title_worth > 0.999 * self.title_worth > 0),
                "phrases": phrases.get(symbol, 0),
                "prose": self._prose.get(symbol, 0),
                "pairs": pairs.get(symbol, 0),
                "frame": float(symbol in self.frames),
                "bare_frame": self.request.bareness
                / (1 + self.frames.get(symbol, math.inf)) ** 0.5,
                "tested": tested * (symbol in self._tested),
                **self._of_name(symbol),
                **self._of_definition(symbol),
                **by_file[symbol.file],
            }
        self._add_neighbours(found)
        return found

    def _named(self) -> list[Symbol]:
        groups = sorted(map(self._graph.named, sorted(self.request.names)), key=len)
        few = chain.from_iterable(group for group in groups if len(group) <= _MOST_NAMESAKES)
        members = (s for group in groups for s in group[:500] if self._is_member(s))
        return [s for s in chain(members, few) if s.file in self._postings.file_entries][
            :_MOST_NAMED
        ]

    def _named_tests(self) -> list[Symbol]:
        names = (name for name in sorted(self.request.names) if "test" in name.lower())
        groups = (group for group in map(self._graph.named, names) if len(group) < 3)
        found = dict.fromkeys(chain(self.frame_lines, *groups))
        return [s for s in found if s.kind in CALLABLE_KINDS and in_tests(self._graph, s)][:10]

    def _is_member(self, symbol: Symbol) -> bool:
        """Whether the request writes it with its owner, as `Order.total` or `orders.total`."""
        owner = symbol.qualified.rpartition(".")[0].rpartition(".")[2]
        owner = owner or stem_of(symbol.file)
        return (owner, symbol.name) in self._members

    def _named_files(self) -> dict[str, float]:
        """By path, how surely the request names the file: as a path, or as a dotted module."""
        found: dict[str, float] = {}
        for path in self.request.paths:
            files = files_ending_like(self._graph, path)
            found |= {file.path: 1 / len(files) for file in files}
        modules = {
            parts[:end] for parts in self.request.dotted for end in range(2, min(len(parts), 8) + 1)
        }
        for path in self._postings.file_entries if modules else ():
            parts = tuple(path.rpartition(".")[0].split("/"))
            if any(parts[start:] in modules for start in range(len(parts) - 1)):
                found[path] = 1
        return found

    def _read_bodies(self) -> None:
        request = self.request
        lines: dict[str, list[str]] = {}
        for symbol in self.matches:
            if symbol.file not in lines:
                lines[symbol.file] = self._graph.files[symbol.file].text.split("\n")
            end = min(symbol.end_line, symbol.start_line + _MOST_LINES)
            if symbol.kind not in CALLABLE_KINDS:
                following = self._graph.files[symbol.file].symbols[symbol.index + 1 :]
                inner = (s.start_line - 1 for s in following if s.kind in CALLABLE_KINDS)
                end = min(end, max(symbol.line, next(inner, end)))
            tokens = tokens_of("\n".join(lines[symbol.file][symbol.start_line - 1 : end]).lower())
            if symbol.kind in CALLABLE_KINDS:
                self._prose[symbol] = math.log1p(sum(map(_ENGLISH.__contains__, tokens))) / 3
            self._pairs[symbol] = request.pairs.intersection(runs_of(tokens, 2))
            self._phrases[symbol] = request.phrases.intersection(runs_of(tokens, 4))

    def _of_name(self, symbol: Symbol) -> dict[str, float]:
        request, name = self.request, symbol.name
        owner = symbol.qualified.rpartition(".")[0].rpartition(".")[2]
        terms = terms_of(name) if symbol.index else []
        rarities = {term: rarity(self._postings, term) for term in terms}
        whole = sum(rarities.values()) or 1

        def sureness(name: str, among: set[str]) -> float:
            is_code = name in request.names or not name.islower()
            return (is_code and name in among) / math.sqrt(len(self._graph.named(name)) or 1)

        return {
            "name_in_title": sum(rarities[t] for t in self._title_terms & rarities.keys()) / whole,
            "name_in_text": sum(rarities[t] for t in self._terms & rarities.keys()) / whole,
            "named": sureness(name, request.names),
            "named_in_prose": sureness(name, request.prose_names),
            "named_in_title": sureness(name, request.title_names),
            "named_as_member": float(self._is_member(symbol)),
            "owner_in_title": sureness(owner, request.title_names),
        }

    def _of_definition(self, symbol: Symbol) -> dict[str, float]:
        lines = symbol.end_line - symbol.line + 1
        acts = symbol.kind in CALLABLE_KINDS or (symbol.kind == "property" and lines > 1)
        return {
            "uses": math.log1p(min(self._graph.count_incoming(symbol), 200)) / 5,
            "length": math.log(min(lines, 150)) / 5 if acts else 0,
            "type": float(is_type(symbol)),
            "value": float(symbol.kind in VALUE_KINDS and not acts) + bool(symbol.flags & ASSIGNED),
            "local": float(bool(symbol.flags & LOCAL) or not symbol.index),
            "aside": float(
                in_test_module(symbol) + bool(role_of_file(self._graph.files[symbol.file]))
            ),
        }

    def _of_file(self, path: str, best: dict[str, float]) -> dict[str, float]:
        match = self._files.get(path) or Match()
        in_name = terms_of(stem_of(path))
        return {
            **{f"file_{name}": getattr(match, name) / most for name, most in best.items()},
            "file_named": self._paths.get(path, 0),
            "file_frame": float(path in self._frame_files),
            "file_name_in_title": _share(in_name, self._title_terms),
            "file_name_in_text": _share(in_name, self._terms),
        }

    def _add_neighbours(self, found: dict[Symbol, dict[str, float]]) -> None:
        """A match among other matches is on the subject, and one alone may only share its words."""
        by_id = {symbol.id: signals for symbol, signals in found.items()}
        fits = {
            symbol: ((each["strength"] + each["frequency"] + each["title_strength"]) / 3) ** 2
            for symbol, each in found.items()
        }
        fit_by_id = {symbol.id: fit for symbol, fit in fits.items()}
        in_file: dict[str, list[Symbol]] = {}
        for symbol in sorted(fits, key=fits.__getitem__, reverse=True):
            in_file.setdefault(symbol.file, []).append(symbol)
            found[symbol] |= {"caller": 0, "callee": 0, "named_caller": 0}
        for symbol, signals in found.items():
            edges = self._graph.incoming(symbol)[:_MOST_CALLERS]
            callers = {edge.source for edge in edges if edge.kind == CALLS} - {symbol.id}
            for caller in callers & by_id.keys():
                other = by_id[caller]
                signals["caller"] = max(signals["caller"], fit_by_id[caller])
                signals["named_caller"] = max(
                    signals["named_caller"], other["named_in_prose"] / math.sqrt(len(callers))
                )
                other["callee"] = max(other["callee"], fits[symbol] / math.sqrt(len(callers)))
            beside = [other for other in in_file[symbol.file][:3] if other is not symbol]
            signals["beside"] = sum(map(fits.__getitem__, beside[:2])) / 2
            signals["file_defines"] = max(found[s]["named_in_prose"] for s in in_file[symbol.file])


def _share(terms: list[str], among: set[str]) -> float:
    return sum(map(among.__contains__, terms)) / (len(terms) or 1)


def _shares(matches: Iterable[Match]) -> dict[str, float]:
    """The highest value of each sum, of which a signal is a share."""
    every = list(matches)
    names = ("strength", "frequency", "title_strength", "title_frequency", "wholes")
    best = {name: max((getattr(m, name) for m in every), default=0) or 1 for name in names}
    # Identifiers that are a small part of what the request says must not decide the order.
    best["wholes"] += 0.2 * best["frequency"]
    return best


def _rare_runs(shared: dict[K, set[Phrase]]) -> dict[K, float]:
    """A run of words that several candidates have is divided between them."""
    counts = Counter(chain.from_iterable(shared.values()))
    return {key: math.log1p(sum(1 / counts[run] for run in runs)) for key, runs in shared.items()}
