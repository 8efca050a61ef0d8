"""JSON Schemas for tools, with no `$ref`, union or null: some clients drop a tool that has one."""

from functools import cache
from typing import Any

from msgspec import NODEFAULT, Struct, inspect

Schema = dict[str, Any]

SEQUENCES = (inspect.ListType, inspect.VarTupleType)
_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}


def schema_of(struct: type[Struct]) -> Schema:
    return _schema(struct_type(struct), ())


@cache
def struct_type(struct: type[Struct]) -> inspect.StructType:
    described = plain_type(inspect.type_info(struct))
    assert isinstance(described, inspect.StructType)
    return described


def plain_type(declared: inspect.Type) -> inspect.Type:
    """The type without its metadata and its `| None`."""
    return _layers(declared)[-1]


def metadata(declared: inspect.Type) -> dict[str, Any]:
    """A type's `description`, and whatever was passed as `Meta(extra=...)`."""
    found: dict[str, Any] = {}
    for layer in reversed(_layers(declared)):
        if isinstance(layer, inspect.Metadata):
            found |= (layer.extra_json_schema or {}) | (layer.extra or {})
    return found


def _layers(declared: inspect.Type) -> list[inspect.Type]:
    if isinstance(declared, inspect.Metadata):
        return [declared, *_layers(declared.type)]
    if isinstance(declared, inspect.UnionType):
        members = [each for each in declared.types if not isinstance(each, inspect.NoneType)]
        if len(members) == 1:
            return _layers(members[0])
    return [declared]


def _schema(declared: inspect.Type, enclosing: tuple[type, ...]) -> Schema:
    schema = _shape(plain_type(declared), enclosing)
    if description := metadata(declared).get("description"):
        schema["description"] = description
    return {key: value for key, value in schema.items() if value is not None}


def _shape(kind: inspect.Type, enclosing: tuple[type, ...]) -> Schema:
    match kind:
        case inspect.BoolType():
            return {"type": "boolean"}
        case inspect.StrType():
            return {"type": "string", "minLength": kind.min_length, "maxLength": kind.max_length}
        case inspect.IntType():
            return {"type": "integer", "minimum": kind.ge, "maximum": kind.le}
        case inspect.FloatType():
            return {"type": "number", "minimum": kind.ge, "maximum": kind.le}
        case inspect.LiteralType():
            return {"type": _SCALARS[type(kind.values[0])], "enum": list(kind.values)}
        case inspect.ListType() | inspect.VarTupleType():
            items = _schema(kind.item_type, enclosing)
            bounds = {"minItems": kind.min_length, "maxItems": kind.max_length}
            return {"type": "array", "items": items, **bounds}
        case inspect.DictType():
            return {"type": "object", "additionalProperties": _schema(kind.value_type, enclosing)}
        case inspect.StructType() if kind.cls in enclosing:
            return {"type": "object"}
        case inspect.StructType():
            return _object(kind, (*enclosing, kind.cls))
    raise TypeError(f"{kind} has no flat schema")


def _object(kind: inspect.StructType, enclosing: tuple[type, ...]) -> Schema:
    properties = {}
    for field in kind.fields:
        properties[field.encode_name] = schema = _schema(field.type, enclosing)
        if field.default is not NODEFAULT and field.default and schema["type"] != "array":
            schema["default"] = field.default
    required = [field.encode_name for field in kind.fields if field.required]
    return {"type": "object", "properties": properties, "required": required or None}
