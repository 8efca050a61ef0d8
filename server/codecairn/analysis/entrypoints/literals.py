"""What a string literal says, with its holes filled."""

import re
from collections.abc import Callable

_LITERAL = re.compile(r"""([A-Za-z@$]*)#*(["'`])(?:\2\2(?=.))?(.*?)\2(?:\2\2)?#*""", re.DOTALL)
_HOLE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_DOLLAR_HOLE = re.compile(r"\$\{([^{}]*)\}|\$([A-Za-z_]\w*)")
_PLAIN = re.compile(r"[\w.]{1,40}(?:\(\))?")


def string_of(word: str, language: str, fill: Callable[[str], str]) -> str | None:
    """None if the word is no string. `fill` gives the text for what is written in a hole."""
    if (literal := _LITERAL.fullmatch(word)) is None:
        return None
    prefix, quote, text = literal.groups()
    if "f" in prefix.lower() or "$" in prefix:
        return _HOLE.sub(lambda hole: fill(hole[1]) if hole[1] else hole[0][0], text)
    if language == "kotlin" or (quote == "`" and language != "go"):
        return _DOLLAR_HOLE.sub(lambda hole: fill(hole[1] or hole[2]), text)
    return text


def blank(written: str) -> str:
    """What stands for a part that is not known."""
    return "${" + (written if _PLAIN.fullmatch(written) else "…") + "}"
