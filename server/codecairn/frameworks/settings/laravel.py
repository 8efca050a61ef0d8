"""Laravel's configuration and translations: files that return an array, named by their path."""

import re

from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.settings.translations import TRANSLATION
from codecairn.languages.keys import KeyReader, Keys, KeySpace

CONFIG = KeySpace("laravel config", "setting", "laravel config", is_settable=True, is_open=True)

_CONFIG_FILE = r"(?:^|/)[cC]onfig/([\w-]+)\.php$"
_LANGUAGE_FILE = r"(?:^|/)lang/en/([\w/-]+)\.php$"
_GETTERS = ("get", "has", "string", "integer", "boolean", "array", "float")


def _read_array(keys: Keys) -> None:
    for space, pattern in ((CONFIG, _CONFIG_FILE), (TRANSLATION, _LANGUAGE_FILE)):
        if file := re.search(pattern, keys.path):
            for statement in keys.syntax.root.children:
                if statement.kind == Kind.RETURN and (array := statement.child("value")):
                    _define(keys, space, file[1], array)


def _define(keys: Keys, space: KeySpace, prefix: str, array: Node) -> None:
    for pair in array.all("item"):
        key, value = pair.child("key"), pair.child("value")
        if key and value and key.kind == Kind.STRING:
            keys.define(space, f"{prefix}.{key.text}", key, end=pair.end)
            _define(keys, space, f"{prefix}.{key.text}", value)


def _read_uses(keys: Keys) -> None:
    for call in keys.calls("config", "set", *_GETTERS):
        taker = call.receiver or call
        if taker.name not in ("config", "Config") or not call.arguments:
            continue
        # `config(['app.debug' => true])` sets.
        first = call.arguments[0]
        given = [pair.child("key") for pair in first.all("item")] or [first]
        for key in (key for key in given if key and key.kind == Kind.STRING and not key.children):
            if re.fullmatch(r"[\w-]+(?:\.[\w-]+)+", key.text):
                is_write = call.name == "set" or key is not first
                is_required = not is_write and len(call.arguments) == 1 and call.name != "has"
                keys.use(CONFIG, key.text, key, is_write=is_write, is_required=is_required)


ARRAYS = KeyReader(read=_read_array, languages=("php",), paths=f"{_CONFIG_FILE}|{_LANGUAGE_FILE}")
USES = KeyReader(read=_read_uses, languages=("php",), hints=("config(", "Config::"))
