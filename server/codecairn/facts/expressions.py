"""Expressions, reduced to what decides their type and shared by every language.

A file's expressions form one flat table. An expression is a tuple of an operator and its
operands, and refers to other expressions by their index in the table. Local variables do not
appear: the extractor replaces each use with the expression that the variable holds there.
A type annotation becomes the expression for *a value of that type*.
"""

from typing import Any, Final, TypeAlias

Expr: TypeAlias = int
Term: TypeAlias = tuple[Any, ...]

#: The first entry of every table: a value that nothing is known about.
UNKNOWN: Final[Expr] = 0

# Operators. Operands are expressions unless the comment says otherwise.
NOTHING: Final = 0
NAME: Final = 1  # text, index of the enclosing symbol: a name that no local binds
ATTR: Final = 2  # object, text
CALL: Final = 3  # callee, arguments, their keywords ("" positional, "*" and "**" spread) or ()
NEW: Final = 4  # as CALL, where the callee must be a type
STRING: Final = 5  # text
LIBRARY: Final = 6  # type's name, type arguments: an instance of a type that the language supplies
SYMBOL: Final = 7  # index of a symbol of this file
MODULE: Final = 8  # specifier (text): what an import names
SELF: Final = 9  # index of the class or extension: the receiver, also the type `Self`
SUPER: Final = 10  # index of the class
TYPED: Final = 11  # expression that names a type, type arguments: an instance of that type
CLASS_OF: Final = 12  # instance: its class as a value
TYPE_VARIABLE: Final = 13  # text, bound
FUNCTION: Final = 14  # parameter types, result: a lambda or a function type
UNION: Final = 15  # alternatives
FIRST: Final = 16  # alternatives: the first of them that is known
GUESS: Final = 17  # value: known by inference that could be wrong
INDEX: Final = 18  # container, key
ELEMENT: Final = 19  # container: what iterating over it yields
PART: Final = 20  # tuple or sequence, position (a number)
UNWRAP: Final = 21  # wrapper, type's names: its first type argument if it is one of those
PARAMETER: Final = 22  # index of the function, parameter's name (text): it has no declared type
EXPECTED: Final = 23  # callee, other arguments, keywords, position (a number): parameter's type
PARAMETER_OF: Final = 24  # function type, position (a number)
RECORD: Final = 25  # names (texts), values: an object literal or a structural type
SAME: Final = 26  # value: stands in for a local that was used before its binding was seen
NULL: Final = 27  # None, null or nil: adds nothing to a union
IMPLICIT: Final = 28  # as ATTR, but calls the member as the language does, leaving no site
QUALIFIER: Final = 29  # name: read as a type or a module, as what stands before `::` is
APPLIED: Final = 30  # generic function or type, the type arguments written after it
WITHIN: Final = 31  # object, text, fallback: the member if a declaration gives the object one
MERGED: Final = 32  # objects: one that has the members of each, the first taking precedence
THROUGH: Final = 33  # callee, trait: where several traits have the method, this one's

#: Each operator's operands: `e` an expression, `E` several, `s` a symbol's index, `.` plain data.
OPERANDS: Final = {
    NOTHING: "",
    NAME: ".s",
    ATTR: "e.",
    CALL: "eE.",
    NEW: "eE.",
    STRING: ".",
    LIBRARY: ".E",
    SYMBOL: "s",
    MODULE: ".",
    SELF: "s",
    SUPER: "s",
    TYPED: "eE",
    CLASS_OF: "e",
    TYPE_VARIABLE: ".e",
    FUNCTION: "Ee",
    UNION: "E",
    FIRST: "E",
    GUESS: "e",
    INDEX: "ee",
    ELEMENT: "e",
    PART: "e.",
    UNWRAP: "e.",
    PARAMETER: "s.",
    EXPECTED: "eE..",
    PARAMETER_OF: "e.",
    RECORD: ".E",
    SAME: "e",
    NULL: "",
    IMPLICIT: "e.",
    QUALIFIER: "e",
    APPLIED: "eE",
    THROUGH: "ee",
    WITHIN: "e.e",
    MERGED: "E",
}
