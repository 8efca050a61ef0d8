"""What a pack tells the resolver: its language's traits, and how imports find files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from codecairn.base.paths import without_extension
from codecairn.ecosystems.ecosystem import Files
from codecairn.facts.spaces import file_space, namespace
from codecairn.facts.symbols import RECEIVER, Symbol

#: The flag of an extension that is for references to its type, as `impl Trait for &Type` is.
FOR_REFERENCES = RECEIVER


class Project(Files, Protocol):
    """The other files, with their symbols."""

    def members(self, space: str, name: str) -> Sequence[Symbol]:
        """The symbols of one name in a space, in the order of their paths."""

    def signature(self, symbol: Symbol) -> str:
        """Read through this, a change to it is followed."""


class Located(NamedTuple):
    """Where an import leads: a space, then the names to look up from there."""

    space: str
    names: tuple[str, ...] = ()
    sure: bool = True


class Rules:
    """The defaults suit a language in which each file is a module."""

    #: Languages of one family can call each other, and share one `Rules` object.
    family = ""
    #: Declarations of the standard library's generic types, written in the language itself.
    #: They give types to expressions and are never the target of an edge.
    prelude: Path | None = None
    #: The pack whose extractor reads the prelude, if not the one named as the family.
    prelude_language = ""

    #: A bare name in a method can mean a member of the class.
    implicit_members = False
    #: A call picks among functions of one name by its arguments, also across base classes.
    overloads = False
    #: A field and a method may share a name, so a call looks past the field.
    separate_names = False
    #: Members are added to a type from outside it, by symbols of the kind "extension".
    extensions = False
    #: A mixin's code uses the members of the types that `Builder.mix_in` names as its hosts.
    mixins = False
    #: A call in a type's body may define methods for it: see `Builder.note_macro`.
    macros = False
    #: An untyped parameter or field takes the types that are passed or assigned to it.
    flows = False
    #: A type implements an interface by having its methods.
    structural = False
    #: The standard types that keep what their argument requires, if there are others that do not
    #: and that the prelude reads as their argument all the same, as it does `Partial<T>`.
    strict_wrappers: tuple[str, ...] = ()
    #: An interface with one abstract method is a function type.
    functional_interfaces = False
    #: Scope is followed well enough that a name found nowhere must be a library's.
    complete_scopes = True
    #: A name can stand for a namespace. Without them, one question fewer is asked of each name.
    has_namespaces = True
    #: The namespaces around the file's own are in scope too.
    nested_namespaces = False
    #: Calling a type runs a constructor. Otherwise it converts or wraps a value, and is no call.
    constructs = True
    #: The build decides which definitions exist, so `in_force` is asked about every name.
    conditional = False
    #: The build's options are only guessed, so a choice between twins is never certain.
    guesses_build = False
    #: A macro can wrap items in a condition. It is among their decorators, and UNUSUAL if the
    #: condition fails.
    conditional_macros = False
    #: Extensions are Rust's `impl` blocks, and a call picks among their methods of one name.
    impls = False
    #: A static member and an instance's may share a name, and the receiver picks between them.
    separate_statics = False
    #: Much code has no types, so an unknown receiver is often an object of the project.
    untyped = False
    #: A value has only the members of its declared type, so a library's has none of the project's.
    closed_types = False
    #: Calling a type may run the `call_member` of its companion object.
    factories = False
    #: What starts the name of an operator that may be defined outside its operands' types.
    operator_prefix = ""
    #: A top-level variable is called as a function is, if a call or a library made its value.
    callable_variables = False

    #: Without their endings, the names of files that are imported by their folder's name.
    package_files: tuple[str, ...] = ()
    #: Likewise, further files whose top comment describes their folder.
    package_docs: tuple[str, ...] = ()
    string_type = "string"
    #: Methods that act as constructors, besides symbols of the kind "constructor".
    constructors: tuple[str, ...] = ()
    #: The library class that every class derives from, if the pack names it. It has no fields.
    root_class = ""
    #: Library classes that give those deriving from them next to no members.
    empty_bases: tuple[str, ...] = ()
    #: Methods that any use of their type may run, with no call written.
    type_hooks: tuple[str, ...] = ()
    #: Top-level functions that importing their module may run.
    import_hooks: tuple[str, ...] = ()
    #: The member that a module or an instance stands for when it is called.
    call_member = ""
    index_method = ""
    #: Chains of methods that lead from a container to its element; the first that works is used.
    #: Otherwise the element is the first type argument of a library's type.
    iteration: tuple[tuple[str, ...], ...] = ()
    #: The method whose result answers for members that a type lacks, as Rust's `deref` does.
    delegate_method = ""

    def space(self, path: str, package: str) -> str:
        """Where a file's top-level symbols go, unless they are private."""
        return file_space(path)

    def ambient(self, project: Project, path: str, package: str) -> Sequence[str]:
        """Further spaces in scope with no import, after wildcard imports and before the prelude."""
        return ()

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        """What the specifier in a `Module` term names. None means a library."""
        return None

    def imported_name(self, specifier: str) -> str:
        """The name of the function or class that a `Module` term stands for, if it does."""
        return ""

    def submodule(self, project: Project, space: str, name: str) -> str | None:
        """The module that `name` reaches from another, when that has no such member."""
        return None

    def unimported(self, project: Project, path: str, name: str) -> Located | None:
        """The module that a name means when nothing in scope has it, as a Rust crate's does."""
        return None

    def is_included(self, path: str) -> bool:
        """Whether a file's text becomes part of others, which then see its private definitions."""
        return False

    def in_force(self, project: Project, symbols: Sequence[Symbol], path: str) -> Sequence[Symbol]:
        """Of one name's symbols, those that are compiled along with `path`, which may be ""."""
        return symbols

    def is_doubtful(self, symbols: Sequence[Symbol], path: str) -> bool:
        """With `guesses_build`: whether `path` is more likely built with none of these."""
        return False

    def exports(self, name: str) -> bool:
        """Whether a wildcard import brings this name along."""
        return True

    def is_constructor(self, function: Symbol) -> bool:
        return function.kind == "constructor" or function.name in self.constructors

    def is_builtin(self, name: str) -> bool:
        """Whether the language supplies a name that no code defines or imports."""
        return False

    def is_record(self, marks: Sequence[str]) -> bool:
        """Whether a class with these decorators and library bases must be given its fields."""
        return True

    def prelude_name(self, library_name: str) -> str | None:
        """The prelude's name for something imported from the standard library."""
        return None

    def converts(self, given: str, wanted: str) -> bool | None:
        """Whether one library type is accepted for another of a different name. None: unknown."""
        return None

    def module_name(self, project: Project, path: str, package: str) -> str:
        """What comes before a symbol's qualified name in its full dotted path."""
        return package or without_extension(path).replace("/", ".")


class NamespaceRules(Rules):
    """For a language whose files add to named packages, and whose imports name those."""

    def space(self, path: str, package: str) -> str:
        return namespace(self.family, package)

    def ambient(self, project: Project, path: str, package: str) -> Sequence[str]:
        parts = package.split(".") if self.nested_namespaces else []
        outer = (".".join(parts[:length]) for length in range(len(parts) - 1, 0, -1))
        return [namespace(self.family, dotted) for dotted in (*outer, "")] if package else ()

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        """The specifier is a dotted path from the global namespace."""
        return Located(namespace(self.family), tuple(filter(None, specifier.split("."))))

    def module_name(self, project: Project, path: str, package: str) -> str:
        return package
