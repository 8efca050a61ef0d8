"""A model's columns, finders and scopes, and the strings that name its attributes."""

from codecairn.base.inflection import class_name, plural, snake_case
from codecairn.base.paths import name_of
from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts.edges import FRAMEWORK, READ, WRITE, via_named
from codecairn.facts.roles import role_by_place
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import HIDDEN, REMOVAL, Symbol
from codecairn.frameworks.eloquent.migrations import COLUMNS, DROPPED
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.records import RecordConvention, argument_value, type_of
from codecairn.resolve.by_name import types_named
from codecairn.resolve.conventions import Called, Meaning, Word
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_VALUE,
    Class,
    Instance,
    Library,
    Named,
    Value,
    alternatives,
    concrete,
    doubt,
)

_SCOPE, _ATTRIBUTE = via_named("scope"), via_named("attribute")
_COLUMN, _NAMED = via_named("column"), via_named("field name")
_QUERY = "Eloquent.Builder"

_GIVES_QUERY = word_set(
    "query newQuery where orWhere whereIn whereNotIn whereNull whereNotNull whereHas has with "
    "withCount withTrashed onlyTrashed orderBy orderByDesc latest oldest select take skip limit "
    "when distinct groupBy factory whereBetween whereDate orWhereIn addSelect"
)
_GIVES_ROW = word_set(
    "find findOrFail first firstOrFail firstWhere sole create forceCreate make firstOrCreate "
    "firstOrNew updateOrCreate"
)
_RELATIONS = word_set("hasOne hasMany belongsTo belongsToMany morphOne morphMany morphToMany")
# Calls that take a column: first, in any position, or as the keys of an array.
_READS_FIRST = word_set(
    "where orWhere whereNot whereIn orWhereIn whereNotIn whereNull orWhereNull whereNotNull "
    "whereBetween whereDate whereLike firstWhere orderBy orderByDesc latest oldest value sum avg "
    "min max getAttribute getOriginal isDirty wasChanged"
)
_READS_ALL = word_set("select addSelect pluck groupBy only makeHidden makeVisible")
_WRITES_FIRST = word_set("increment decrement setAttribute")
_READS_KEYS = word_set("where orWhere firstWhere firstOrCreate firstOrNew updateOrCreate")
_WRITES_KEYS = word_set("create forceCreate make new fill forceFill update insert")
#: Calls that take the name of a relation's method.
_LOADS = word_set("with load loadMissing withCount has whereHas orWhereHas whereDoesntHave")
#: A model's own lists of attributes.
_LISTS = word_set("fillable guarded hidden visible appends dates casts attributes")
_BASES = ("Eloquent.Model", "Foundation.Auth.User", "Relations.Pivot")


