"""Laravel's Eloquent: finders, scopes, and the properties that a model's methods supply."""

from codecairn.facts.edges import FRAMEWORK, via_named
from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.records import RecordConvention, argument_value, type_of
from codecairn.languages.vocabulary import word_set
from codecairn.resolve.conventions import Called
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
_QUERY = "Eloquent.Builder"

_GIVES_QUERY = word_set(
    "query newQuery where orWhere whereIn whereNotIn whereNull whereNotNull whereHas has with "
    "withCount withTrashed onlyTrashed orderBy orderByDesc latest oldest select take skip limit "
    "when distinct groupBy"
)
_GIVES_ROW = word_set(
    "find findOrFail first firstOrFail firstWhere sole create forceCreate make firstOrCreate "
    "firstOrNew updateOrCreate"
)
_RELATIONS = word_set("hasOne hasMany belongsTo belongsToMany morphOne morphMany morphToMany")
_BASES = ("Eloquent.Model", "Foundation.Auth.User", "Relations.Pivot")


class Eloquent(RecordConvention):
    methods = _GIVES_QUERY | _GIVES_ROW
    functions = _RELATIONS

    def member(self, value: Value, name: str, want: int) -> Value:
        if (model := self._model(value)) is None:
            return None
        if want == AS_CALLEE:
            return doubt(self._method(model, "scope" + name[:1].upper() + name[1:]), _SCOPE)
        if want == AS_VALUE and type(concrete(value)) is Instance:
            accessor = self._method(model, f"get{name.title().replace('_', '')}Attribute")
            return doubt(accessor, _ATTRIBUTE)
        return None

    def result(self, receiver: Value, method: str) -> Value:
        if (model := self._model(receiver)) is None or self._method(model, method):
            return None
        row = Instance(model)
        return doubt(row if method in _GIVES_ROW else Library(_QUERY, (row,)), FRAMEWORK)

    def returned(self, call: Called) -> Value:
        other = self._model(argument_value(call, 0)) if call.is_on_self else None
        return doubt(Library(_QUERY, (Instance(other),)), FRAMEWORK) if other else None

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


ELOQUENT = Framework(name="eloquent", family="php", conventions=(Eloquent,))
