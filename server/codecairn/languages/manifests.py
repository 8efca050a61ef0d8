"""Reads the formats that manifests are written in. Both raise ValueError for broken text."""

import json
import re
from typing import Any

_STRING = r'("(?:[^"\\\n]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_TOO_DEEP = "nested too deeply"


def parse_json(text: str) -> dict[str, Any]:
    """An object, which may have comments and trailing commas."""
    # A comment's line ends stay, so that an error names the right line.
    bare = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    try:
        data = json.loads(_TRAILING_COMMA.sub(r"\1", bare), strict=False) if bare.strip() else {}
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg} (at line {error.lineno})") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if not isinstance(data, dict):
        raise ValueError("not a JSON object")
    return data


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
