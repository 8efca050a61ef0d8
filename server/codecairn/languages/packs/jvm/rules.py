"""The traits of Java and Kotlin, and how their library types convert."""

from collections.abc import Sequence
from pathlib import Path

from codecairn.facts.spaces import namespace
from codecairn.languages.rules import NamespaceRules, Project

_STANDARD = (
    "java.io",
    "java.lang",
    "java.util",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "java.util.function",
    "java.util.stream",
    "java.lang.ref",
    "kotlin",
    "kotlin.collections",
    "kotlinx.coroutines",
    "kotlinx.coroutines.flow",
)
_WIDENING = ("byte", "short", "int", "long", "float", "double")
_BOXES = {
    "Byte": "byte",
    "Short": "short",
    "Integer": "int",
    "Long": "long",
    "Float": "float",
    "Double": "double",
    "Character": "char",
    "Boolean": "boolean",
}
PRIMITIVES = frozenset(_BOXES.values())
#: Types whose every subtype and supertype is known.
_CLOSED = frozenset([*_BOXES, *PRIMITIVES, "String", "Array", "Class"])
_ABOVE_CLOSED = ("Comparable", "Serializable", "Cloneable", "Type", "AnnotatedElement")


class JvmRules(NamespaceRules):
    family = "java"
    prelude = Path(__file__).with_name("prelude.txt")
    implicit_members = True
    overloads = True
    closed_types = True
    separate_names = True
    extensions = True
    functional_interfaces = True
    factories = True
    package_docs = ("package-info",)
    string_type = "String"
    root_class = "Object"
    call_member = "invoke"
    index_method = "get"
    iteration = (("iterator", "next"),)

    def ambient(self, project: Project, path: str, package: str) -> Sequence[str]:
        return (namespace(self.family, "java.lang"), namespace(self.family))

    def prelude_name(self, library_name: str) -> str | None:
        package, _, name = library_name.rpartition(".")
        return name if package in _STANDARD else None

    def converts(self, given: str, wanted: str) -> bool | None:
        if wanted == "Object":
            return True
        # A library's constant or result is known by its own name, and not by its type's.
        is_constant = given.isupper() and given not in ("URI", "URL", "UUID")
        if is_constant or (given[:1].islower() and given not in PRIMITIVES):
            return None
        plain = _BOXES.get(given, given)
        if wanted in PRIMITIVES:
            if wanted in _WIDENING and plain in _WIDENING:
                return _WIDENING.index(plain) <= _WIDENING.index(wanted)
            return plain == wanted or (plain == "char" and wanted in _WIDENING[2:])
        if wanted in _CLOSED:
            return plain == _BOXES.get(wanted)
        if given in _CLOSED:
            return wanted in _ABOVE_CLOSED or (wanted == "Number" and plain in _WIDENING)
        return False if given == "Object" else None
