"""Django's models: what their fields hold, and the members that it adds to them."""

import re

from codecairn.base.paths import shared_depth
from codecairn.facts import expressions as op
from codecairn.facts.edges import FRAMEWORK
from codecairn.facts.roles import role_by_place
from codecairn.facts.spaces import file_space, key_space
from codecairn.facts.symbols import ASSIGNED, KEYED, Symbol
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.records import RecordConvention, argument_value, type_of
from codecairn.languages.keys import KeyReader, Keys, KeySpace
from codecairn.resolve.by_name import types_named
from codecairn.resolve.conventions import Called
from codecairn.resolve.members import full_type_name, type_name
from codecairn.resolve.values import (
    AS_TYPE,
    AS_VALUE,
    SELF,
    Class,
    Instance,
    Library,
    Named,
    Space,
    Value,
    Variable,
    alternatives,
    concrete,
    doubt,
)

QUERY_SET = "django.db.models.QuerySet"

_REVERSE = KeySpace("django relation", "field", "related name")
_RELATION = re.compile(r"(ForeignKey|OneToOneField|ManyToManyField|ParentalKey)$")
_DERIVED = re.compile(r"(\w+)_id|get_(\w+)_display")
#: The library's classes that derive from `Model`, and those that derive from `Manager`.
_MODEL = re.compile(r"(?:django\..*\.Abstract\w+|.*[a-z]Model|treebeard\..*_Node)")
_MANAGER = re.compile(r"django\..*Manager(?:\.from_queryset)?(?:\(\))*")
_MOST_NAMESAKES = 40


def _read_related_names(keys: Keys) -> None:
    for call in keys.syntax.of_kind(Kind.CALL):
        name, statement = call.keyword("related_name"), call.parent
        field = keys.symbol_of(statement) if statement and statement.kind == Kind.ASSIGNMENT else 0
        if name and name.kind == Kind.STRING and name.text.isidentifier() and field:
            target = call.keyword("to") or next(iter(call.arguments), None)
            owner = keys.symbols[field].parent
            model = target.name.rpartition(".")[2] if target else ""
            model = {"self": keys.symbols[owner].name, "AUTH_USER_MODEL": "User"}.get(model, model)
            if owner:
                keys.member(_REVERSE, model, name, owner, keys.term(op.Symbol(field)))


RELATED_NAMES = KeyReader(read=_read_related_names, languages=("python",), hints=("related_name",))


class ModelConvention(RecordConvention):
    """Django may be a library, or lie in the project."""

    def derives(self, value: Value, name: str) -> bool:
        """Whether a value is an instance of one of the ORM's classes."""
        value = concrete(value)
        if type(value) is Library:
            return value.name == QUERY_SET and name == "QuerySet"
        if type(value) is not Instance:
            return False
        return name in (self.lookup.remember((value.type, "orm"), self._roles, value.type) or ())

    def model_of(self, value: Value) -> Symbol | None:
        """The model that a value is, is a row of, or queries."""
        for option in alternatives(concrete(value)):
            option = concrete(option)
            if isinstance(option, Instance | Library) and option.arguments:
                is_query = self.derives(option, "QuerySet") or self.derives(option, "Manager")
                option = option.arguments[0] if is_query else option
            if (model := type_of(option)) and self.derives(Instance(model), "Model"):
                return model
        return None

    def model_named(self, label: str, asker: str) -> Symbol | None:
        """By a label such as "shop.Order". A bare name means the nearest."""
        app, _, name = label.rpartition(".")
        found = types_named(self.resolver, name, asker)
        found = [s for s in found if not app or f"/{app}/" in f"/{s.file}"] or found[
            : len(found) == 1
        ]
        nearest = sorted(found, key=lambda s: (s.file != asker, -shared_depth(s.file, asker)))
        return next((s for s in nearest[:4] if self.derives(Instance(s), "Model")), None)

    def field(self, model: Symbol, name: str) -> Named | None:
        """A field by the name that a query uses: its own, its column's, or a related name."""
        found = self.own_member(model, name)
        declared = [s for s in found.symbols if not s.flags & ASSIGNED] if found else []
        if declared and declared[0].kind == "field":
            return Named(tuple(declared), Instance(model))
        if name.endswith("_id") and (key := self.field(model, name[:-3])):
            return key if self.related(key.symbols[0]) is not None else None
        reverse = self.lookup.members(key_space(_REVERSE.name), name)
        for symbol in reverse if len(reverse) <= _MOST_NAMESAKES else ():
            target = self.related(self._forward(symbol))
            if target and self._is_same_model(model, target):
                return Named((symbol,), Instance(model))
        return None

    def related(self, field: Symbol) -> Symbol | None:
        """The model at a relation's other end."""
        if field.flags & KEYED:
            return self.lookup.parent(field)
        return self.lookup.remember((field, "related"), self._related, field)

    def query_set(self, model: Value) -> Value:
        symbol = self.lookup.remember("django's QuerySet", self._own_query_set)
        return Instance(symbol, (model,)) if symbol else Library(QUERY_SET, (model,))

    def _forward(self, reverse: Symbol) -> Symbol:
        """The field that has this related name."""
        file = self.lookup.tables.file_of(reverse)
        term = self.lookup.body(file).terms[self.lookup.detail(reverse).type]
        return file.symbols[term.symbol] if type(term) is op.Symbol else reverse

    def _is_same_model(self, one: Symbol, other: Symbol) -> bool:
        """An abstract model's code sees the relations of the model that it is written for."""
        pairs = ((one, other), (other, one))
        return any(type_of(a) is y for x, y in pairs for a in self.resolver.members.lineage(x))

    def _related(self, field: Symbol) -> Symbol | None:
        call = self.initialiser(field)
        if not _RELATION.search(call.name):
            return None
        place: int | str = "to" if call.argument("to") else 0
        term = call.evaluator.terms[call.argument(place)]
        if isinstance(term, op.Attr | op.Name) and term.name == "AUTH_USER_MODEL":
            return self.model_named("User", field.file)
        if (label := call.text(place)) == "self":
            return self.lookup.parent(field)
        return (
            self.model_named(label, field.file) if label else type_of(argument_value(call, place))
        )

    def _roles(self, symbol: Symbol) -> frozenset[str]:
        """The names of the classes of Django's ORM in a type's lineage."""
        roles = set()
        for ancestor in self.resolver.members.lineage(symbol):
            if isinstance(ancestor, Instance):
                if "django/db/models/" in ancestor.type.file:
                    roles.add(ancestor.type.name)
            elif _MANAGER.fullmatch(name := full_type_name(ancestor)):
                roles.add("Manager")
            elif name.startswith(("django", "model_utils.", "mptt.", "treebeard.", "polymorphic.")):
                roles.add("Model" if _MODEL.fullmatch(name) else type_name(ancestor))
        return frozenset(roles)

    def _own_query_set(self) -> Symbol | None:
        for path in self.lookup.files_named("query.py"):
            if path.endswith("django/db/models/query.py"):
                found = self.resolver.names.export(Space(file_space(path)), "QuerySet", AS_TYPE)
                return found.symbols[0] if type(found) is Named else None
        return None


