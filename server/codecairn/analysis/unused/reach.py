"""Follows links and names from one part of a project to the definitions that it uses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.analysis.unused.definitions import Definition
from codecairn.analysis.unused.outside import Outside
from codecairn.analysis.unused.uses import Part, Uses
from codecairn.base.cancellation import stop_if_cancelled
from codecairn.base.paths import name_of, stem_of
from codecairn.facts.symbols import MIXIN, UNUSUAL


class Reach:
    """Which definitions a part of the project leads to."""

    def __init__(self, definitions: list[Definition], uses: Uses, outside: Outside) -> None:
        self._uses = uses
        self.by_id = {d.symbol.id: d for d in definitions}
        self._by_word: dict[bytes, list[Definition]] = defaultdict(list)
        self._members: dict[int, list[Definition]] = defaultdict(list)
        #: What is used from outside; a member, only if its type is used.
        self.implied: set[Definition] = set()
        for definition in definitions:
            stop_if_cancelled()
            self._by_word[definition.word.encode()].append(definition)
            if definition.owner is not None:
                self._members[definition.owner.id].append(definition)
            if outside.uses(definition):
                self.implied.add(definition)

    def owner(self, definition: Definition) -> Definition | None:
        return self.by_id.get(definition.owner.id) if definition.owner else None

    def named(self, words: Iterable[bytes]) -> Iterator[Definition]:
        return (definition for word in sorted(words) for definition in self._by_word[word])

    def after(self, definition: Definition) -> Iterator[Definition]:
        """What a definition itself links to or names."""
        part = self._uses.of[definition]
        yield from self._linked(part)
        for other in self.named(part.words):
            if other.is_member or other.word.encode() in part.loose:
                yield other

    def spread(
        self,
        parts: Iterable[Part],
        starts: Iterable[Definition],
        known: "Spread | None" = None,
    ) -> "Spread":
        """All that these lead to beyond `known`."""
        found = Spread({}, set(known.called if known else self.implied))
        done = known.reached if known else {}
        queue: list[tuple[Part, Definition | None]] = [(part, None) for part in parts]

        seen: set[bytes] = set()
        settled: set[bytes] = set()

        def is_reached(definition: Definition) -> bool:
            return definition in done or definition in found.reached

        def reach(definition: Definition, by: Definition | None) -> None:
            if is_reached(definition):
                return
            found.reached[definition] = by
            queue.append((self._uses.of[definition], definition))
            if owner := self.owner(definition):
                reach(owner, by)
            for member in self._members.get(definition.symbol.id, ()):
                if member in found.called:
                    reach(member, definition)
            for twin in self._by_word[definition.word.encode()]:
                if _are_twins(definition, twin):
                    reach(twin, by)

        for definition in starts:
            reach(definition, None)
        for part, by in queue:
            stop_if_cancelled()
            for definition in self._linked(part):
                reach(definition, by)
            for definition in self.named((part.loose - settled) | (part.words - seen)):
                owner = self.owner(definition)
                if not definition.is_member:
                    if definition.word.encode() in part.loose:
                        reach(definition, by)
                # A method can be called only on an object of its type, or of one that mixes it in.
                elif not owner or is_reached(owner) or owner.symbol.flags & MIXIN:
                    reach(definition, by)
                else:
                    found.called.add(definition)
            seen |= part.words
            settled |= part.loose
        return found

    def _linked(self, part: Part) -> Iterator[Definition]:
        return (self.by_id[target] for target in sorted(part.targets) if target in self.by_id)


class Spread(NamedTuple):
    #: Each with the definition that led to it, or None.
    reached: dict[Definition, Definition | None]
    #: The members that are used if their type is.
    called: set[Definition]


def _are_twins(one: Definition, other: Definition) -> bool:
    """Whether either may stand in for the other: an overload, or another platform's version."""
    if one.symbol.qualified != other.symbol.qualified:
        return False
    stems = {stem_of(d.file.path) for d in (one, other)}
    is_variant = len(stems) == 1 and any(name_of(d.file.path).count(".") > 1 for d in (one, other))
    is_unusual = (one.symbol.flags | other.symbol.flags) & UNUSUAL
    return one.symbol.space == other.symbol.space or is_variant or bool(is_unusual)
