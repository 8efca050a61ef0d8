"""Spring's properties, which Quarkus and Micronaut share, and .NET's `appsettings.json`."""

import re

from codecairn.base.words import split_words
from codecairn.facts.symbols import STATIC, Symbol, is_type
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.settings.environment import CAPITALS, ENVIRONMENT
from codecairn.languages.keys import KeyReader, Keys, KeySpace, Span
from codecairn.languages.packs.configuration import APP_SETTINGS, SPRING, entries_in

PROPERTY = KeySpace("property", "setting", "spring property", is_settable=True, is_open=True)
APP_SETTING = KeySpace("appsettings", "setting", "appsettings", is_settable=True, is_open=True)

_PLACEHOLDER = re.compile(rb"\$\{([A-Za-z][\w.-]*)([:}])")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|_")
_GETTERS = ("getProperty", "getRequiredProperty", "containsProperty")
_APP_SETTING = re.compile(
    rb"""[cC]onfig(?:uration)?\s*(?:\[|\.(?:Get(?:Required)?(?:Value|Section)(?:<[^>(]*>)?"""
    rb"""|(GetConnectionString))\()"([\w:]+)"(?=\s*[]),])"""
)


def _canonical(key: str) -> str:
    """Spring takes `maxSize`, `max_size` and `max-size` for one name."""
    return _HUMP.sub("-", re.sub(r"\[\d+\].*", "", key)).lower()


def _read_file(keys: Keys) -> None:
    language = "properties" if keys.path.endswith(".properties") else "yaml"
    for entry in entries_in(language, keys.source):
        if not entry.has_keys and "-" not in entry.path:
            # Quarkus sets a key for one profile as `%dev.key`.
            key = re.sub(r"^%[\w,-]+\.", "", ".".join(entry.path))
            keys.define(PROPERTY, _canonical(key), entry.key, end=entry.end)
    for found in keys.scan(_PLACEHOLDER):
        _use_placeholder(keys, found)


def _use_placeholder(keys: Keys, found: re.Match[bytes]) -> None:
    name, at = found[1].decode(), Span(*found.span(1))
    if CAPITALS.fullmatch(name):
        keys.use(ENVIRONMENT, name, at)
    else:
        keys.use(PROPERTY, _canonical(name), at, is_required=found[2] == b"}")


def _read_code(keys: Keys) -> None:
    for annotation in keys.syntax.of_kind(Kind.DECORATOR):
        # MyBatis writes a statement's parameters in the same way.
        if annotation.name not in ("Select", "Insert", "Update", "Delete"):
            for found in _PLACEHOLDER.finditer(keys.source, annotation.start, annotation.end):
                _use_placeholder(keys, found)
    for call in keys.calls(*_GETTERS):
        if call.receiver and "env" in call.receiver.name.lower() and call.arguments:
            _use(keys, "", call.arguments[0])
    for call in keys.calls("ConditionalOnProperty", "ConfigProperty"):
        prefix, names = call.keyword("prefix"), _first(call, "name", "value")
        for name in (names.all("item") or [names]) if names else ():
            _use(keys, keys.text(prefix).rstrip(".") + "." if prefix else "", name)
    for call in keys.calls("ConfigurationProperties"):
        if (prefix := _first(call, "prefix", "value")) and (text := keys.text(prefix)):
            _bind(keys, text, keys.symbols[keys.symbol_after(call)])


def _first(call: Node, *keywords: str) -> Node | None:
    return call.keyword(*keywords) or next(iter(call.arguments), None)


def _use(keys: Keys, prefix: str, name: Node) -> None:
    if CAPITALS.fullmatch(text := keys.text(name)):
        keys.use(ENVIRONMENT, text, name)
    elif text:
        keys.use(PROPERTY, _canonical(prefix + text), name)


def _bind(keys: Keys, prefix: str, owner: Symbol, outer: tuple[Symbol, ...] = ()) -> None:
    """Each field reads the key of its name, or the keys of its type if that is in this file."""
    types = {symbol.name: symbol for symbol in keys.symbols if is_type(symbol)}
    for field in keys.symbols if is_type(owner) and owner not in outer else ():
        is_own = field.kind in ("field", "property") and keys.symbols[field.parent] is owner
        if is_own and not field.flags & STATIC and split_words(field.name):
            key = f"{prefix}.{field.name}"
            inner = [
                types[word] for word in re.findall(r"[\w<]+", field.signature) if word in types
            ]
            if inner and inner[0].kind != "enum":
                _bind(keys, key, inner[0], (*outer, owner))
            else:
                keys.use(PROPERTY, _canonical(key), keys.span_of(field))


def _read_app_settings(keys: Keys) -> None:
    for entry in entries_in("json", keys.source):
        if "-" not in entry.path:
            keys.define(APP_SETTING, ":".join(entry.path), entry.key, end=entry.end)


def _read_configuration(keys: Keys) -> None:
    for found in keys.scan(_APP_SETTING):
        key = "ConnectionStrings:" * bool(found[1]) + found[2].decode()
        keys.use(ENVIRONMENT if CAPITALS.fullmatch(key) else APP_SETTING, key, Span(*found.span(2)))


FILES = KeyReader(read=_read_file, languages=("properties", "yaml"), paths=rf"{SPRING}\.\w+$")
CODE = KeyReader(
    read=_read_code,
    languages=("java",),
    hints=('"${', '"\\${', "Property(", "@ConfigurationProperties"),
)
JSON = KeyReader(read=_read_app_settings, languages=("json",), paths=APP_SETTINGS)
CSHARP = KeyReader(read=_read_configuration, languages=("csharp",), needs="onfig", scans=True)
