"""Django: a model's managers stand for its query sets, whose rows are instances of the model."""

from codecairn.base.words import word_set
from codecairn.facts.edges import FRAMEWORK
from codecairn.frameworks.django.models import ModelConvention
from codecairn.resolve.members import Ancestor
from codecairn.resolve.values import (
    AS_CALLEE,
    Class,
    Instance,
    Library,
    Several,
    Value,
    concrete,
    doubt,
    each,
)

_MANAGERS = frozenset({"objects", "_default_manager", "_base_manager"})
_GIVES_ROW = word_set("get create first last latest earliest aget acreate afirst alast")
_GIVES_ROW_AND_FLAG = frozenset({"get_or_create", "update_or_create"})
_GIVES_QUERY_SET = word_set(
    "all alias annotate db_manager defer difference distinct exclude extra filter get_queryset "
    "intersection none only order_by prefetch_related reverse select_for_update select_related "
    "union using iterator"
)


class DjangoOrm(ModelConvention):
    """Django may be a library, or lie in the project: then calls link to its `QuerySet`."""

    methods = _GIVES_ROW | _GIVES_ROW_AND_FLAG | _GIVES_QUERY_SET | {"as_manager"}

    def member(self, value: Value, name: str, want: int) -> Value:
        if type(value) is Class:
            model = concrete(value.instance)
            if name in _MANAGERS and self.derives(model, "Model"):
                return doubt(self.query_set(model), FRAMEWORK)
        elif self._is_manager(value):
            found = self.resolver.members.declared(self.query_set(None), name, want)
            return doubt(found, FRAMEWORK)
        return None

    def result(self, receiver: Value, method: str) -> Value:
        if type(receiver) is Several:
            return each(receiver, self.result, method)
        if type(receiver) is Class:
            is_set = method == "as_manager" and self.derives(receiver.instance, "QuerySet")
            return doubt(receiver.instance, FRAMEWORK) if is_set else None
        subject = concrete(receiver)
        if self._is_manager(subject):
            if self.resolver.members.declared(subject, method, AS_CALLEE) and method in _GIVES_ROW:
                return None
            row = subject.arguments[0] if type(subject) is Instance and subject.arguments else None
            subject = receiver = self.query_set(row)
        if not isinstance(subject, Ancestor) or not self.derives(subject, "QuerySet"):
            return None
        row = subject.arguments[0] if subject.arguments else None
        if method in _GIVES_ROW_AND_FLAG:
            return doubt(Library("tuple", (row, None)), FRAMEWORK)
        return doubt(row if method in _GIVES_ROW else receiver, FRAMEWORK)

    def _is_manager(self, value: Value) -> bool:
        return self.derives(value, "Manager")
