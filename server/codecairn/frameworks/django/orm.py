"""Django: a model's managers stand for its query sets, whose rows are instances of the model."""

from codecairn.facts.edges import FRAMEWORK
from codecairn.facts.spaces import file_space
from codecairn.facts.symbols import Symbol
from codecairn.languages.vocabulary import word_set
from codecairn.resolve.conventions import Convention
from codecairn.resolve.members import Ancestor, full_type_name, type_name
from codecairn.resolve.values import (
    AS_TYPE,
    Class,
    Instance,
    Library,
    Named,
    Several,
    Space,
    Value,
    concrete,
    doubt,
    each,
)

_MANAGERS = frozenset({"objects", "_default_manager", "_base_manager"})
_GIVES_ROW = frozenset({"get", "create", "first", "last", "latest", "earliest"})
_GIVES_ROW_AND_FLAG = frozenset({"get_or_create", "update_or_create"})
_GIVES_QUERY_SET = word_set(
    "all alias annotate db_manager defer difference distinct exclude extra filter get_queryset "
    "intersection none only order_by prefetch_related reverse select_for_update select_related "
    "union using"
)
_QUERY_SET = "django.db.models.QuerySet"


class DjangoOrm(Convention):
    """Django may be a library, or lie in the project: then calls link to its `QuerySet`."""

    methods = _GIVES_ROW | _GIVES_ROW_AND_FLAG | _GIVES_QUERY_SET | {"as_manager"}

    def member(self, value: Value, name: str, want: int) -> Value:
        if type(value) is Class:
            model = concrete(value.instance)
            if name in _MANAGERS and self._derives(model, "Model"):
                return doubt(self._query_set(model), FRAMEWORK)
        elif self._is_manager(value):
            found = self.resolver.members.declared(self._query_set(None), name, want)
            return doubt(found, FRAMEWORK)
        return None

    def result(self, receiver: Value, method: str) -> Value:
        if type(receiver) is Several:
            return each(receiver, self.result, method)
        if type(receiver) is Class:
            is_set = method == "as_manager" and self._derives(receiver.instance, "QuerySet")
            return doubt(receiver.instance, FRAMEWORK) if is_set else None
        subject = concrete(receiver)
        if self._is_manager(subject):
            return doubt(self._query_set(None), FRAMEWORK) if method in _GIVES_QUERY_SET else None
        if not isinstance(subject, Ancestor) or not self._derives(subject, "QuerySet"):
            return None
        row = subject.arguments[0] if subject.arguments else None
        if method in _GIVES_ROW_AND_FLAG:
            return doubt(Library("tuple", (row, None)), FRAMEWORK)
        return doubt(row if method in _GIVES_ROW else receiver, FRAMEWORK)

    def _is_manager(self, value: Value) -> bool:
        return self._derives(value, "Manager")

    def _derives(self, value: Value, name: str) -> bool:
        value = concrete(value)
        if type(value) is Library:
            return value.name == _QUERY_SET and name == "QuerySet"
        if type(value) is not Instance:
            return False
        return name in (self.lookup.remember((value.type, "orm"), self._roles, value.type) or ())

    def _roles(self, symbol: Symbol) -> frozenset[str]:
        """The names of the classes of Django's ORM in a type's lineage."""
        roles = set()
        for ancestor in self.resolver.members.lineage(symbol):
            if isinstance(ancestor, Instance):
                if "django/db/models/" in ancestor.type.file:
                    roles.add(ancestor.type.name)
            elif full_type_name(ancestor).startswith("django."):
                name = type_name(ancestor)
                roles.add("Model" if name.startswith("Abstract") else name)
        return frozenset(roles)

    def _query_set(self, model: Value) -> Value:
        symbol = self.lookup.remember("django's QuerySet", self._own_query_set)
        return Instance(symbol, (model,)) if symbol else Library(_QUERY_SET, (model,))

    def _own_query_set(self) -> Symbol | None:
        for path in self.lookup.files_named("query.py"):
            if path.endswith("django/db/models/query.py"):
                found = self.resolver.names.export(Space(file_space(path)), "QuerySet", AS_TYPE)
                return found.symbols[0] if type(found) is Named else None
        return None
