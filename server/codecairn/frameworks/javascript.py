"""The members that JavaScript gives functions and arrays, and that index signatures give objects.

These follow from the language, so they are as certain as the value that they are found on.
"""

from codecairn.facts.symbols import LOCAL
from codecairn.frameworks.kit.framework import Framework
from codecairn.resolve.conventions import Convention
from codecairn.resolve.spaces import inner_space
from codecairn.resolve.values import (
    AS_CALLEE,
    Class,
    Instance,
    Library,
    Named,
    Signature,
    Value,
    concrete,
    unite,
)


class JavaScriptObjects(Convention):
    def member(self, value: Value, name: str, want: int) -> Value:
        resolver = self.resolver
        value = concrete(value)
        if type(value) in (Named, Class, Signature):
            if name in ("call", "apply"):
                return value
            if name == "bind":
                return Signature((), value)
        if type(value) is Library and value.name == "tuple":
            array = resolver.builtin("Array", (unite(value.arguments),))
            return resolver.members.declared(array, name, want)
        if type(value) is Named and not value.symbols[0].flags & LOCAL:
            added = self.lookup.members(inner_space(value.symbols[0]), name)
            return resolver.names.select(added, want) if added else None
        if type(value) is Instance and value.type.name != "Array":
            indexer = resolver.members.declared(value, resolver.rules.index_method, AS_CALLEE)
            return resolver.calls.result(indexer)
        return None


JAVASCRIPT = Framework(name="javascript", family="typescript", conventions=(JavaScriptObjects,))
