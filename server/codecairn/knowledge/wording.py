"""Fitting sentences into an entry. Every cut is marked."""

LONGEST_SUMMARY = 240


def shorten(text: str, length: int) -> str:
    """Cut between words, closing any code span that the cut left open."""
    if len(text) <= length:
        return text
    kept = text[: length - 2]
    kept = (kept.rpartition(" ")[0] if " " in kept[length // 2 :] else kept).rstrip(" ,")
    return f"{kept}…`" if kept.count("`") % 2 else f"{kept}…"
