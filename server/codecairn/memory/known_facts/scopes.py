"""Which known facts cover a piece of code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from posixpath import splitext

from codecairn.base.paths import folders_above
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph
from codecairn.memory.anchors.targets import dotted, is_named
from codecairn.memory.anchors.tracking import Tracker
from codecairn.memory.categories import urgency_of
from codecairn.memory.known_facts.following import present_paths
from codecairn.memory.values import KnownFact


class FactScopes:
    """The active known facts, by the code that they are about."""

    def __init__(self, root: Path, facts: Iterable[KnownFact]) -> None:
        self._root = root
        self._by_path: dict[str, list[KnownFact]] = {}
        self._by_name: dict[str, list[tuple[str, str, KnownFact]]] = {}
        for fact in facts:
            kind, _, target = fact.scope.partition(":")
            if fact.status != "active":
                continue
            if kind == "path":
                self._by_path.setdefault(target.rstrip("*/"), []).append(fact)
            elif kind == "symbol":
                file, colon, name = target.partition(":")
                in_file = colon and "." in file and not name.startswith(":")
                self._add(dotted(name if in_file else target), file if in_file else "", fact)
            else:
                for name in _code_names(fact.text):
                    self._add(name, "", fact)

    def on(
        self, graph: Graph, symbols: Sequence[Symbol], files: Iterable[str], tracker: Tracker | None
    ) -> list[KnownFact]:
        found = []
        if self._by_name:
            for symbol in (*symbols, *(o for inner in symbols for o in owners_of(graph, inner))):
                for name, file, fact in self._by_name.get(symbol.name, ()):
                    if file in ("", symbol.file) and is_named(graph, symbol, name):
                        found.append(fact)
                found += self._by_former_name(symbol, tracker) if tracker else ()
        paths = {*(symbol.file for symbol in symbols), *files} if self._by_path else ()
        places = {place for path in paths for place in (path, *folders_above(path))}
        for path, facts in self._by_path.items():
            if path in places or not places.isdisjoint(present_paths(self._root, path, tracker)):
                found += facts
        return sorted(dict.fromkeys(found), key=lambda fact: urgency_of(fact.type))

    def lost(self, tracker: Tracker | None) -> list[str]:
        """The `path:` scopes that lead nowhere."""
        return [f"path:{p}" for p in self._by_path if not present_paths(self._root, p, tracker)]

    def _by_former_name(self, symbol: Symbol, tracker: Tracker) -> Iterator[KnownFact]:
        for path, former in sorted(tracker.places_of(symbol)):
            # Of its full name then, only the part that its path spells can still be known.
            full_name = f".{dotted(splitext(path)[0].replace('/', '.'))}.{former}"
            for name, file, fact in self._by_name.get(former.rpartition(".")[2], ()):
                if file in ("", tracker.location.local(path)) and full_name.endswith(f".{name}"):
                    yield fact

    def _add(self, name: str, file: str, fact: KnownFact) -> None:
        self._by_name.setdefault(name.rpartition(".")[2], []).append((name, file, fact))


def owners_of(graph: Graph, symbol: Symbol) -> list[Symbol]:
    """The definitions around one, innermost first."""
    found = []
    owner = graph.parent(symbol) if graph.find(symbol.id) is symbol else None
    while owner is not None and owner.index:
        found.append(owner)
        owner = graph.parent(owner)
    return found


def _code_names(text: str) -> set[str]:
    """What a project-wide fact names as code: in backticks, or spelt as no plain word is."""
    quoted = re.findall(r"`([\w.]+)(?:\(\))?`", text, re.ASCII)
    words = re.findall(r"[A-Za-z_]\w*(?:\.\w+)*", text, re.ASCII)
    return {*quoted, *(word for word in words if re.search(r"_|[a-z][A-Z]", word))}
