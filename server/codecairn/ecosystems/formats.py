"""Reads the formats that manifests are written in. A parser raises ValueError for broken text."""

import re
from configparser import ConfigParser
from configparser import Error as ConfigError
from typing import TYPE_CHECKING, Any

# Parsers are imported when first used, which spares most worker processes all of them.
if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_TOO_DEEP = "nested too deeply"
_DEEPEST = 200


def parse_json(text: str) -> dict[str, Any]:
    """An object, which may have comments and trailing commas. Only comments make an empty one."""
    import pyjson5

    try:
        data = pyjson5.decode(text, maxdepth=_DEEPEST)
    except pyjson5.Json5NestingTooDeep:
        raise ValueError(_TOO_DEEP) from None
    except pyjson5.Json5Exception as error:
        message = str(error.message)
        if message.startswith("No JSON data"):
            return {}
        # The library gives an offset, and quotes what it expected as bytes.
        problem, _, rest = re.sub(r"b'([^']*)'| U\+\w+", r"\1", message).partition(" near ")
        line = text.count("\n", 0, max(0, int(rest.partition(",")[0] or 0) - 1)) + 1
        raise ValueError(f"{problem} at line {line}") from None
    if not isinstance(data, dict):
        raise ValueError("not a JSON object")
    return data


def parse_ini(text: str) -> ConfigParser:
    config = ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    try:
        config.read_string(text, "setup.cfg")
    except ConfigError as error:
        raise ValueError(" ".join(error.message.split())) from None
    return config


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def parse_xml(text: str) -> "Element":
    """With the namespaces taken off its tags."""
    from xml.etree import ElementTree

    try:
        # The text is decoded already, whatever its declaration says.
        root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", text))
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def table_at(data: object, *keys: str) -> dict[str, Any]:
    """The table at a path of keys. Empty if something else is there."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def list_at(data: object, key: str) -> list[Any]:
    value = table_at(data).get(key)
    return value if isinstance(value, list) else []


def text_at(data: object, key: str) -> str:
    value = table_at(data).get(key)
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
