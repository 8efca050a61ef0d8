"""All of a project's known facts: the rows of its file, and those imported from MPM-Coding."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from codecairn.base.errors import InvalidArgument
from codecairn.base.wording import counted, one_line
from codecairn.memory.anchors.tracking import Tracker
from codecairn.memory.importers.mpm import as_known_fact
from codecairn.memory.known_facts.following import start_following
from codecairn.memory.known_facts.scopes import FactScopes
from codecairn.memory.known_facts.table import (
    FILE_NAME,
    KnownFactsFile,
    checked_scope,
    key_of,
    without_repeats,
)
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.provider import StoreProvider
from codecairn.memory.values import FactStatus, KnownFact, KnownFactSet

_MOST_WARNINGS = 3


class KnownFacts:
    def __init__(self, root: Path, stores: StoreProvider) -> None:
        self._root = root
        self._stores = stores
        self._file = KnownFactsFile(root)
        self._followed: tuple[object, object] = (None, None)
        self._scopes: tuple[object, object, FactScopes] | None = None

    def facts(self, store: MemoStore | None) -> list[KnownFact]:
        """A row of the file overrides an imported fact with the same text."""
        written = list(self._file.read().facts.values())
        imported = self._imported(store)
        return written + without_repeats(imported, written) if imported else written

    def warnings(self) -> list[str]:
        found = self._file.read().warnings
        left = len(found) - _MOST_WARNINGS
        more = (
            [f"{counted(left, 'more line')} of {FILE_NAME} had to be skipped."] if left > 0 else []
        )
        return found[:_MOST_WARNINGS] + more

    def failure(self) -> list[str]:
        """Why the file gives no fact at all, if something is wrong with it."""
        table = self._file.read()
        return [] if table.facts else table.warnings[:1]

    def scopes(self, store: MemoStore | None, tracker: Tracker | None) -> FactScopes:
        table = self._file.read()
        version = store and (tracker.version if tracker else store.version())[:2]
        if not self._scopes or self._scopes[0] is not table or self._scopes[1] != version:
            self._scopes = table, version, FactScopes(self._root, self.facts(store))
        return self._scopes[2]

    def to_follow(self, store: MemoStore | None) -> list[str]:
        """The file's `symbol:` and `path:` scopes, unless this store follows them already."""
        table = self._file.read()
        if self._followed[0] is table and self._followed[1] is store:
            return []
        scopes = {row.scope for row in table.facts.values() if row.status != "rejected"}
        return sorted(scope for scope in scopes if scope.startswith(("symbol:", "path:")))

    def follow(self, tracker: Tracker) -> None:
        table = self._file.read()
        start_following(tracker, self.to_follow(tracker.store))
        self._followed = table, tracker.store

    def set(self, text: str, status: FactStatus, kind: str, scope: str) -> KnownFactSet:
        if not (text := one_line(text)):
            raise InvalidArgument("`text` is empty", "Pass the fact, in one sentence.")
        given = {"status": status, "type": one_line(kind), "scope": scope.strip()}
        given = {name: value for name, value in given.items() if value}
        if "scope" in given:
            given["scope"] = checked_scope(self._root, scope)
        new, imported = _observation(text), self._imported(self._stores.peek())
        base = next((fact for fact in imported if key_of(fact) == key_of(new)), new)
        row, outcome, notes = self._file.set(replace(base, **given), list(given))
        return KnownFactSet(
            status=row.status,
            type=row.type,
            text=row.text,
            scope=row.scope,
            outcome=outcome,
            notes=(*notes, *self.warnings()),
        )

    def observe(self, texts: Iterable[str]) -> tuple[list[KnownFact], list[str]]:
        """Add those that are new as candidates. Returns them, and notes."""
        imported = self._imported(self._stores.peek())
        return self._file.add(without_repeats(map(_observation, texts), imported))

    def _imported(self, store: MemoStore | None) -> list[KnownFact]:
        found = store.active("known_fact") if store else []
        return [as_known_fact(r) for r in found if r.root == self._stores.location.prefix]


def _observation(text: str) -> KnownFact:
    return KnownFact(status="candidate", type="observation", text=text, scope="project")
