"""The files that depend on a lost method only through other code, and so held no link to it."""

from collections.abc import Mapping

from codecairn.analysis.mentions.finding import is_distinctive
from codecairn.base.words import split_words
from codecairn.facts.files import File
from codecairn.facts.symbols import KEYED, Symbol
from codecairn.index.graph import Graph
from codecairn.resolve.keys import key
from codecairn.resolve.spaces import place, slot_name

#: A use may lack these words, as `user.firstName` does for `getFirstName`.
_ACCESSORS = ("get", "set", "is")


def bystanders(graph: Graph, olds: Mapping[str, File]) -> set[str]:
    """Most readers of a much-used method only rest on a type that was inferred from it.

    A method with a distinctive name is not reached without that name's words. Anything else may
    be, through an alias or a convention, so all of its readers count.
    """
    if not olds.keys() <= graph.files.keys():
        return set()
    methods: list[Symbol] = []
    others: list[Symbol] = []
    for old in olds.values():
        place(old)
        for symbol in (s for s in old.symbols if graph.find(s.id) is None):
            is_spelt = symbol.kind == "method" and is_distinctive(symbol.name)
            (methods if is_spelt else others).append(symbol)
    if not methods or any(symbol.flags & KEYED for symbol in others):
        return set()
    names = [{*split_words(method.name)}.difference(_ACCESSORS) for method in methods]

    def is_spelt_in(path: str) -> bool:
        text = graph.files[path].text.lower()
        return any(all(word in text for word in words) for words in names)

    readers = _readers(graph, methods) - _readers(graph, others) - olds.keys()
    return {path for path in readers if not is_spelt_in(path)}


def _readers(graph: Graph, symbols: list[Symbol]) -> set[str]:
    return set(graph.readers.of({key(symbol.space, slot_name(symbol)) for symbol in symbols}))
