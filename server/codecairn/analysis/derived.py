"""Structures that are worked out from a graph, and follow its changes."""

from typing import TypeVar, cast
from weakref import WeakKeyDictionary

from codecairn.index.graph import Graph


class Derived:
    """Get one with `derived`. It must not keep the graph, or neither would ever be freed."""

    #: It is quick to make again and holds parts of files, so it goes when they are let go.
    is_fleeting = False

    def __init__(self, graph: Graph) -> None:
        pass

    def update(self, graph: Graph, paths: set[str]) -> bool:
        """Follow a change to these files, which may be gone. False asks to be made anew."""
        return False


D = TypeVar("D", bound=Derived)

_kept: WeakKeyDictionary[Graph, dict[type[Derived], tuple[int, Derived]]] = WeakKeyDictionary()


def derived(graph: Graph, kind: type[D]) -> D:
    """The graph's one structure of this kind, up to date."""
    kept = graph.fleeting if kind.is_fleeting else _kept.setdefault(graph, {})
    # It is taken out meanwhile, so that an update that fails leaves nothing half done.
    version, made = kept.pop(kind, (0, None))
    if made is not None and version != graph.version:
        paths = graph.changed_since(version)
        if paths is None or (paths and not made.update(graph, paths)):
            made = None
    if made is None:
        made = kind(graph)
    kept[kind] = graph.version, made
    return cast(D, made)
