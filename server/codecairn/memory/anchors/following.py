"""Deciding where anchored code is now. A wrong attachment is worse than none."""

from collections.abc import Sequence
from typing import NamedTuple

from codecairn.facts.symbols import Symbol
from codecairn.memory.anchors.definitions import (
    Census,
    Population,
    family_of,
    name_of,
    signature_of,
)
from codecairn.memory.anchors.similarity import likeness
from codecairn.memory.store.records import Look

#: How alike edited code must be to be followed, with no other sign and with one.
ALIKE = 0.6
ALIKE_WITH_SIGN = 0.5
#: The same with several signs, or in a place where the anchor has been before.
FAMILIAR = 0.3
#: By how much the best candidate must beat the next.
MARGIN = 0.1

_SIGN_WEIGHT = 0.15
_DISTINCTIVE_WORDS = 3
_MOST_FILES_READ = 100
_SCRIPTS = frozenset({"javascript", "typescript", "tsx", "vue", "svelte"})


class Claim(NamedTuple):
    score: float
    symbol: Symbol


def in_place(people: Population, look: Look, path: str) -> Symbol | None:
    """The definition that has a look's name in its file, which is at `path` under the root."""
    found = people.at(path, look.name)
    kin = [s for s in found if family_of(s.kind) == family_of(look.kind)] or found
    if len(kin) < 2 and not look.overloads:
        return next(iter(kin), None)
    same = [s for s in kin if signature_of(s) == look.signature]
    if look.signature in look.overloads and len(same) <= look.overloads.count(look.signature):
        # One of several with the same signature has gone, and only the body can tell which.
        return next((s for s in same if people.content(s) == look.content), None)
    kin = same or [s for s in kin if signature_of(s) not in look.overloads]
    if len(kin) < 2:
        return next(iter(kin), None)
    return max(kin, key=lambda s: (s.content == look.content, resemblance(people, look, s)))


def resemblance(people: Population, look: Look, symbol: Symbol) -> float:
    if people.fingerprint(symbol) == look.fingerprint:
        return 1.0
    return likeness(look.sketch, people.sketch(symbol))


