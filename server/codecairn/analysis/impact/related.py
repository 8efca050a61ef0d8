"""The same field on the other side of a boundary: in another language, layer or spelling."""

import re
from collections.abc import Iterator

from codecairn.base.inflection import singular
from codecairn.base.words import split_words, word_set
from codecairn.facts.symbols import ASSIGNED, LOCAL, Symbol
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import rules_of

_FIELD_KINDS = ("field", "property")
#: A field's name on the wire: in a Go tag, a pydantic alias, or an annotation.
_ALIAS = re.compile(
    r"""(?:\bjson:|alias ?= ?|\b(?:rename|data_key) ?= ?|"""
    r"""\b(?:JsonProperty(?:Name)?|Serial(?:ized)?Name)\((?:value ?= ?)?)["'](\w+)"""
)
_INITIALISMS = word_set("id url uri api http ip json html uuid sql")
#: Words that say what a type is for, and not what it describes.
_ROLES = word_set(
    "abstract base create update public in out input output request response dto model schema "
    "serializer form entity external internal props params data type read patch new view"
)


def related_fields(graph: Graph, field: Symbol) -> list[Symbol]:
    """A name of one word is too common to go by, so then the types' names must agree as well."""
    if field.kind not in _FIELD_KINDS or not field.parent or field.flags & LOCAL:
        return []
    names = [field.name, *_aliases(graph, field)]
    spellings = {spelling for name in names for spelling in _spellings(name)}
    found = {other for name in spellings for other in graph.named(name)}
    is_distinct = any(len(split_words(name)) > 1 for name in names)
    if is_distinct:
        found.update(_aliased_as(graph, names))
    subject, family = _subject(field), rules_of(graph.files[field.file]).family

    def is_related(other: Symbol) -> bool:
        file = graph.files[other.file]
        if other.kind not in _FIELD_KINDS or other.flags & (LOCAL | ASSIGNED) or file.is_test:
            return False
        is_across = other.name != field.name or rules_of(file).family != family
        is_own = (other.file, other.parent) == (field.file, field.parent)
        is_alike = bool(subject) and subject == _subject(other)
        return not is_own and (is_alike or (is_distinct and is_across))

    return sorted(filter(is_related, found), key=lambda s: (_subject(s) != subject, s.file, s.line))


def _subject(field: Symbol) -> frozenset[str]:
    """What the field's type describes: `user`, for both `UserPublic` and `UserCreateRequest`."""
    owner = field.qualified.split(".")[-2:-1]
    return frozenset(map(singular, set(split_words("".join(owner))) - _ROLES))


def _spellings(name: str) -> set[str]:
    if not (words := split_words(name)):
        return {name}
    titled = [word.title() for word in words]
    shouted = [word.upper() if word in _INITIALISMS else word.title() for word in words]
    joined = ("".join(parts) for w in (titled, shouted) for parts in (w, [words[0], *w[1:]]))
    return {name, "_".join(words), *joined}


def _aliases(graph: Graph, field: Symbol) -> list[str]:
    lines = graph.files[field.file].text.split("\n", field.end_line)
    first = field.start_line - 1
    while first and lines[first - 1].lstrip().startswith("#["):  # Rust's attributes
        first -= 1
    return _ALIAS.findall("\n".join(lines[first : field.end_line]))


def _aliased_as(graph: Graph, names: list[str]) -> Iterator[Symbol]:
    """The fields that have one of these names only as an alias."""
    for name in names:
        files = [graph.files[t.path] for t in graph.texts.holding(name) if t.path in graph.files]
        for file in (file for file in files if not file.is_test):
            text = file.text
            for alias in _ALIAS.finditer(text) if f'"{name}' in text or f"'{name}" in text else ():
                if alias[1] == name:
                    line = text.count("\n", 0, alias.start()) + 1
                    near = (s for s in file.symbols if s.start_line - 1 <= line <= s.end_line)
                    yield from [s for s in near if s.kind in _FIELD_KINDS][:1]