class DjangoModels(ModelConvention):
    functions = frozenset(
        {"get_model", "get_user_model", "get_object_or_404", "aget_object_or_404"}
    )

    def member(self, value: Value, name: str, want: int) -> Value:
        row = concrete(value)
        if type(row) is not Instance or not self.derives(row, "Model"):
            return None
        if (found := self.field(row.type, name)) is None and (derived := _DERIVED.fullmatch(name)):
            found = self.field(row.type, derived[1] or derived[2])
        if found is None and name.endswith("_set") and want == AS_VALUE:
            other = self.model_named(name.removesuffix("_set"), row.type.file)
            return doubt(self.query_set(Instance(other)), FRAMEWORK) if other else None
        return doubt(found, FRAMEWORK)

    def called(self, variable: str, asker: str) -> Value:
        found = types_named(self.resolver, variable.replace("_", ""), asker)
        is_model = len(found) == 1 and self.derives(Instance(found[0]), "Model")
        return Instance(found[0]) if is_model else None

    def held(self, field: Symbol) -> Value:
        owner = self.lookup.parent(field)
        if owner.kind != "class" or not self.derives(Instance(owner), "Model"):
            return None
        is_reverse = bool(field.flags & KEYED)
        if is_reverse and field.space != key_space(_REVERSE.name):
            return None
        call = self.initialiser(self._forward(field) if is_reverse else field)
        if kind := _RELATION.search(call.name):
            model = self.related(field)
            is_one = kind[1] == "OneToOneField" or (kind[1] != "ManyToManyField" and not is_reverse)
            row = Instance(model) if model else None
            return doubt(row if is_one else self.query_set(row), FRAMEWORK)
        return self._manager(call) if call.name.lower().endswith("manager") else None

    def returned(self, call: Called) -> Value:
        path = call.evaluator.file.path
        if call.name.endswith("_404"):
            model = self.model_of(argument_value(call, 0))
            return doubt(Instance(model) if model else None, FRAMEWORK)
        label = ".".join(filter(None, (call.text(0), call.text(1))))
        label = "User" if call.name == "get_user_model" else label
        # A migration is given a model as it once was.
        if not label or role_by_place(path) == "migrations":
            return None
        model = self.model_named(label, path)
        return doubt(Class(Instance(model)) if model else None, FRAMEWORK)

    def _manager(self, call: Called) -> Value:
        """A manager's rows are of the model that it is reached through."""
        for value in alternatives(call.evaluator.value(call.expr)):
            if type(value) is Library:
                return doubt(self.query_set(Variable(SELF)), FRAMEWORK)
            if type(value) is Instance and not value.arguments:
                return doubt(Instance(value.type, (Variable(SELF),)), FRAMEWORK)
        return None
