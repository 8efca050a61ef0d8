"""One tracker for each memory, kept from question to question while it serves."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from codecairn.base.errors import CodecairnError
from codecairn.base.status import Progress
from codecairn.index.live import Index
from codecairn.index.view import View
from codecairn.memory.anchors.tracking import Tracker
from codecairn.memory.store.journal import MemoStore, Version
from codecairn.memory.store.provider import StoreProvider

log = logging.getLogger(__name__)


class Trackers:
    def __init__(self, index: Index, stores: StoreProvider) -> None:
        self._index = index
        self._stores = stores
        self._tracker: Tracker | None = None

    @contextmanager
    def holding(
        self, store: MemoStore, progress: Progress, needed: bool = True
    ) -> Iterator[Tracker | None]:
        """Holds the index. The memory works without one, so its failure only gives None."""
        with ExitStack() as stack:
            view = None
            try:
                view = stack.enter_context(self._index.fresh(progress)) if needed else None
            except CodecairnError as error:
                log.info("memory goes on without the index: %s", error)
            yield self._refreshed(view, store, store.version()) if view else None

    def if_anchored(self, view: View, store: MemoStore | None) -> Tracker | None:
        """For a caller that holds the index. None if there is nothing to follow."""
        version = store.version() if store else None
        return (
            self._refreshed(view, store, version) if store and version and version.tracks else None
        )

    def of(self, view: View, store: MemoStore) -> Tracker:
        """For a caller that holds the index."""
        return self._refreshed(view, store, store.version())

    def _refreshed(self, view: View, store: MemoStore, version: Version) -> Tracker:
        tracker = self._tracker
        if tracker is None or not tracker.serves(store, version, view.graph):
            listing = self._index.listing
            tracker = Tracker(store, self._stores.location, view.graph, listing)
        # One that fails half-way is not kept.
        self._tracker = None
        tracker.refresh(version, view.complete)
        self._tracker = tracker
        if tracker.version.entries != version.entries:
            self._stores.saved(store)
        return tracker
