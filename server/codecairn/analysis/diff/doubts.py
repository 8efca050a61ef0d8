"""Reasons to doubt that a name which is still written means a definition that is gone."""

import re
from functools import cache, cached_property

from codecairn.analysis.diff.lost_names import lost_symbols
from codecairn.analysis.mentions.finding import Subject
from codecairn.analysis.mentions.kinds import LIVE_KINDS, kind_of
from codecairn.analysis.mentions.meanings import Meanings
from codecairn.analysis.mentions.occurrences import Occurrence, Page
from codecairn.facts.files import File
from codecairn.facts.symbols import ASSIGNED, HIDDEN, VALUE_KINDS, is_type
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of

_SCHEMA = re.compile(r"(?:^|/)(?:\w+_)?(?:schema|structure)\.(?:rb|sql|prisma)$")
_DEFINES = re.compile(rb"\b(?:function|def|class|macro|var|let|const|window\.) *$")
_READS_ENVIRONMENT = re.compile(rb"""(?i)(?:\b|get|_)env\w*(?:\.|(?:[.:]+\w+)?[(\[]["'])$""")
_IN_PATH_BEFORE = re.compile(rb"(?:\S/|\w-)$")
_IN_PATH_AFTER = re.compile(rb"/[^\s>]|-\w|\.(?:html|js|css|json|txt|png|svg)\b")
_SENTENCE_BEFORE = re.compile(rb"[a-z] $")
_SENTENCE_AFTER = re.compile(rb"""\.(?: [A-Z]|["'][,;)]*\s*$)""")


class Doubts:
    """About one name. `pages` are all the texts that hold it."""

    def __init__(self, graph: Graph, subject: Subject, pages: list[Page]) -> None:
        self._graph = graph
        self._subject = subject
        self._pages = pages
        self._places_in = cache(lambda page: page.occurrences(subject.name))
        self._meanings: dict[str, Meanings] = {}

    def apply_to(self, page: Page, place: Occurrence) -> bool:
        subject = self._subject
        if self._is_defined_unseen:
            return True
        if _READS_ENVIRONMENT.search(place.before):
            return True
        if subject.is_named_by(place.receiver):
            return False
        if self._went_with_its_type:
            return True  # the uses of the type's own name tell whether anything is left of it
        if place.receiver is not None:
            return self._is_assigned or self._is_of_a_closed_type(page, place)
        if _SENTENCE_BEFORE.search(place.before) and _SENTENCE_AFTER.match(place.after):
            return True  # the last word of a sentence
        if _IN_PATH_BEFORE.search(place.before) or _IN_PATH_AFTER.match(place.after):
            return True  # part of an address, a file's name or a longer word
        if place.before.endswith(b"@") and rules_of(subject.file).implicit_members:
            return subject.symbol.kind == "method"  # a variable named after its accessor
        if place.is_call:
            return False
        # A bare word is weak evidence where it is a variable's name too, or the name of data.
        return self._is_local_somewhere or self._is_in_environment or self._names_data(page)

    def _is_of_a_closed_type(self, page: Page, place: Occurrence) -> bool:
        """Whether it is the member of a library's type, in a language that lets none be added."""
        file = self._graph.files.get(page.source.path)
        if file is None or not rules_of(file).closed_types or not self._subject.is_member:
            return False
        return self._meanings_in(file, page).is_surely_a_librarys(place)

    def _meanings_in(self, file: File, page: Page) -> Meanings:
        if file.path not in self._meanings:
            name, places = self._subject.name, self._places_in(page)
            self._meanings[file.path] = Meanings(self._graph, file, page, name, places)
        return self._meanings[file.path]

    def _names_data(self, page: Page) -> bool:
        """A field's name in a string of another language, or of a test, is usually a key."""
        file, subject = self._graph.files.get(page.source.path), self._subject
        if file is None or kind_of(file.path) != "code" or subject.symbol.kind not in VALUE_KINDS:
            return False
        return subject.file.is_test or rules_of(file) is not rules_of(subject.file)

    @cached_property
    def _went_with_its_type(self) -> bool:
        subject = self._subject
        owner = subject.file.symbols[subject.symbol.parent]
        if not (subject.is_member and is_type(owner)) or self._graph.named(owner.name):
            return False
        # In a type that is only renamed, its other members live on under the new name.
        now = self._graph.files.get(subject.file.path)
        members = {s.name for s in subject.file.symbols if s.parent == owner.index}
        return now is None or not any(
            s.name in members for s in lost_symbols(now, subject.file) if not s.flags & HIDDEN
        )

    @cached_property
    def _is_defined_unseen(self) -> bool:
        """As a database's column, or in a script that the index does not parse."""
        subject, files = self._subject, self._graph.files
        for page in self._pages:
            path = page.source.path
            places = self._places_in(page)
            if places and subject.symbol.kind == "method" and _SCHEMA.search(path):
                return True
            is_unparsed = kind_of(path) == "template" or path not in files
            is_used = is_unparsed and kind_of(path) in LIVE_KINDS and not subject.is_member
            if is_used and any(_DEFINES.search(place.before) for place in places):
                return True
        return False

    @cached_property
    def _is_in_environment(self) -> bool:
        """Whether code still reads an environment variable of this name."""
        places = (place for page in self._pages for place in self._places_in(page))
        return any(_READS_ENVIRONMENT.search(place.before) for place in places)

    @cached_property
    def _is_assigned(self) -> bool:
        named = self._graph.named(self._subject.symbol.name)
        return any(s.flags & ASSIGNED and not self._graph.files[s.file].is_test for s in named)

    @cached_property
    def _is_local_somewhere(self) -> bool:
        for page in self._pages:
            if kind_of(page.source.path) == "code" and (
                file := self._graph.files.get(page.source.path)
            ):
                places = self._places_in(page)
                if any(map(self._meanings_in(file, page).is_local, places)):
                    return True
        return False
