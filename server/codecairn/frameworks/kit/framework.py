"""The description of a framework. Data covers the common shapes, and functions the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from codecairn.frameworks.kit.entries import EntryPoint
    from codecairn.frameworks.kit.handlers import Handler
    from codecairn.frameworks.kit.routing import Routing
    from codecairn.frameworks.kit.sources import Source
    from codecairn.frameworks.kit.values import Call, Value
    from codecairn.resolve.conventions import Convention

#: Where a call has something. A false value means that this call does not have it.
Place: TypeAlias = "Callable[[Call], Value]"


def argument(position: int | None, *keywords: str) -> Place:
    """The argument with one of these keywords, else the one at the position. -1 is the last."""
    return lambda call: call.argument(position, *keywords)


def keyword(*keywords: str) -> Place:
    return argument(None, *keywords)


def option(position: int, *names: str) -> Place:
    """An entry of the map that is given at a position."""
    return lambda call: call.argument(position).field(*names)


class Route(NamedTuple):
    """A call on a router that adds a route. Without `handler`, it decorates its handler."""

    call: str
    #: None if the router has the whole path.
    path: Place | None
    handler: Place | None = None
    #: What it answers if `methods` gives none. If this is empty too, a class answers what it has
    #: methods for, and a function answers GET.
    method: str = ""
    methods: Place | None = None


def by_verb(verbs: Iterable[str], path: Place | None, handler: Place | None = None) -> list[Route]:
    """Routes whose calls are named after their methods: `get`, `POST`, `all`."""
    return [Route(verb, path, handler, method=verb) for verb in verbs]


class Mount(NamedTuple):
    """A call on a router that puts another router's routes under it."""

    call: str
    router: Place
    prefix: Place | None = None
    #: The prefix takes the place of the one that the other router was made with.
    replaces: bool = False
    #: What is given is a function, and its first parameter is the other router.
    is_function: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Framework:
    name: str
    #: Of languages, as `Rules.family` names it.
    family: str

    #: Patterns for a file's text and for its path. A file that matches none is not read.
    hints: tuple[str, ...] = ()
    paths: str = ""

    #: A pattern for the library that makes its routers. With it, `routes` and `read` can tell
    #: its routers from other frameworks'. Without it, the names of the calls must be enough.
    library: str = ""
    #: Whether to take a route for this framework's when no library is known for the router.
    #: It is asked only if the path starts with a slash.
    guess: Callable[[Call, Handler], bool] | None = None
    #: Where the call that makes a router has the router's own prefix.
    prefix: Place | None = None
    #: Methods that give a new router, under the prefix that is their first argument.
    groups: tuple[str, ...] = ()
    #: Methods that give back their own router, besides those of `routes` and `mounts`.
    chained: tuple[str, ...] = ()
    mounts: Sequence[Mount] = ()
    routes: Sequence[Route] = ()
    #: Whether `/a/` is another route than `/a`.
    strict_slashes: bool = False
    #: Adds the routes of one file that the data cannot describe.
    read: Callable[[Routing, Source], None] | None = None
    #: The same, where all its files must be seen first.
    read_all: Callable[[Routing, Sequence[Source]], None] | None = None

    #: The name by which code asks for a route that `routes` describes.
    label: Callable[[Call, Handler], str] | None = None
    #: What labels start with under the router that a call makes, or "".
    namespace: Callable[[Call], str] | None = None
    #: Functions that are given a route's label and give its URL.
    url_makers: tuple[str, ...] = ()
    #: A pattern for what stands before such a label in a template.
    url_tag: str = ""
    #: The endings of helpers that it generates from labels. Labels end with the first.
    url_suffixes: tuple[str, ...] = ()

    #: Finds console commands in its files. It is also given those that manifests declare.
    commands: Callable[[Sequence[Source], Sequence[EntryPoint]], Iterable[EntryPoint]] | None = None

    #: What it does to the meaning of names, for the resolver.
    conventions: tuple[type[Convention], ...] = ()
