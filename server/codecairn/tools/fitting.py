"""Makes a result safe to send: valid UTF-8, and small enough that no client cuts it blindly."""

from collections.abc import Callable
from typing import Any, cast

import msgspec
from msgspec.json import encode
from msgspec.structs import replace

from codecairn.base.errors import for_reader
from codecairn.files.text import well_formed
from codecairn.tools.spec import Arguments, R, Tool

MAX_RESULT_BYTES = 10_000

_TEXT_LENGTHS = (8000, 6000, 4000, 3000, 2000, 1000, 500, 250, 120)


def cleaned(result: R) -> R:
    """A lone surrogate, as from a file name that is not UTF-8, would end the connection."""
    try:
        encode(result)
    except UnicodeEncodeError:
        return cast(R, _with_texts(result, well_formed))
    return result


def fitted(tool: Tool[Any, R], arguments: Arguments, result: R) -> R:
    """Cut between rows, the bulkiest list first. Texts are shortened only if that is not enough."""
    if _excess(result) <= 0:
        return result
    result = _without_last_rows(tool, arguments, result)
    whole = result
    for length in _TEXT_LENGTHS:
        if _excess(result) <= 0:
            break
        result = _shortened(whole, length)
    return result


def _without_last_rows(tool: Tool[Any, R], arguments: Arguments, result: R) -> R:
    if not tool.sections:
        return result
    asked = getattr(arguments, "section", None)
    paged = asked if asked in tool.sections else tool.sections[0]
    rows = {name: getattr(result, name) or () for name in tool.sections}
    sizes = {name: [len(encode(row)) + 1 for row in rows[name]] for name in rows}
    weights = {name: sum(sizes[name]) for name in rows}
    cut = result
    # The notes about the cut take room too, so measure again until everything fits.
    while (excess := _excess(cut)) > 0:
        # One row of the paged list stays, or paging would never advance.
        while excess > 0 and (spare := [n for n in sizes if len(sizes[n]) > (n == paged)]):
            name = max(spare, key=weights.__getitem__)
            size = sizes[name].pop()
            weights[name] -= size
            excess -= size
        kept = {name: len(sizes[name]) for name in rows if len(sizes[name]) < len(rows[name])}
        cut = _keeping(result, kept, paged, arguments)
        if excess > 0:
            break
    return cut


def _keeping(result: R, kept: dict[str, int], paged: str, arguments: Arguments) -> R:
    changes: dict[str, Any] = {}
    notes = []
    for name, count in kept.items():
        rows = getattr(result, name)
        changes[name] = rows[:count]
        if name == paged and hasattr(arguments, "offset"):
            changes["next_offset"] = arguments.offset + count
            advice = f"pass offset={changes['next_offset']} for more"
        elif hasattr(arguments, "section"):
            advice = f'pass section="{name}" to page it'
        else:
            advice = "narrow the question for the rest"
        cut = f"`{name}` was cut from {len(rows)} rows to {count} to fit"
        # An editor's lists show how many rows are left, and fetch them.
        if note := for_reader(f"{cut}; {advice}.", shell=f"{cut}.", editor=""):
            notes.append(note)
    return replace(result, notes=(*result.notes, *notes), **changes)


def _shortened(result: R, length: int) -> R:
    short: R = _with_texts(result, lambda t: t if len(t) <= length else f"{t[:length]}…")
    if short == result:
        return result
    note = f"Texts over {length} characters were shortened to fit, and end in …"
    return replace(short, notes=(*short.notes, note))


def _excess(result: msgspec.Struct) -> int:
    return len(encode(result)) - MAX_RESULT_BYTES


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list | tuple):
        return type(value)(_with_texts(item, change) for item in value)
    if isinstance(value, dict):
        return {_with_texts(key, change): _with_texts(item, change) for key, item in value.items()}
    if isinstance(value, msgspec.Struct):
        return replace(value, **_with_texts_in(value, change))
    return value


def _with_texts_in(struct: msgspec.Struct, change: Callable[[str], str]) -> dict[str, Any]:
    return {name: _with_texts(getattr(struct, name), change) for name in struct.__struct_fields__}
