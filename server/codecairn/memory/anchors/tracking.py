"""Where every anchor's code is in the present checkout, kept up to date edit by edit."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from codecairn.base.database import Damaged
from codecairn.base.errors import StorageFailed
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph
from codecairn.memory.anchors import following, plain_files
from codecairn.memory.anchors.definitions import Census, Definitions, definitions_in, name_of
from codecairn.memory.anchors.targets import dotted, find_target
from codecairn.memory.anchors.upgrading import Upgrader
from codecairn.memory.store.journal import MemoStore, Version
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import RECORD_FORMAT, Anchor, Entry, Move, Record, Track
from codecairn.memory.values import MemoState
from codecairn.memory.writing import revised

log = logging.getLogger(__name__)

#: Noting new looks reads their files, so after a large pull it is spread over several questions.
_FILES_NOTED_AT_ONCE = 25
_WORST_FIRST: tuple[MemoState, ...] = ("gone", "changed", "unverified", "current", "unanchored")


class Standing(NamedTuple):
    """`symbol` is a definition's present name or, once it is gone, its last."""

    state: MemoState
    symbol: str = ""
    file: str = ""
    line: int = 0


def standing_of(tracker: "Tracker | None", record: Record) -> Standing:
    """That of its worst anchor. With no tracker, nothing is known of the code."""
    standings = [tracker.standing(a.key) if tracker else _UNVERIFIED for a in record.anchors]
    return min(standings, key=lambda s: _WORST_FIRST.index(s.state), default=_UNANCHORED)


