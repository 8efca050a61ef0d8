"""Finding literal text, in any letter case, in every text file of the project."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.mentions.kinds import KINDS, kind_of
from codecairn.analysis.rows import excerpt
from codecairn.analysis.search.postings import tokens_of
from codecairn.base.cancellation import checkpoint
from codecairn.facts.roles import is_test_path
from codecairn.facts.symbols import Symbol
from codecairn.files.paths import is_within
from codecairn.index.graph import Graph
from codecairn.index.texts import Text

_SHOWN = 140


class Line(NamedTuple):
    source: Text
    number: int
    text: str

    def enclosing(self, graph: Graph) -> Symbol | None:
        """The definition around it, if its file is parsed."""
        file = graph.files.get(self.source.path)
        return file.enclosing(self.number) if file else None


def matching_lines(graph: Graph, query: str, scope: str = "") -> Iterator[Line]:
    texts = derived(graph, _Vocabularies).holding(graph, query.lower(), scope)
    return lines_in(sorted(texts, key=text_order), query)


def text_order(text: Text) -> tuple[bool, int, str]:
    """Code, templates, configuration and then docs, by path. Tests come last."""
    return is_test_path(text.path), KINDS.index(kind_of(text.path)), text.path


def lines_in(texts: Iterable[Text], query: str) -> Iterator[Line]:
    needle = query.lower()
    for source in texts:
        checkpoint()
        text = source.text
        if needle not in (lowered := text.lower()):
            continue
        lines = text.split("\n")
        at, number, counted_to = 0, 1, 0
        while (at := lowered.find(needle, at)) >= 0:
            number += lowered.count("\n", counted_to, at)
            column = at - lowered.rfind("\n", 0, at) - 1
            yield Line(source, number, excerpt(lines[number - 1], column, len(needle), _SHOWN))
            counted_to, at = at, lowered.find("\n", at) + 1 or len(lowered)


class _Vocabularies(Derived):
    """Each text's distinct tokens. They spare unpacking the files that cannot match."""

    def __init__(self, graph: Graph) -> None:
        self._tokens: dict[Text, bytes] = {}

    def update(self, graph: Graph, paths: set[str]) -> bool:
        return True

    def holding(self, graph: Graph, needle: str, scope: str) -> list[Text]:
        every = graph.texts.all()
        texts = [t for t in every.values() if is_within(t.path, scope)]
        for text in texts:
            if text not in self._tokens:
                self._tokens[text] = b" ".join(set(tokens_of(text.text.lower())))
        if len(self._tokens) > len(every):
            self._tokens = {t: v for t, v in self._tokens.items() if every.get(t.path) is t}
        for token in sorted(set(tokens_of(needle)), key=len, reverse=True):
            texts = [text for text in texts if token in self._tokens[text]]
        return texts
