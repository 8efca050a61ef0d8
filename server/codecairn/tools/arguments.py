"""Reads a call's arguments as generously as is safe: models and clients mistype them."""

import json
import math
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import inspect

from codecairn.base.errors import InvalidArgument, argument_name
from codecairn.base.wording import shortened
from codecairn.files.text import well_formed
from codecairn.tools.schemas import SEQUENCES, metadata, plain_type, struct_type
from codecairn.tools.spec import A

_TRUTH = {"true": True, "false": False, "1": True, "0": False}
_ABSENT = object()


def read_arguments(declared: type[A], raw: Mapping[str, Any]) -> tuple[A, list[str]]:
    """The arguments, and a note for each number that was clamped."""
    notes: list[str] = []
    try:
        return msgspec.convert(_fields(struct_type(declared), raw, "", notes), declared), notes
    except msgspec.ValidationError as error:
        what = str(error).replace("`$.", "`")
        raise InvalidArgument(what, "Correct it and try again.") from None


def _fields(kind: inspect.StructType, raw: Any, owner: str, notes: list[str]) -> dict[str, Any]:
    raw = _parsed(raw)
    fields = {field.encode_name: field for field in kind.fields}
    if not isinstance(raw, Mapping):
        raise _wrong(owner or "arguments", raw, f"an object with {', '.join(fields)}")
    prefix = f"{owner}." if owner else ""
    if unknown := [name for name in raw if name not in fields]:
        advice = f"Use only: {', '.join(fields)}." if fields else "This tool takes none."
        raise InvalidArgument(f"Unknown argument `{prefix}{str(unknown[0])[:60]}`", advice)
    values = {}
    for name, field in fields.items():
        value = _field(field, raw.get(name), prefix + name, notes)
        if value is not _ABSENT:
            values[name] = value
        elif field.required:
            meaning = metadata(field.type).get("description", "").rstrip(".")
            advice = f"Give it: {meaning}." if meaning else "Give it."
            raise InvalidArgument(f"The argument {argument_name(prefix + name)} is missing", advice)
    return values


def _field(field: inspect.Field, raw: Any, name: str, notes: list[str]) -> Any:
    kind = plain_type(field.type)
    if raw is None:
        return _ABSENT
    if raw == "" and not field.required and not isinstance(kind, (inspect.StrType, *SEQUENCES)):
        return "" if isinstance(kind, inspect.LiteralType) and "" in kind.values else _ABSENT
    if metadata(field.type).get("zero_is_default") and _number(raw, name) <= 0:
        return _ABSENT
    return _value(kind, raw, name, notes)


def _value(kind: inspect.Type, raw: Any, name: str, notes: list[str]) -> Any:
    match kind:
        case inspect.StrType():
            return _text(kind, raw, name)
        case inspect.BoolType():
            if (truth := _TRUTH.get(str(raw).strip().lower())) is None:
                raise _wrong(name, raw, "true or false")
            return truth
        case inspect.IntType() | inspect.FloatType():
            return _clamped(kind, raw, name, notes)
        case inspect.LiteralType():
            choices = {str(choice).lower(): choice for choice in kind.values}
            if (choice := choices.get(str(raw).strip().lower())) is None:
                raise _wrong(name, raw, f"one of {', '.join(filter(None, choices))}")
            return choice
        case inspect.ListType() | inspect.VarTupleType():
            items = _items(raw)
            if kind.max_length is not None and len(items) > kind.max_length:
                size = f"{len(items):,} items, and at most {kind.max_length:,} fit"
                what = f"{argument_name(name)} has {size}"
                raise InvalidArgument(what, "Send them in several calls.")
            of = plain_type(kind.item_type)
            return [_value(of, item, f"{name}[{at}]", notes) for at, item in enumerate(items)]
        case inspect.StructType():
            return _fields(kind, raw, name, notes)
    return raw


def _text(kind: inspect.StrType, raw: Any, name: str) -> str:
    if isinstance(raw, bool) or not isinstance(raw, str | int | float):
        raise _wrong(name, raw, "a string")
    text = str(raw)
    if kind.max_length is not None and len(text) > kind.max_length:
        size = f"{len(text):,} characters, and at most {kind.max_length:,} fit"
        what = f"{argument_name(name)} has {size}"
        raise InvalidArgument(what, "Shorten it.")
    if "\0" in text:
        raise InvalidArgument(f"{argument_name(name)} contains a NUL character", "Remove it.")
    return well_formed(text)


def _clamped(
    kind: inspect.IntType | inspect.FloatType, raw: Any, name: str, notes: list[str]
) -> float:
    number = _number(raw, name)
    if kind.ge is not None and number < kind.ge:
        notes.append(f"{argument_name(name)} was raised to its minimum, {kind.ge}.")
        number = kind.ge
    if kind.le is not None and number > kind.le:
        notes.append(f"{argument_name(name)} was lowered to its maximum, {kind.le}.")
        number = kind.le
    if isinstance(kind, inspect.FloatType):
        return float(number)
    if number != int(number):
        raise _wrong(name, raw, "a whole number")
    return int(number)


def _number(raw: Any, name: str) -> float:
    if type(raw) is int:
        return raw
    try:
        number = float(raw) if isinstance(raw, str | float) else math.nan
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise _wrong(name, raw, "a number")
    return number


def _items(raw: Any) -> list[Any]:
    """A list, which may have come as JSON text, or as its only item."""
    if isinstance(parsed := _parsed(raw), list | tuple):
        return list(parsed)
    return [] if raw == "" else [raw]


def _parsed(raw: Any) -> Any:
    try:
        return json.loads(raw) if isinstance(raw, str) else raw
    except (ValueError, RecursionError):
        return raw


def _wrong(name: str, raw: Any, expected: str) -> InvalidArgument:
    shown = shortened(json.dumps(raw, ensure_ascii=False, default=str), 60)
    return InvalidArgument(f"{argument_name(name)} cannot be {shown}", f"Give {expected}.")
