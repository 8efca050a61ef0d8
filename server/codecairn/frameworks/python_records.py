"""The keywords and strings that name fields in dataclasses, attrs and pydantic."""

from codecairn.base.words import word_set
from codecairn.facts.edges import READ, WRITE, via_named
from codecairn.facts.symbols import ASSIGNED, Symbol
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.records import RecordConvention, argument_value, type_of
from codecairn.resolve.conventions import Called, Meaning, Word
from codecairn.resolve.values import Library, Named, Value, alternatives, doubt

_NAMED, _PRIVATE = via_named("field name"), via_named("private field")
_ATTRS = ("attr.", "attrs.")

#: `replace(point, x=1)`, and `getattr(point, "x")`.
_COPIES = word_set("replace evolve")
_REFLECTS = {"getattr": READ, "hasattr": READ, "setattr": WRITE, "delattr": WRITE}
#: Decorators whose strings name fields of the class around them.
_VALIDATORS = word_set("validator field_validator field_serializer validates")
#: Methods of a record, and the keywords under which they take fields. "" is their own keywords.
_METHODS = {
    "_replace": ("",),
    "model_construct": ("",),
    "model_copy": ("update",),
    "model_validate": ("update",),
    "model_dump": ("include", "exclude"),
    "model_dump_json": ("include", "exclude"),
}


class PythonRecords(RecordConvention):
    takers = frozenset({*_COPIES, *_REFLECTS, *_VALIDATORS, *_METHODS})

    def word(self, word: Word) -> Meaning | None:
        taker, slot, call = word.taker, word.site.slot, word.call
        is_keyword, owner, access = word.is_key and not slot, None, WRITE
        if word.site.before or not word.site.call:
            return None
        if taker in _REFLECTS and slot == "1" and not word.is_key:
            owner, access = type_of(argument_value(call, 0)), _REFLECTS[taker]
        elif taker in _COPIES and is_keyword and _is_from_library(call):
            owner = type_of(argument_value(call, 0))
            if owner and (private := self.filled(owner, word.site.name)):
                return Meaning(private, WRITE)
        elif taker in _VALIDATORS and slot.isdigit():
            owner, access = self.class_around(word.owner), READ
        elif slot in _METHODS.get(taker, ()):
            owner, access = type_of(call.receiver), READ if "dump" in taker else WRITE
        return Meaning(doubt(self.own_member(owner, word.site.name), _NAMED), access)

    def filled(self, record: Symbol, keyword: str) -> Value:
        """attrs takes `_size` as `size`."""
        field = self.own_member(record, f"_{keyword}")
        if field is None or field.symbols[0].kind != "field" or field.symbols[0].flags & ASSIGNED:
            return None
        marks = self.decorators(self.lookup.parent(field.symbols[0]))
        is_attrs = any(type(m) is Library and m.name.startswith(_ATTRS) for m in marks)
        has_alias = "alias=" in self.lookup.signature(field.symbols[0])
        is_written = has_alias or self.own_member(record, "__init__")
        return doubt(field, _PRIVATE) if is_attrs and not is_written else None


def _is_from_library(call: Called) -> bool:
    return not any(type(callee) is Named for callee in alternatives(call.callee))


PYTHON_RECORDS = Framework(name="python records", family="python", conventions=(PythonRecords,))
