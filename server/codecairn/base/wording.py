"""Text as answers and messages show it."""

from collections.abc import Sequence


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, length: int) -> str:
    """At most `length` characters, of which the last shows a cut."""
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], limit: int, joint: str = ", ") -> str:
    """The first names, and how many were left out."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return joint.join(names[:limit]) + more
