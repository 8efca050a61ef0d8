"""Which languages there are, and which one a file is written in."""

import importlib
import pkgutil
import re
from collections.abc import Mapping
from functools import cache
from types import MappingProxyType

import codecairn.languages.packs as pack_modules
from codecairn.languages.pack import Pack
from codecairn.languages.parsing import load_grammar


@cache
def packs() -> dict[str, Pack]:
    found: dict[str, Pack] = {}
    for module in pkgutil.iter_modules(pack_modules.__path__, pack_modules.__name__ + "."):
        for pack in getattr(importlib.import_module(module.name), "PACKS", ()):
            found[pack.name] = pack
    return found


def language_for(path: str, extensions: Mapping[str, str] = MappingProxyType({})) -> str | None:
    """`extensions` is the user's own map, which comes first."""
    name = path.rpartition("/")[2]
    suffix = name[name.rfind(".") :].lower()
    chosen = extensions.get(suffix) or extensions.get(name)
    if chosen in packs():
        return chosen
    for pattern, language in _by_path():
        if pattern.search(path):
            return language
    return _by_extension().get(name) or (_by_extension().get(suffix) if "." in name else None)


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
def _by_path() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pack.paths), pack.name) for pack in packs().values() if pack.paths]