class Tracker:
    """For one store and one graph. Use it only while holding the index, after `refresh`."""

    def __init__(
        self,
        store: MemoStore,
        location: Location,
        graph: Graph,
        listing: Callable[[], Iterable[str]],
    ) -> None:
        self.store = store
        self.location = location
        self.definitions = Definitions(graph, location.prefix)
        self.version = Version("", 0, 0, 0)
        #: Answers that hold until the store or the code changes, for callers to fill.
        self.remembered: dict[object, object] = {}
        self._listing = listing
        self.complete = False
        self._census = Census()
        self._tracks: dict[str, Track] = {}
        self._found: dict[str, int] = {}
        self._missing: set[str] = set()
        self._on_symbol: dict[int, set[str]] = {}
        self._on_path: dict[str, set[str]] = {}
        self._awaiting_name: dict[str, set[str]] = {}
        self._unnoted: set[str] = set()
        self._upgrader = Upgrader(self.definitions, store, location)
        self._outdated: set[str] = set()
        self._upgraded: set[str] = set()  # and not yet saved

    def serves(self, store: MemoStore, version: Version, graph: Graph) -> bool:
        """False once the store has been replaced, or put back to an earlier copy."""
        mine = self.version
        onward = all(now >= then for now, then in zip(version[1:], mine[1:], strict=True))
        same = store is self.store and version.identity == mine.identity
        return same and onward and graph is self.definitions.graph

    def refresh(self, version: Version, complete: bool) -> None:
        """`complete` says that the index has every file, so that missing code is really gone."""
        unchanged = version == self.version and self.definitions.is_current
        has_news = self._unnoted or self._outdated or self._upgraded
        if unchanged and complete == self.complete and not (complete and has_news):
            return
        self.remembered.clear()
        changed = self.definitions.update()
        stale = self._load(version)
        if complete and not self.complete:
            changed, stale = {*changed, *self.definitions.graph.files}, set(self._tracks)
        self.complete = complete
        files = [f for path in changed if (f := self.definitions.graph.files.get(path)) is not None]
        edited = {key for path in changed for key in self._on_path.get(path, ())}
        if self._awaiting_name:
            names = {symbol.name for file in files for symbol in file.symbols}
            edited.update(*(self._awaiting_name.get(name, ()) for name in names))
        left = {key for key in stale | edited if not self._find_in_place(key)}
        # An anchor that another process updated is left alone, or two worktrees would take turns.
        self._unnoted |= edited | {key for key in stale if not self._tracks[key].last.language}
        if complete:
            symbols = (symbol for file in files for symbol in definitions_in(file))
            # Before the first census nothing is known to be new.
            new = [s for s in symbols if s.id not in self._census] if self._census else []
            self._follow(self._missing if new else left, new)
            self._upgrade_some()
            self._save(self._census.news(f for f in files if not (f.unsaved or f.mended)), left)

    def carry(self, keys: Iterable[str], symbol: Symbol) -> None:
        """Put anchors on the definition that theirs is known to have become."""
        for key in keys:
            self._settle(key, symbol)
            self._unnoted.add(key)
        self.remembered.clear()
        self._save(b"", set())

    def on_symbol(self, symbol: Symbol) -> set[str]:
        """The keys of the anchors on a definition or, if it was deleted, last seen on it."""
        keys = self._on_symbol.get(symbol.id, set())
        if self.definitions.graph.find(symbol.id) is None:
            name = name_of(symbol)
            return {k for k in self.missing_from(symbol.file) if self._tracks[k].last.name == name}
        return keys

    def places_of(self, symbol: Symbol) -> set[tuple[str, str]]:
        """Every path, as stored, and name that an anchored definition is known to have had."""
        return {look.place for key in self.on_symbol(symbol) for look in self._tracks[key].looks}

    def on_file(self, path: str) -> set[str]:
        """The keys of the anchors on a file as a whole."""
        if file := self.definitions.graph.files.get(path):
            return self.on_symbol(file.symbols[0])
        return {key for key in self.missing_from(path) if self._is_whole_file(key)}

    def missing_from(self, path: str) -> set[str]:
        stored = self.location.prefix + path
        keys = self._on_path.get(path, set()) & self._missing
        return {key for key in keys if self._tracks[key].last.path == stored}

    def symbol_of(self, key: str) -> Symbol | None:
        return self.definitions.graph.symbol(self._found[key]) if key in self._found else None

    def standing(self, key: str) -> Standing:
        if (track := self._tracks.get(key)) is None:
            return Standing("unverified")
        baseline = self._baseline(key)
        if symbol := self.symbol_of(key):
            state: MemoState = "unanchored" if track.anchor.pending else "unverified"
            if track.anchor.look.fingerprint:
                present = self.definitions.fingerprint(symbol, (track.anchor.look, track.last))
                state = "current" if present == baseline else "changed"
            return Standing(state, name_of(symbol), symbol.file, symbol.line if symbol.index else 1)
        path = self.location.local(track.last.path)
        if track.anchor.pending or not (track.looks or path):
            return _UNANCHORED
        if path is None or not track.looks:
            return (
                Standing("unverified", "", path, 1) if path and self._exists(path) else _UNVERIFIED
            )
        if track.last.kind == plain_files.KIND:
            return self._plain_standing(path, baseline)
        return Standing("gone" if self.complete else "unverified", track.last.name, path)

    def _baseline(self, key: str) -> str:
        """The fingerprint of the code that the anchor was made on."""
        track = self._tracks[key]
        look = track.anchor.look
        if track.upgraded or not look.has_first_fingerprint:
            return track.upgraded or look.fingerprint
        root, path, upgraded = self.location.root, self.location.local(look.path), ""
        if symbol := self.symbol_of(key):
            upgraded = self._upgrader.fingerprint(track.anchor, symbol)
            if not self.definitions.is_saved(symbol):
                return upgraded or look.fingerprint
        elif path and look.kind == plain_files.KIND:
            is_same = plain_files.fingerprint(root, path, look.fingerprint) == look.fingerprint
            upgraded = plain_files.fingerprint(root, path) if is_same else ""
        if upgraded:
            self._tracks[key] = replace(track, upgraded=upgraded)
            self._upgraded.add(key)
        return upgraded or look.fingerprint

    def _upgrade_some(self) -> None:
        """Anchors of format 1 whose code looks unedited, before an edit that they would miss."""
        files: set[str] = set()
        for key in sorted(self._outdated, key=lambda key: self._tracks[key].last.path):
            look, symbol = self._tracks[key].anchor.look, self.symbol_of(key)
            if symbol is None or self.definitions.content(symbol) == look.content:
                files.add(look.path)
                if len(files) > _FILES_NOTED_AT_ONCE:
                    return
                self._baseline(key)
            self._outdated.remove(key)

    def _plain_standing(self, path: str, baseline: str) -> Standing:
        root = self.location.root
        if present := plain_files.fingerprint(root, path, baseline):
            return Standing("current" if present == baseline else "changed", "", path, 1)
        if moved := plain_files.moved_to(root, path, baseline, self._listing):
            return Standing("current", "", moved, 1)
        return Standing("gone", "", path)

    def _is_whole_file(self, key: str) -> bool:
        track = self._tracks[key]
        return not track.looks or not track.last.name

    def _load(self, version: Version) -> set[str]:
        """Take in what was written since, here or by another process."""
        tracks = self.store.tracks(self.version.tracks) if version != self.version else {}
        if version.census != self.version.census:
            self._census.learn(self.store.census(self.version.census))
        for key, track in tracks.items():
            self._keep(key, track)
        self.version = version
        return set(tracks)

    def _keep(self, key: str, track: Track) -> None:
        if key not in self._tracks and track.anchor.look.has_first_fingerprint:
            self._outdated.update(() if track.upgraded else (key,))
        self._tracks[key] = track
        for look in (track.anchor.look, *track.trail):
            if path := self.location.local(look.path):
                self._on_path.setdefault(path, set()).add(key)
        if not track.looks:
            name = dotted(track.last.name) or track.last.path.rpartition("/")[2]
            self._awaiting_name.setdefault(name.rpartition(".")[2], set()).add(key)

    def _settle(self, key: str, symbol: Symbol | None) -> None:
        if key in self._found:
            self._on_symbol[self._found.pop(key)].discard(key)
        if symbol is None:
            self._missing.add(key)
            return
        self._missing.discard(key)
        self._found[key] = symbol.id
        self._on_symbol.setdefault(symbol.id, set()).add(key)
        self._on_path.setdefault(symbol.file, set()).add(key)

    def _find_in_place(self, key: str) -> bool:
        track = self._tracks[key]
        symbol = self._in_known_place(track) if track.looks else self._by_name(track)
        if symbol is None and key in self._found:
            # It was followed into text that is not saved, so its new place is not on its trail.
            symbol = self.definitions.graph.find(self._found[key])
            if symbol and any(self._is_at(symbol, look.place) for look in track.looks):
                symbol = None
        self._settle(key, symbol)
        return symbol is not None

    def _in_known_place(self, track: Track) -> Symbol | None:
        for look in reversed(track.looks):
            path = self.location.local(look.path)
            symbol = following.in_place(self.definitions, look, path) if path else None
            if symbol and (
                look is track.looks[-1]
                or self.definitions.content(symbol) == look.content
                or following.resemblance(self.definitions, look, symbol) >= following.FAMILIAR
            ):
                return symbol
        return None

    def _by_name(self, track: Track) -> Symbol | None:
        graph, look = self.definitions.graph, track.anchor.look
        path = self.location.local(look.path)
        if path is None or not self.complete:
            return None
        symbol = find_target(graph, self.location.root, look.name, path).symbol
        if symbol is None and not track.anchor.pending and not self._exists(path):
            # An old memo's file may have moved long ago.
            return find_target(graph, self.location.root, look.name, "").symbol
        return symbol

    def _exists(self, path: str) -> bool:
        return bool(plain_files.fingerprint(self.location.root, path)) if path else True

    def _follow(self, keys: Iterable[str], newcomers: Sequence[Symbol]) -> None:
        search = following.Search(self.definitions, self._census, newcomers)
        claims: dict[str, following.Claim] = {}
        for key in sorted(keys, key=lambda key: self._tracks[key].last.path):
            track = self._tracks[key]
            look, path = track.last, self.location.local(track.last.path)
            if path and look.language and (claim := search.best(look, path, long_lost=track.lost)):
                claims[key] = claim
        strongest: dict[int, float] = {}
        for score, symbol in claims.values():
            strongest[symbol.id] = max(score, strongest.get(symbol.id, 0))
        for key, (score, symbol) in claims.items():
            if strongest[symbol.id] - score < following.MARGIN:
                self._settle(key, symbol)
                self._unnoted.add(key)

    def _save(self, marks: bytes, left: set[str]) -> None:
        """Write down what was learnt. The answer does not depend on it, so it may fail."""
        tracks = {key: self._tracks[key] for key in self._upgraded}
        self._upgraded.clear()
        tracks |= {
            key: replace(self._tracks[key], lost=True)
            for key in left & self._missing
            if self._tracks[key].looks and not self._tracks[key].lost
        }
        entries: list[Entry] = []
        for key, symbol in self._worth_noting():
            track, look = self._tracks[key], self.definitions.look(symbol)
            tracks[key] = track.seen(look)
            if track.anchor.pending:
                entries += self._anchored_at_last(track.anchor, Anchor(look=look))
            elif track.looks and not track.knows(look):
                entries.append(Move(format=RECORD_FORMAT, anchor=track.anchor, to=look))
        if not (marks or tracks):
            return
        try:
            with self.store.write_if_free():
                self.store.put_tracks(tracks)
                self.store.add(entries)
                if marks:
                    self.store.add_census(marks)
        except Damaged:
            raise
        except StorageFailed as error:
            log.info("anchors were not brought up to date: %s", error)
        self._census.learn(marks)
        for key, track in tracks.items():
            self._keep(key, track)
        for key in self._load(self.store.version()):
            self._find_in_place(key)

    def _worth_noting(self) -> list[tuple[str, Symbol]]:
        """Anchors on saved code that has moved and, up to a limit, that has been edited."""
        found, files, later = [], set[str](), set()
        for key in self._unnoted:
            symbol, track = self.symbol_of(key), self._tracks[key]
            if symbol is None or not self.definitions.is_saved(symbol):
                continue
            if track.lost or not track.last.language or not self._is_at(symbol, track.last.place):
                found.append((key, symbol))
            elif self.definitions.content(symbol) != track.last.content:
                if symbol.file in files or len(files) < _FILES_NOTED_AT_ONCE:
                    files.add(symbol.file)
                    found.append((key, symbol))
                else:
                    later.add(key)
        self._unnoted = later
        return sorted(found, key=lambda pair: pair[1].file)

    def _is_at(self, symbol: Symbol, place: tuple[str, str]) -> bool:
        return place == (self.location.prefix + symbol.file, name_of(symbol))

    def _anchored_at_last(self, pending: Anchor, anchor: Anchor) -> list[Record]:
        waiting = [*self.store.anchored_to(pending.key, "memo")]
        waiting += self.store.anchored_to(pending.key, "fact")
        return [
            revised(r, "anchor", anchors=tuple(anchor if a == pending else a for a in r.anchors))
            for r in waiting
        ]


_UNANCHORED = Standing("unanchored")
_UNVERIFIED = Standing("unverified")
