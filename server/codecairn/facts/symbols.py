"""What one file says by itself: its symbols, its expressions and the sites that use a name.

Lines count from 1. Columns count UTF-8 bytes from 0.
"""

from typing import Final

from msgspec import Struct

from codecairn.facts.expressions import UNKNOWN, Expr, Term

CALLABLE_KINDS: Final = frozenset({"function", "method", "constructor", "macro"})
TYPE_KINDS: Final = frozenset({"class", "struct", "interface", "trait", "enum", "object", "type"})
VALUE_KINDS: Final = frozenset({"field", "property", "constant", "variable", "variant"})
# Further kinds are "module" (a namespace written in a file), "file" (a file's top level, the first
# symbol of every file), "import", "extension", "mixing" (a type's use of a mixin), and whatever a
# definitions-only language names.
#: The kind of a hidden key that undoes an earlier one, as a dropped column does.
REMOVAL: Final = "removal"

# Flags of a symbol.
HIDDEN: Final = 1  # serves resolution only: imports, aliases, `impl` blocks, the top level
PRIVATE: Final = 2  # other files cannot name it
LOCAL: Final = 4  # defined inside a function
STATIC: Final = 8  # a member that takes no instance
RECEIVER: Final = 16  # the first parameter is the receiver, as Python's `self` is
ABSTRACT: Final = 32  # a method that implementations must supply
DECLARATION: Final = 64  # a prototype or overload signature, with its body elsewhere
ASSIGNED: Final = 128  # a field known only from assignments to it
CLASS_RECEIVER: Final = 256  # the receiver is the class, as with `@classmethod`
MIXIN: Final = 512  # a module that is also a type, as in Ruby
UNUSUAL: Final = 1024  # compiled only for another platform or with a non-default option
GLOBAL: Final = 2048  # in the global namespace, wherever the rest of its file is
UNEXPORTED: Final = 4096  # only some modules see it, so a wildcard import takes it last
TYPES_ONLY: Final = 8192  # a wildcard import that brings no functions or values
FORWARDS: Final = 16384  # a trait's method that calls its type's own of that name
EXPLICIT: Final = 32768  # implements an interface's member, and is reached only through that
KEYED: Final = 1 << 20  # defines or uses a key, such as a setting's; its facts give its `space`
EXTENDS: Final = 1 << 26  # a method that calls the one that it overrides
COMPONENT: Final = 1 << 27  # a field that a record's generated constructor would take
REQUIRED: Final = 1 << 28  # such a field with no default, or one that a BUILDS site must give
PARAMETER: Final = 1 << 29  # a field that is declared as a constructor's parameter
COMPLETE: Final = 1 << 30  # a constructor that fills every required field

# Flags of a parameter.
OPTIONAL: Final = 1
REST: Final = 2  # takes any further positional arguments
REST_KEYWORDS: Final = 4
KEYWORD_ONLY: Final = 8
POSITIONAL_ONLY: Final = 16

# Kinds of site, and of the edge that a site becomes.
CALLS: Final = 0
REFERS: Final = 1  # a function or class used as a value
IMPORTS: Final = 2
INHERITS: Final = 3
OVERRIDES: Final = 4  # has no site: a method to the one that it overrides or implements
# These become REFERS edges if they turn out to name something.
KEYWORD: Final = 8  # a keyword argument, or a key of a map that is given as an argument
LITERAL: Final = 9  # a name in a string or a symbol
WORDS: Final = (KEYWORD, LITERAL)
#: A literal that must give every required field of the type `expr`. It becomes no edge. `call` is
#: a `Record` of the names given, or of their positions, and `outer` is any constructor's call.
BUILDS: Final = 10


