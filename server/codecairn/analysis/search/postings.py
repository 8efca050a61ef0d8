"""For each word, the definitions that have it, and how much of a say it has in each."""

import re
import zlib
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final

from codecairn.analysis.derived import Derived
from codecairn.analysis.roles import markup_languages
from codecairn.analysis.search.english import stem, terms_of, whole_term
from codecairn.base.cancellation import checkpoint
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, LOCAL, VALUE_KINDS, Symbol, is_type
from codecairn.index.graph import Graph

#: A posting is an entry's number, then how often the entry has the word, then the word's strength,
#: which is greatest in a name. Both are fractions of their full value.
ENTRY_SHIFT: Final = 10
FREQUENCY_SHIFT: Final = 6
FULL_FREQUENCY: Final = 15
FULL_STRENGTH: Final = 63

# What a word weighs in each place. Its weights add up, with diminishing returns.
_NAME = 4.0
_SUMMARY = 1.3
_OWNER = 1.2
_FILE_NAME = 0.8
_DOC = 0.8
_SIGNATURE = 0.5
_FOLDER = 0.4
_BODY = 0.45
_HALF_STRENGTH = 1.6
#: A field with more distinct words than this counts each for less.
_SHORT_NAME, _SHORT_DOC, _SHORT_BODY = 3, 10, 100
#: The terms in a definition and in a file of usual length, against which BM25 weighs a frequency.
_USUAL_DEFINITION, _USUAL_FILE = 120, 1500

#: Bodies are read in this much text, the most used files first, so that a first question ends.
_BODY_CHARACTERS = 12_000_000
_SPACED = bytes(b if b > 127 or chr(b).isalnum() or chr(b) == "_" else 32 for b in range(256))
_COMMENT = re.compile(r"\s*(?:#(?!\s*(?:if|end|else|incl|def))|//|/\*|\*|--|;)")


