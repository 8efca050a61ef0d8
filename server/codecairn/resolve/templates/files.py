"""Finds templates, filters and tags by the names that others know them by."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from codecairn.base.paths import folder_of, name_of, shared_depth, stem_of, step
from codecairn.facts import expressions as op
from codecairn.facts import templates
from codecairn.facts.files import File
from codecairn.facts.spaces import private_space
from codecairn.facts.symbols import Symbol
from codecairn.resolve.lookup import Lookup
from codecairn.resolve.templates.convention import Views

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

#: A folder that templates are named from.
ROOT = re.compile(r"(?:^|/)(?:[\w-]*templates?[\w-]*|views|jinja2|pages)/", re.IGNORECASE)
_ENDS_WITH_ROOT = re.compile(ROOT.pattern + "$", re.IGNORECASE)
_LIBRARY = re.compile(r"(?:^|/)templatetags/(?:.*/)?(\w+)\.\w+$")


def templates_named(resolver: "Resolver", asker: File, key: str) -> Sequence[Symbol]:
    """The top levels of the files that a key names: one, or one for each format."""
    question = (asker.path, key, "template")
    return resolver.lookup.remember(question, _templates_named, resolver, asker, key) or ()


def extensions_named(resolver: "Resolver", asker: File, term: op.Key) -> list[Symbol]:
    """The registrations of a filter, a tag or a function that a template can mean, best first."""
    files, loaded = resolver.lookup.tables.files, notes(resolver.lookup, asker, templates.LOADS)
    found = []
    for alias in resolver.lookup.members(term.space, term.name):
        library = _LIBRARY.search(alias.file)
        # Settings may load a library everywhere, but a plain word may be the framework's own.
        if library is None or library[1] in loaded or "_" in term.name:
            found += [alias] * (asker.is_test or not files[alias.file].is_test)
    return sorted(
        found,
        key=lambda s: (stem_of(s.file) not in loaded, -shared_depth(s.file, asker.path)),
    )


def notes(lookup: Lookup, file: File, name: str) -> list[str]:
    """What a template says about itself under one of the special names."""
    found = lookup.members(private_space(file.path), name)
    terms = (lookup.body(file).terms[lookup.detail(note).type] for note in found)
    return [term.text for term in terms if type(term) is op.String]


def _templates_named(resolver: "Resolver", asker: File, key: str) -> list[Symbol]:
    lookup, slot = resolver.lookup, templates.slot_of(key)
    files = lookup.tables.files
    spaces = (templates.files_space(resolver.rules.family), templates.files_space(""))
    tops = [top for space in spaces for top in lookup.members(space, slot)]
    tops = [top for top in tops if asker.is_test or not files[top.file].is_test]
    if key.startswith(templates.ANYWHERE):
        name = key.removeprefix(templates.ANYWHERE)
        if parts := {part.file for part in lookup.members(templates.PARTS, f"<{name}>")}:
            # Many pages may define a part for one layout, and any may be meant.
            return [files[path].symbols[0] for path in parts if len(parts) == 1]
    for matches in _matches(resolver, asker, key, tops):
        # A template that overrides another of its name extends that one.
        if others := [top for top in matches if top.file != asker.path]:
            nearest = max(others, key=lambda top: shared_depth(top.file, asker.path))
            formats = [top for top in others if folder_of(top.file) == folder_of(nearest.file)]
            return [t for t in formats if _endings(t.file) == _endings(asker.path)] or formats
    return []


def _matches(
    resolver: "Resolver", asker: File, key: str, tops: list[Symbol]
) -> Iterator[list[Symbol]]:
    """Groups of candidates, of which the first with a member counts."""
    if key.startswith(templates.ANYWHERE):
        name = key.removeprefix(templates.ANYWHERE)
        yield [top for top in tops if _before(top.file, name) is not None]
    elif key.startswith((templates.NEARBY, "../")):
        yield [top for top in tops if _before(top.file, step(folder_of(asker.path), key)) == ""]
        for views in (rule for rule in resolver.conventions if isinstance(rule, Views)):
            for folder in filter(None, views.nearby(asker)):
                yield from _matches(resolver, asker, f"{folder}/{key[2:]}", tops)
    else:
        folders = [(top, _before(top.file, key)) for top in tops]
        named = [(top, folder) for top, folder in folders if folder is not None]
        yield [top for top, folder in named if not folder or _ENDS_WITH_ROOT.search(folder)]
        # A project may keep its templates in a folder of any name.
        yield [top for top, _ in named if "/" in key and not ROOT.search(top.file)]


def _before(path: str, key: str) -> str | None:
    """The folders before a key in a path that ends with the key and perhaps more extensions."""
    start = path.rfind("/") - key.rfind("/")
    is_whole = start == 0 or (start > 0 and path[start - 1] == "/")
    return path[:start] if is_whole and f"{path}.".startswith(f"{key}.", start) else None


def _endings(path: str) -> str:
    return name_of(path).partition(".")[2]