class Symbol(Struct, array_like=True, omit_defaults=True, eq=False, weakref=True):
    """A definition. Compared by identity; use `id` across versions of a file."""

    name: str
    kind: str
    qualified: str  # dotted, within the file: `QuerySet.get`
    line: int  # of the name
    column: int
    start_line: int  # with decorators
    end_line: int
    parent: int  # index of the enclosing symbol, 0 at the top level, -1 for the top level itself
    flags: int = 0
    signature: str = ""
    doc: str = ""  # the opening paragraphs, cut short
    key: int = 0  # from qualified name, kind and a tie-breaker: unique in the file
    shape: int = 0  # digest of what it declares, without positions
    #: Digest of its text after the name, without white space. Memos store it, so it cannot change.
    content: int = 0
    # The rest depends on where the file is, and is set when the index takes it in.
    file: str = ""
    index: int = 0
    space: str = ""  # the scope that it is a member of
    id: int = 0  # from path and key, so unchanged while the symbol only moves within its file

    def spans(self, line: int) -> bool:
        return self.start_line <= line <= self.end_line


class Parameter(Struct, array_like=True, omit_defaults=True, frozen=True, gc=False):
    name: str
    type: Expr = UNKNOWN  # of one element, for a REST parameter
    flags: int = 0


class Detail(Struct, array_like=True, omit_defaults=True, gc=False):
    """The part of a symbol that is made of expressions."""

    #: Inferred: a variable's initialiser, a function's result, or a struct's fields as a `Record`.
    value: Expr = UNKNOWN
    type: Expr = UNKNOWN  # the same, declared; for an extension, the type extended
    parameters: tuple[Parameter, ...] | None = None  # None where they are not known
    #: Each an instance of the base. For a method that runs a block as another object's, that one.
    bases: tuple[Expr, ...] = ()
    decorators: tuple[Expr, ...] = ()  # also annotations and attributes
    generics: tuple[str, ...] = ()


class Site(Struct, array_like=True, omit_defaults=True, gc=False):
    """A use of a name that may become an edge. The position is that of the name."""

    kind: int
    expr: Expr  # for a call, the `Call` or `New` term
    name: str
    line: int
    column: int
    owner: int  # index of the innermost symbol around it
    access: int = 0  # WRITE, for a field that a literal or a constructor's keyword fills
    # The rest is for KEYWORD and LITERAL, whose `expr` is UNKNOWN.
    call: Expr = UNKNOWN  # that it is given to; UNKNOWN if it is assigned to the field `owner`
    slot: str = ""  # the position or keyword that it is given under, then any keys: "0", "a.b"
    before: str = ""  # what precedes it in its string: "-owner__" for `email` in "-owner__email"
    outer: Expr = UNKNOWN  # if `call` makes an object, the call that takes that: `filter(Q(…))`
    #: For an attribute that listens to an event, the line and column where its code ends.
    until: tuple[int, int] | None = None


class Head(Struct, array_like=True, gc=False):
    """The facts that most questions need."""

    symbols: list[Symbol]  # the top level first; a parent comes before its members
    package: str = ""  # as the file declares it, in languages that have such a clause
    errors: int = 0  # places that did not parse
    problem: str = ""  # why the facts are partial, if they are
    flows: bytes = b""  # where it passes and assigns values: see `facts.flows`


class Declarations(Struct, array_like=True, gc=False):
    """What other files may need of a file's body."""

    terms: list[Term]
    details: list[Detail]  # one for each symbol


class Body(Declarations, array_like=True, gc=False):
    """The facts that are unpacked on demand."""

    sites: list[Site]
    pieces: bytes = b""  # of a large file, what lets `languages.reuse` spare work after an edit


class Facts(Struct, gc=False):
    head: Head
    body: Body
    #: By a function's index, the local variables of each of its scopes. They are not stored.
    locals: dict[int, list[dict[str, Expr]]] = {}
    #: In a template, by offset, what each variable holds where it is read. Nor are these stored.
    reads: dict[int, Expr] = {}


def is_type(symbol: Symbol) -> bool:
    return symbol.kind in TYPE_KINDS or bool(symbol.flags & MIXIN)
