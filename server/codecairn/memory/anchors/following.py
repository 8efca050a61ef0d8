"""Deciding where anchored code is now. A wrong attachment is worse than none."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from codecairn.facts.symbols import Symbol
from codecairn.languages.registry import packs
from codecairn.memory.anchors.candidates import Candidates
from codecairn.memory.anchors.definitions import (
    Census,
    Definitions,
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


class Claim(NamedTuple):
    score: float
    symbol: Symbol


def in_place(definitions: Definitions, look: Look, path: str) -> Symbol | None:
    """The definition that has a look's name in its file, which is at `path` under the root."""
    found = definitions.at(path, look.name)
    kin = [s for s in found if family_of(s.kind) == family_of(look.kind)] or found
    if len(kin) < 2 and not look.overloads:
        return next(iter(kin), None)
    same = [s for s in kin if signature_of(s) == look.signature]
    if look.signature in look.overloads and len(same) <= look.overloads.count(look.signature):
        # One of several with the same signature has gone, and only the body can tell which.
        return next((s for s in same if definitions.content(s) == look.content), None)
    kin = same or [s for s in kin if signature_of(s) not in look.overloads]
    if len(kin) < 2:
        return next(iter(kin), None)
    return max(kin, key=lambda s: (s.content == look.content, resemblance(definitions, look, s)))


def resemblance(definitions: Definitions, look: Look, symbol: Symbol) -> float:
    if definitions.has_same_code(symbol, look):
        return 1.0
    return likeness(look.sketch, definitions.sketch(symbol))