class Postings(Derived):
    """An entry is one version of one definition. Entries are added at the end, and never move."""

    of_tests = False

    def __init__(self, graph: Graph) -> None:
        self.lists: dict[str, array[int]] = {}
        #: By entry, its symbol's id, or 0 once it is out of date.
        self.ids = array("q")
        #: By entry, a first guess at its worth whatever the words: more for a long function.
        self.bulks = array("f")
        self.count = 0
        #: The same for whole files. By a file's entry, its path, or "" once it is out of date.
        self.file_lists: dict[str, array[int]] = {}
        self.paths: list[str] = []
        self.file_entries: dict[str, int] = {}
        #: By term, how many definitions have had it in their names.
        self.name_terms: Counter[str] = Counter()
        self._stamps = array("I")
        self._compounds: dict[str, list[str]] = {}
        self._unsplit: set[str] = set()
        self._sorted_terms: list[str] = []
        self._files: dict[str, tuple[bytes, array[int]]] = {}
        self._terms = _Terms()
        self._room = _BODY_CHARACTERS * (not self.of_tests)
        #: Whether the project is too large for the words in every file's bodies to be listed.
        self.lacks_bodies = False
        self._read_whole: set[str] = set()
        for file in sorted(
            filter(self._takes, graph.files.values()), key=lambda f: _order(graph, f)
        ):
            checkpoint()
            self._add(file)
        self._finish()

    def update(self, graph: Graph, paths: set[str]) -> bool:
        for path in sorted(paths):
            file = graph.files.get(path)
            if file is None or not self._takes(file):
                self._drop(self._files.pop(path, (b"", ()))[1])
                self._drop_file(path)
            elif path not in self._files or self._files[path][0] != file.digest:
                self._add(file)
        self._finish()
        is_compact = len(self.paths) < 2 * len(self.file_entries) + 200
        return is_compact and len(self.ids) < 2 * self.count + 1000

    def entries_in(self, path: str) -> Iterable[int]:
        return self._files.get(path, (b"", ()))[1]

    def run_together(self, term: str) -> list[str]:
        """The terms of names that are this one joined to another: `getenv` for `env`."""
        return self._compounds.get(term, [])

    def extending(self, start: str) -> list[str]:
        """The terms of names that start like this."""
        terms = self._sorted_terms
        return terms[bisect_left(terms, start) : bisect_left(terms, start + "{")]

    def _finish(self) -> None:
        self._terms.clear()
        if self._unsplit:
            self._sorted_terms = sorted([*self._sorted_terms, *self._unsplit])
        for term in sorted(self._unsplit):
            for part in self._halves(term):
                self._compounds.setdefault(part, []).append(term)
        self._unsplit.clear()

    def _halves(self, term: str) -> tuple[str, ...]:
        """Two words that are each commoner than their compound, which `notify` is not."""
        best: tuple[str, ...] = ()
        most = self._commonness(term)
        for at in range(3, len(term) - 2):
            # The stem of `tagname` has lost the last letter of `name`.
            halves = stem(term[:at]), max(term[at:], term[at:] + "e", key=self._commonness)
            if (count := min(map(self._commonness, halves))) > most:
                best, most = halves, count
        return best

    def _commonness(self, term: str) -> int:
        return len(self.lists.get(term, ()))

    def _takes(self, file: File) -> bool:
        return (file.is_test or file.language in markup_languages()) is self.of_tests

    def _add(self, file: File) -> None:
        text = file.text
        if self._room > 0 and file.path not in self._read_whole:
            self._read_whole.add(file.path)
            self._room -= len(text)
        with_bodies = file.path in self._read_whole
        self.lacks_bodies |= not (with_bodies or self.of_tests)
        bodies = _bodies(file, text, with_bodies) if with_bodies or not text.isascii() else {}
        _, before = self._files.get(file.path, (b"", ()))
        unchanged = {(self.ids[entry], self._stamps[entry]): entry for entry in before}
        folders, _, name = file.path.rpartition(".")[0].rpartition("/")
        place = dict.fromkeys(self._terms.of(folders), _FOLDER)
        place |= dict.fromkeys(self._terms.of(name), _FILE_NAME)
        entries = array("I")
        for symbol in file.symbols:
            body = bodies.get(symbol.index, "")
            if self._is_listed(symbol, body):
                stamp = zlib.crc32(f"{symbol.signature}{symbol.doc}{body}".encode())
                entry = unchanged.pop((symbol.id, stamp), None)
                entries.append(self._enter(symbol, stamp, body, place) if entry is None else entry)
        self._drop(unchanged.values())
        self._files[file.path] = file.digest, entries
        names = (symbol.name for symbol in file.symbols if not symbol.flags & HIDDEN)
        self._enter_file(file.path, text if with_bodies else " ".join(names))

    def _enter_file(self, path: str, text: str) -> None:
        self._drop_file(path)
        counts = self._terms.counted(text)
        half = _half_frequency(counts, _USUAL_FILE)
        place = self._terms.of(path.rpartition(".")[0])
        counts.update(dict.fromkeys(place, 0))
        entry = self.file_entries[path] = len(self.paths)
        self.paths.append(path)
        for term, count in counts.items():
            if term not in self.file_lists:
                self.file_lists[term] = array("I")
            frequency = round(FULL_FREQUENCY * count / (count + half))
            self.file_lists[term].append(
                entry << ENTRY_SHIFT
                | frequency << FREQUENCY_SHIFT
                | FULL_STRENGTH * (term in place)
            )

    def _drop_file(self, path: str) -> None:
        if path in self.file_entries:
            self.paths[self.file_entries.pop(path)] = ""

    def _is_listed(self, symbol: Symbol, body: str) -> bool:
        if not symbol.index:
            return bool(symbol.doc or body.strip())
        if symbol.flags & HIDDEN:
            return False
        return not self.of_tests or symbol.kind not in VALUE_KINDS

    def _enter(self, symbol: Symbol, stamp: int, body: str, place: dict[str, float]) -> int:
        terms = self._terms.of
        summary, _, rest = symbol.doc.replace(". ", "\n", 1).partition("\n")
        name = terms(symbol.name) if symbol.index else set()
        for term in name - {whole_term(symbol.name)} if len(name) > 1 else name:
            if term not in self.name_terms:
                self._unsplit.add(term)
            self.name_terms[term] += 1
        counts = self._terms.counted(f"{symbol.qualified} {body}")
        half = _half_frequency(counts, _USUAL_DEFINITION)
        weights = place.copy()
        for words, weight, short in (
            (name, _NAME, _SHORT_NAME),
            (terms(symbol.qualified[: -len(symbol.name)]), _OWNER, 3),
            (terms(summary), _SUMMARY, _SHORT_DOC),
            (terms(rest), _DOC, 2 * _SHORT_DOC),
            (terms(symbol.signature) - name, _SIGNATURE, _SHORT_DOC),
            (counts.keys() - name, _BODY, _SHORT_BODY),
        ):
            if len(words) > short:
                weight *= (short / len(words)) ** 0.5
            for word in words:
                weights[word] = weights.get(word, 0) + weight
        entry = len(self.ids)
        shifted, lists = entry << ENTRY_SHIFT, self.lists
        for word, weight in weights.items():
            if word not in lists:
                lists[word] = array("I")
            count = counts.get(word, 0)
            frequency = round(FULL_FREQUENCY * count / (count + half))
            strength = int(FULL_STRENGTH * weight / (weight + _HALF_STRENGTH))
            lists[word].append(shifted | frequency << FREQUENCY_SHIFT | strength)
        self.ids.append(symbol.id)
        lines = min(symbol.end_line - symbol.line + 1, 100)
        self.bulks.append(0.75 if symbol.kind in VALUE_KINDS and lines < 3 else lines**0.05)
        self._stamps.append(stamp)
        self.count += 1
        return entry

    def _drop(self, entries: Iterable[int]) -> None:
        for entry in entries:
            self.ids[entry] = 0
            self.count -= 1