class Eloquent(RecordConvention):
    methods = _GIVES_QUERY | _GIVES_ROW
    functions = _RELATIONS
    affixes = ("scope", "attribute")
    takers = frozenset().union(
        _READS_FIRST, _READS_ALL, _WRITES_FIRST, _READS_KEYS, _WRITES_KEYS, _LOADS, _LISTS
    )

    def member(self, value: Value, name: str, want: int) -> Value:
        if (model := self._model(value)) is None:
            return None
        if want == AS_CALLEE:
            return doubt(self._method(model, "scope" + name[:1].upper() + name[1:]), _SCOPE)
        if want == AS_VALUE and type(concrete(value)) is Instance:
            accessor = doubt(self._accessor(model, name), _ATTRIBUTE)
            return accessor or doubt(self._column(model, name), _COLUMN) or self._cast(model, name)
        return None

    def result(self, receiver: Value, method: str) -> Value:
        if (model := self._model(receiver)) is None or self._method(model, method):
            return None
        row = Instance(model)
        return doubt(row if method in _GIVES_ROW else Library(_QUERY, (row,)), FRAMEWORK)

    def returned(self, call: Called) -> Value:
        other = self._model(argument_value(call, 0)) if call.is_on_self else None
        return doubt(Library(_QUERY, (Instance(other),)), FRAMEWORK) if other else None

    def called(self, variable: str, asker: str) -> Value:
        model = self._model_named(variable.replace("_", ""), asker)
        return Instance(model) if model else None

    def word(self, word: Word) -> Meaning | None:
        name, before = word.site.name, word.site.before
        if role_by_place(word.owner.file) == "migrations" or not (access := _access(word)):
            return None
        around = self.class_around(word.owner)
        own = Instance(around) if around else None
        model = self._model(word.call.receiver if word.site.call else own)
        if word.taker in _LOADS:
            found = self._method(model, name) if model and not before else None
            return Meaning(doubt(found, _NAMED))
        if before:  # as in `pages.name`
            model = self._model_named(class_name(before.rstrip(".")), word.owner.file)
        if model is None:
            return None
        found = self.own_member(model, name)
        if (
            found is None
            or found.symbols[0].flags & HIDDEN
            or "@" not in self.lookup.signature(found.symbols[0])
        ):
            found = self._column(model, name) or self._accessor(model, name)
        return Meaning(doubt(found, _NAMED), access)

    def kept_in(self, field: Symbol) -> Value:
        is_documented = self.lookup.signature(field).startswith("@property")
        if not is_documented or not (model := self._model(Instance(self.lookup.parent(field)))):
            return None
        return self.member(Instance(model), field.name, AS_VALUE)

    def _cast(self, model: Symbol, name: str) -> Value:
        """The method that gives an `Attribute` of this name."""
        method = self._method(model, _camel_case(name))
        is_cast = method and self.lookup.signature(method.symbols[0]).endswith("Attribute")
        return doubt(method, _ATTRIBUTE) if is_cast else None

    def _accessor(self, model: Symbol, name: str) -> Named | None:
        return self._method(model, f"get{name.title().replace('_', '')}Attribute")

    def _column(self, model: Symbol, name: str) -> Named | None:
        """As the latest migration that adds or drops it has it. Their names begin with a date."""
        table = self.lookup.remember((model, "eloquent table"), self._table, model)
        spaces = (key_space(COLUMNS.name), key_space(DROPPED.name))
        columns = (column for space in spaces for column in self.lookup.members(space, name))
        own = [column for column in columns if self.lookup.parent(column).name == table]
        if len({column.space for column in own}) > 1:
            self.lookup.members(key_space(), name)  # only this list changes when two swap places
        last = max(own, key=lambda s: (name_of(s.file), s.line, s.column), default=None)
        return Named((last,), Instance(model)) if last and last.kind != REMOVAL else None

    def _table(self, model: Symbol) -> str:
        if named := self.own_member(model, "table"):
            value = self.initialiser(named.symbols[0])
            if type(term := value.evaluator.terms[value.expr]) is op.String:
                return term.text
        return plural(snake_case(model.name))

    def _model_named(self, name: str, asker: str) -> Symbol | None:
        found = [s for s in types_named(self.resolver, name, asker) if self._model(Instance(s))]
        return found[0] if len(found) == 1 else None

    def _method(self, model: Symbol, name: str) -> Named | None:
        found = self.resolver.members.declared(Class(Instance(model)), name, AS_CALLEE)
        return found if type(found) is Named else None

    def _model(self, value: Value) -> Symbol | None:
        """The model that a value is, is a row of, or queries."""
        for option in alternatives(value):
            if type(option) is Library and option.name == _QUERY and option.arguments:
                value = option.arguments[0]
        model = type_of(value)
        is_model = model and self.lookup.remember((model, "eloquent"), self._is_model, model)
        return model if is_model else None

    def _is_model(self, owner: Symbol) -> bool:
        return any(name.replace("\\", ".").endswith(_BASES) for name in self.base_names(owner))


def _camel_case(name: str) -> str:
    return name[:1] + name.title().replace("_", "")[1:]


def _access(word: Word) -> int:
    """READ or WRITE if the word stands where an attribute's name is taken, and otherwise 0."""
    taker, slot = word.taker, word.site.slot
    if not word.site.call:
        return READ if taker in _LISTS and not slot else 0
    if not slot.isdigit():
        return 0
    if taker in _LOADS:
        return READ if slot == "0" or not word.is_key else 0
    if word.is_key:
        is_write = taker in _WRITES_KEYS or (slot == "1" and taker.endswith(("Create", "New")))
        return WRITE if is_write else READ if taker in _READS_KEYS else 0
    if taker in _READS_ALL or (taker in _READS_FIRST and slot == "0"):
        return READ
    return WRITE if taker in _WRITES_FIRST and slot == "0" else 0


ELOQUENT = Framework(name="eloquent", family="php", conventions=(Eloquent,))
