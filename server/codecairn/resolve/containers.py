"""What containers and wrappers hold."""

from typing import TYPE_CHECKING

from codecairn.resolve.members import type_name
from codecairn.resolve.spaces import is_library
from codecairn.resolve.values import (
    AS_CALLEE,
    Class,
    Instance,
    Library,
    Several,
    Value,
    concrete,
    each,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_TUPLE = "tuple"


class Containers:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._rules = resolver.rules

    def element(self, container: Value) -> Value:
        container = concrete(self._resolver.flows.expand(container))
        if type(container) is Several:
            return each(container, self.element)
        if (parts := self._parts(container)) is not None:
            return unite(parts)
        for chain in self._rules.iteration:
            value = container
            for method in chain:
                value = self._invoke(value, method)
            if value is not None:
                return value
        return self._argument(container, 0)

    def item(self, container: Value) -> Value:
        """`container[key]`."""
        container = concrete(self._resolver.flows.expand(container))
        if type(container) is Several:
            return each(container, self.item)
        if type(container) is Class:
            return container
        if (parts := self._parts(container)) is not None:
            return unite(parts)
        return self._invoke(container, self._rules.index_method) or self._argument(container, -1)

    def part(self, container: Value, position: int) -> Value:
        container = concrete(self._resolver.flows.expand(container))
        if type(container) is Several:
            return each(container, self.part, position)
        if (parts := self._parts(container)) is not None:
            return parts[position] if position < len(parts) else None
        return self.item(container)

    def unwrap(self, wrapper: Value, names: tuple[str, ...]) -> Value:
        """The first type argument of a wrapper with one of these names; else the value itself."""
        if type(wrapper) is Several:
            return each(wrapper, self.unwrap, names)
        for ancestor in self._resolver.members.ancestors(wrapper):
            if type_name(ancestor) in names:
                return ancestor.arguments[0] if ancestor.arguments else None
        return wrapper

    def _invoke(self, value: Value, method: str) -> Value:
        if type(value) is Several:
            return each(value, self._invoke, method)
        found = self._resolver.members.declared(value, method, AS_CALLEE) if method else None
        return self._resolver.calls.result(found)

    def _argument(self, container: Value, position: int) -> Value:
        for ancestor in self._resolver.members.ancestors(container):
            if ancestor.arguments and (type(ancestor) is not Instance or is_library(ancestor.type)):
                return ancestor.arguments[position]
        return None

    def _parts(self, value: Value) -> tuple[Value, ...] | None:
        """Of a tuple, or of a type that derives from one whose parts are known."""
        for ancestor in self._resolver.members.ancestors(value):
            is_tuple = type(ancestor) is Library and ancestor.name == _TUPLE
            if is_tuple and (ancestor.arguments or ancestor is value):
                return ancestor.arguments
        return None
