"""Which languages there are, and which one a file is written in."""

import importlib
import pkgutil
import posixpath
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from types import MappingProxyType

import codecairn.languages.packs as pack_modules
from codecairn.base.paths import name_of
from codecairn.languages.pack import Pack
from codecairn.languages.parsing import load_grammar

_SCRIPT_EXTENSIONS = ("", ".cgi", ".fcgi", ".command", ".wsgi")


@cache
def packs() -> dict[str, Pack]:
    found: dict[str, Pack] = {}
    for module in pkgutil.iter_modules(pack_modules.__path__, pack_modules.__name__ + "."):
        for pack in getattr(importlib.import_module(module.name), "PACKS", ()):
            found[pack.name] = pack
    return found


@cache
def pack_for(language: str) -> Pack:
    """As `packs()[language]`. If a module is named for the language, no other is imported."""
    module = f"{pack_modules.__name__}.{language}"
    own = getattr(importlib.import_module(module), "PACKS", ()) if find_spec(module) else ()
    return next((pack for pack in own if pack.name == language), None) or packs()[language]


def language_for(path: str, extensions: Mapping[str, str] = MappingProxyType({})) -> str | None:
    """`extensions` is the user's own map, which comes first."""
    name = name_of(path)
    suffix = name[name.rfind(".") :].lower()
    chosen = extensions.get(suffix) or extensions.get(name)
    if chosen in packs():
        return chosen
    return _usual_language(path, name, suffix)


@lru_cache(maxsize=1024)  # it is asked several times while a file is read
def _usual_language(path: str, name: str, suffix: str) -> str | None:
    for pattern, language in _by_path():
        if pattern.search(path):
            return language
    return _by_extension().get(name) or (_by_extension().get(suffix) if "." in name else None)


def may_be_source(path: str) -> bool:
    """Whether a file that has no language by its path may have one by its first line."""
    extension = posixpath.splitext(path)[1].lower()
    return extension in _SCRIPT_EXTENSIONS or extension in _shared_extensions()


def language_of(path: str, text: str, extensions: Mapping[str, str]) -> str | None:
    """By the path if that tells, else by how the text starts."""
    if (language := language_for(path, extensions)) or not may_be_source(path):
        return language
    if not text.startswith("#!"):
        start = text[:200].lstrip()
        return next(
            (p.name for p in packs().values() if p.opening and start.startswith(p.opening)), None
        )
    # `env` and its options may come first, as in `#!/usr/bin/env -S uv run --script`.
    for word in text[2:200].partition("\n")[0].split():
        for pack in packs().values():
            if pack.interpreters and re.fullmatch(pack.interpreters, name_of(word)):
                return pack.name
    return None


def dialect_of(language: str, source: bytes) -> str:
    """The language of a text, given that of its path: an `.html` file may be a template."""
    choose = packs()[language].dialect
    return (choose and choose(source)) or language


def grammar_problem(language: str) -> str:
    """Why a language's grammar does not load, or "" if it does."""
    pack = packs()[language]
    try:
        load_grammar(pack.grammar or pack.name)
    except Exception as error:
        return f"the {language} grammar failed to load: {error}"
    return ""


@cache
def _by_extension() -> dict[str, str]:
    return {extension: pack.name for pack in packs().values() for extension in pack.extensions}


@cache
def _shared_extensions() -> set[str]:
    return {extension for pack in packs().values() for extension in pack.shared_extensions}


@cache
def _by_path() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pack.paths), pack.name) for pack in packs().values() if pack.paths]
