"""One module for each framework: its routes, its commands and its resolution rules.

A module here is found by its `Framework` value, so there is no list to add it to. `kit` holds
what they are written with.
"""

import importlib
import pkgutil
import re
from functools import cache

from codecairn.frameworks.kit.framework import Framework
from codecairn.languages.keys import KeyReader
from codecairn.languages.registry import packs
from codecairn.resolve.conventions import Convention


@cache
def all_frameworks() -> tuple[Framework, ...]:
    return tuple(value for value in _declared() if isinstance(value, Framework))


def conventions_for(family: str) -> list[type[Convention]]:
    """The resolution rules for a family of languages."""
    return [rule for f in all_frameworks() if f.family == family for rule in f.conventions]


def key_readers(language: str, path: str) -> list[KeyReader]:
    """Those that may find something in a file."""
    return [r for r in _key_readers(language) if not r.paths or re.search(r.paths, path)]


@cache
def _key_readers(language: str) -> tuple[KeyReader, ...]:
    pack = packs()[language]
    return tuple(
        reader
        for reader in (value for value in _declared() if isinstance(value, KeyReader))
        if {language, pack.rules.family} & {*reader.languages}
        or (not reader.languages and pack.has_links)
    )


@cache
def _declared() -> list[Framework | KeyReader]:
    names = (found.name for found in pkgutil.walk_packages(__path__, f"{__name__}."))
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return list(dict.fromkeys(v for v in values if isinstance(v, Framework | KeyReader)))