class PostingsOfTests(Postings):
    """Tests and markup, apart and without bodies: often most of a project, seldom the answer."""

    of_tests = True


class _Terms(dict[bytes, list[str]]):
    """Remembers each token's terms while files are read, as the same few recur."""

    def __missing__(self, token: bytes) -> list[str]:
        text = token.decode() if len(token) < 80 or token[-1] > 127 else ""
        terms = self[token] = [*terms_of(text), *filter(None, [whole_term(text)])]
        return terms

    def of(self, text: str) -> set[str]:
        return set(chain.from_iterable(map(self.__getitem__, tokens_of(text)))) if text else set()

    def counted(self, text: str) -> Counter[str]:
        return Counter(chain.from_iterable(map(self.__getitem__, tokens_of(text))))


def tokens_of(text: str) -> list[bytes]:
    """Its words and whole identifiers, as written."""
    return text.encode(errors="replace").translate(_SPACED).split()


def _half_frequency(counts: Counter[str], usual: int) -> float:
    """How many times a text of this length must have a term for it to count half, as in BM25."""
    return 1.5 * (0.25 + 0.75 * counts.total() / usual)


def _order(graph: Graph, file: File) -> tuple[int, str]:
    return -sum(graph.count_incoming(symbol) for symbol in file.symbols), file.path


def _bodies(file: File, text: str, whole: bool) -> dict[int, str]:
    """By symbol, the lines that are its and no inner definition's, with the comments above it.
    A type also has the names of its methods.

    Unless `whole`, only the lines that are not ASCII: Chinese is in comments and never in names.
    """
    lines = text.split("\n")
    owners = [0] * len(lines)
    for symbol in _spanning(file):
        start, end = min(symbol.start_line, len(lines)) - 1, min(symbol.end_line, len(lines))
        while start and _COMMENT.match(lines[start - 1]):
            start -= 1
        owners[start:end] = [symbol.index] * max(0, end - start)
    bodies: dict[int, list[str]] = {}
    for owner, line in zip(owners, lines, strict=True):
        # A file's top level is mostly imports, which say nothing of what it does.
        if not line.isascii() or (whole and (owner or _COMMENT.match(line))):
            bodies.setdefault(owner, []).append(line)
    for symbol in file.symbols[1:] if whole else ():
        if symbol.kind in CALLABLE_KINDS and is_type(file.symbols[symbol.parent]):
            bodies.setdefault(symbol.parent, []).append(symbol.name)
    return {index: "\n".join(own) for index, own in bodies.items()}


def _spanning(file: File) -> Iterator[Symbol]:
    """Outer ones first. A field that a method assigns leaves that line to the method."""
    function_end = 0
    for symbol in sorted(file.symbols, key=lambda s: (s.start_line, -s.end_line)):
        if symbol.flags & HIDDEN:
            continue
        if symbol.start_line > function_end or (is_type(symbol) and not symbol.flags & LOCAL):
            yield symbol
        if symbol.kind in CALLABLE_KINDS:
            function_end = max(function_end, symbol.end_line)