class Search:
    """Looks for code that has left its place, once, among the definitions as they are now."""

    def __init__(self, people: Population, census: Census, newcomers: Sequence[Symbol]) -> None:
        self._people = people
        self._census = census
        self._new = {symbol.id for symbol in newcomers}
        self._newcomers = newcomers
        self._too_many = len({symbol.file for symbol in newcomers}) > _MOST_FILES_READ

    def best(self, look: Look, path: str, *, long_lost: bool) -> Claim | None:
        """`path` is the look's, under the root. `long_lost` code left before the newcomers came."""
        claims = sorted(
            (
                Claim(score, symbol)
                for symbol in self._candidates(look, path)
                if (score := self._score(look, path, symbol, long_lost))
            ),
            key=lambda claim: -claim.score,
        )
        if len(claims) > 1 and claims[0].score - claims[1].score < MARGIN:
            return None
        return next(iter(claims), None)

    def _candidates(self, look: Look, path: str) -> list[Symbol]:
        people, family = self._people, family_of(look.kind)
        found = [s for s in self._newcomers if family_of(s.kind) == family]
        if self._too_many:
            found = [s for s in found if s.file == path or self._is_called_alike(look, s)]
        copies = people.with_content(look.content)
        namesakes = people.graph.named(look.name.rpartition(".")[2])
        found += [s for s in copies if s.id in self._new or not look.twins]
        found += [s for s in namesakes if s.id in self._new or self._is_sole_namesake(look, s)]
        files = people.graph.files
        # In file order, so that each file is split into tokens once.
        return [
            symbol
            for symbol in sorted({s.id: s for s in found}.values(), key=lambda s: s.file)
            if family_of(symbol.kind) == family
            and _same_language(files[symbol.file].language, look.language)
            and (symbol.file, name_of(symbol)) != (path, look.name)
        ]

    def _score(self, look: Look, path: str, symbol: Symbol, long_lost: bool) -> float:
        """0 if the symbol is not believably the same code."""
        people = self._people
        alike = resemblance(people, look, symbol)
        if alike < FAMILIAR:
            return 0
        copied = people.content(symbol) == look.content
        exact = alike == 1
        if self._is_sole_namesake(look, symbol) and (
            exact or (look.words and alike >= ALIKE_WITH_SIGN)
        ):
            return alike + 2 * _SIGN_WEIGHT
        if symbol.id not in self._new:
            # Copied first, and deleted later.
            return alike if exact and look.words >= _DISTINCTIVE_WORDS else 0
        if not copied and people.content(symbol) in self._census:
            return 0  # it is some other definition, moved or renamed
        if _is_special(symbol.name) and not look.name.endswith(symbol.name):
            return 0
        if self._is_a_peers_method(look, path, symbol) and not self._is_called_alike(look, symbol):
            return 0
        signs = self._signs(look, path, symbol, long_lost)
        same_name = symbol.name == (look.name.rpartition(".")[2] or path.rpartition("/")[2])
        if signs:
            enough = exact or (look.words > 0 and (signs > 1 or alike >= ALIKE_WITH_SIGN))
        elif exact:
            least = _DISTINCTIVE_WORDS if long_lost else 1
            enough = look.words >= least and self._twins_are_accounted_for(look)
        else:
            # A name that the project had already suggests that its owner has moved here.
            stranger = same_name or not symbol.index or symbol.key not in self._census
            enough = stranger and alike >= ALIKE and look.words >= _DISTINCTIVE_WORDS
        same_file_name = symbol.file.rpartition("/")[2] == path.rpartition("/")[2]
        return alike + _SIGN_WEIGHT * (signs + same_name + same_file_name) if enough else 0

    def _signs(self, look: Look, path: str, symbol: Symbol, long_lost: bool) -> int:
        """How many things other than its body say that the symbol is the same code."""
        people = self._people
        if not symbol.index:
            return symbol.name == path.rpartition("/")[2] and look.words >= _DISTINCTIVE_WORDS
        owner, _, name = look.name.rpartition(".")
        same_file = symbol.file.rpartition("/")[2] == path.rpartition("/")[2]
        kept_name = symbol.qualified == look.name and (same_file or not look.namesakes)
        took_its_place = (
            not long_lost
            and symbol.file == path
            and symbol.qualified.rpartition(".")[0] == owner
            and people.follows(symbol) == look.follows
        )
        siblings = len(people.siblings(symbol) & set(look.siblings)) if symbol.name == name else 0
        moved_with_class = not long_lost and 2 * siblings > len(look.siblings)
        called_alike = not long_lost and self._is_called_alike(look, symbol)
        return kept_name + took_its_place + moved_with_class + called_alike

    def _is_a_peers_method(self, look: Look, path: str, symbol: Symbol) -> bool:
        """Classes side by side often have the same method, each its own. Kin may pass one on."""
        graph = self._people.graph
        owner_name, _, name = look.name.rpartition(".")
        owner = graph.parent(symbol)
        if not (owner_name and owner and owner.index and symbol.name == name):
            return False
        former = self._people.at(path, owner_name)
        kin = (*graph.ancestors(owner), *graph.descendants(owner))
        return bool(former) and owner.id not in self._new and former[0] not in kin

    def _is_called_alike(self, look: Look, symbol: Symbol) -> bool:
        return bool(look.callers) and not self._people.callers(symbol).isdisjoint(look.callers)

    def _is_sole_namesake(self, look: Look, symbol: Symbol) -> bool:
        return bool(look.name) and symbol.qualified == look.name and not look.namesakes

    def _twins_are_accounted_for(self, look: Look) -> bool:
        """If a twin is missing too, a new copy may be that twin."""
        copies = self._people.with_content(look.content)
        return sum(symbol.id not in self._new for symbol in copies) >= look.twins


def _is_special(name: str) -> bool:
    """A name such as `__iter__` is the language's choice, not a new name for something else."""
    return name.startswith("__") and name.endswith("__")


def _same_language(one: str, other: str) -> bool:
    return one == other or {one, other} <= _SCRIPTS or {one, other} == {"c", "cpp"}