class Search:
    """Looks for code that has left its place, once, among the definitions as they are now."""

    def __init__(
        self, definitions: Definitions, census: Census, newcomers: Sequence[Symbol]
    ) -> None:
        self._definitions = definitions
        self._census = census
        self._new = {symbol.id for symbol in newcomers}
        self._candidates = Candidates(definitions, newcomers, ALIKE)

    def best(self, look: Look, path: str, *, long_lost: bool) -> Claim | None:
        """`path` is the look's, under the root. `long_lost` code left before the newcomers came."""
        definitions = self._definitions
        namesakes = [
            s for s in self._candidates.namesakes(look) if s.id in self._new or not look.namesakes
        ]
        # The same code under the same name and owner has only moved: no other can compete.
        moved = [s for s in namesakes if definitions.content(s) == look.content]
        if claims := self._claims(look, path, _nearest(path, moved), long_lost):
            return _clear_winner(claims)
        others = [
            s for s in self._candidates.others(look, path) if s.id in self._new or not look.twins
        ]
        claims = self._claims(look, path, [*namesakes, *others], long_lost)
        # A member stays with its owner, however much more another class's resembles what it was.
        owned = [c for c in claims if "." in look.name and c.symbol.qualified == look.name]
        return _clear_winner(owned or claims)

    def _claims(
        self, look: Look, path: str, candidates: Iterable[Symbol], long_lost: bool
    ) -> list[Claim]:
        files, family = self._definitions.graph.files, family_of(look.kind)
        # In file order, so that each file is parsed once.
        return [
            Claim(score, symbol)
            for symbol in sorted(set(candidates), key=lambda s: (s.file, s.index))
            if family_of(symbol.kind) == family
            and _same_language(files[symbol.file].language, look.language)
            and (symbol.file, name_of(symbol)) != (path, look.name)
            and (score := self._score(look, path, symbol, long_lost))
        ]

    def _score(self, look: Look, path: str, symbol: Symbol, long_lost: bool) -> float:
        """0 if the symbol is not believably the same code."""
        definitions = self._definitions
        alike = resemblance(definitions, look, symbol)
        if alike < FAMILIAR:
            return 0
        copied = definitions.content(symbol) == look.content
        exact = alike == 1
        if self._is_sole_namesake(look, symbol) and (
            exact or (look.words and alike >= ALIKE_WITH_SIGN)
        ):
            return alike + 2 * _SIGN_WEIGHT
        if symbol.id not in self._new:
            # Copied first, and deleted later.
            return alike if exact and look.words >= _DISTINCTIVE_WORDS else 0
        if not copied and definitions.content(symbol) in self._census:
            return 0  # it is some other definition, moved or renamed
        if _is_special(symbol.name) and not look.name.endswith(symbol.name):
            return 0
        if self._may_be_a_moved_twin(look, path, symbol):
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
        definitions = self._definitions
        if not symbol.index:
            return symbol.name == path.rpartition("/")[2] and look.words >= _DISTINCTIVE_WORDS
        owner, _, name = look.name.rpartition(".")
        same_file = symbol.file.rpartition("/")[2] == path.rpartition("/")[2]
        kept_name = symbol.qualified == look.name and (same_file or not look.namesakes)
        took_its_place = (
            not long_lost
            and symbol.file == path
            and symbol.qualified.rpartition(".")[0] == owner
            and definitions.follows(symbol) == look.follows
        )
        fellows = definitions.siblings(symbol) if symbol.name == name else ()
        siblings = sum(sibling in fellows for sibling in look.siblings)
        moved_with_class = not long_lost and 2 * siblings > len(look.siblings)
        called_alike = not long_lost and self._is_called_alike(look, symbol)
        return kept_name + took_its_place + moved_with_class + called_alike

    def _may_be_a_moved_twin(self, look: Look, path: str, symbol: Symbol) -> bool:
        """When a file moves, all its definitions are new, the look-alikes of this one too."""
        if not symbol.index or symbol.file == path or symbol.qualified == look.name:
            return False
        was_there = symbol.key in self._census
        if self._definitions.content(symbol) == look.content:
            one_is_missing = self._definitions.copies(look.content) <= look.twins
            return look.twins > 0 and (was_there or one_is_missing)
        return was_there and symbol.parent > 0

    def _is_a_peers_method(self, look: Look, path: str, symbol: Symbol) -> bool:
        """Classes side by side often have the same method, each its own. Kin may pass one on."""
        graph = self._definitions.graph
        owner_name, _, name = look.name.rpartition(".")
        owner = graph.parent(symbol)
        if not (owner_name and owner and owner.index and symbol.name == name):
            return False
        former = self._definitions.at(path, owner_name) or self._definitions.at(
            symbol.file, owner_name
        )
        has_moved = symbol.file != path and owner.key in self._census
        kin = (owner, *graph.ancestors(owner), *graph.descendants(owner))
        return bool(former) and (has_moved or owner.id not in self._new) and former[0] not in kin

    def _is_called_alike(self, look: Look, symbol: Symbol) -> bool:
        return bool(look.callers) and not self._definitions.callers(symbol).isdisjoint(look.callers)

    def _is_sole_namesake(self, look: Look, symbol: Symbol) -> bool:
        return bool(look.name) and symbol.qualified == look.name and not look.namesakes

    def _twins_are_accounted_for(self, look: Look) -> bool:
        """If a twin is missing too, a new copy may be that twin."""
        copies = self._definitions.with_content(look.content)
        return sum(symbol.id not in self._new for symbol in copies) >= look.twins


def _clear_winner(claims: list[Claim]) -> Claim | None:
    ranked = sorted(claims, key=lambda claim: -claim.score)
    if len(ranked) > 1 and ranked[0].score - ranked[1].score < MARGIN:
        return None
    return next(iter(ranked), None)


def _nearest(path: str, symbols: list[Symbol]) -> list[Symbol]:
    """Those whose paths end most like this one, as they do after a folder above has moved."""

    def shared(symbol: Symbol) -> int:
        pairs = zip(reversed(path.split("/")), reversed(symbol.file.split("/")), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    most = max(map(shared, symbols), default=0)
    return [symbol for symbol in symbols if shared(symbol) == most]


def _is_special(name: str) -> bool:
    """A name such as `__iter__` is the language's choice, not a new name for something else."""
    return name.startswith("__") and name.endswith("__")


def _same_language(one: str, other: str) -> bool:
    """Or one of its family, as when a file turns from JavaScript into TypeScript."""
    return other in packs() and packs()[one].rules.family == packs()[other].rules.family
