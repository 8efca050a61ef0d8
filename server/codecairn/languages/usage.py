"""What counts as a use of a definition, though no code names it. `packs.usages` has each
language's, and a framework adds its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Habits:
    """A language's or a framework's. Each is a pattern, and an empty one matches nothing."""

    #: Found in the text of some manifest, if they hold in a project. Empty if they always do.
    required: str = ""
    #: By what is found in a path, the whole names that are looked for in such a file.
    loaded: Mapping[str, str] = field(default_factory=dict)
    #: The last names of the decorators that register nothing. Any other may.
    inert_decorators: str = ""
    #: By the whole name of a library's base that does not register its heirs, the members that
    #: it may look for. Any other base may register them, and may look for any member.
    inert_bases: Mapping[str, str] = field(default_factory=dict)
    #: The same for bases that do register their heirs.
    registering_bases: Mapping[str, str] = field(default_factory=dict)
    #: The last names of the functions that only make a value.
    inert_calls: str = ""
    #: Found in the paths of the templates that are rendered without being named.
    rendered: str = ""


@dataclass(frozen=True, kw_only=True)
class Usage:
    """Each string is a pattern, as in `Habits`. A heading is a definition's text up to its name."""

    habits: Habits = field(default_factory=Habits)
    #: Found in the heading of what only its own package can name, or matches the name of that.
    private_heading: str = ""
    private_name: str = ""
    #: Found in the heading, with the comment above it, of what is used from outside the code.
    used_heading: str = ""
    #: Found in the whole text of a definition that serves without being named.
    used_text: str = ""
    #: A private member cannot be one that a library looks for.
    enforces_privacy: bool = True
    #: A method overrides a library's only if its heading says so.
    marks_overrides: bool = False
    #: Why a public member that nothing names may yet be used, if that is always so.
    member_doubt: str = ""
    #: The same for a public type.
    type_doubt: str = ""
    #: A file runs only if something imports it or gives its path.
    imports_files: bool = False
    #: Found where code gets a member by a name that it computes.
    reflection: str = ""
    #: Found where code gets the heirs of a type without naming them.
    finds_heirs: str = ""
    #: Found in a line that passes on all of another file's names.
    passes_all: str = ""
    #: Found in a line that imports a name in order to export it.
    passes_on: str = ""
    #: Found in a line that gets a module as a value, and gives it no name.
    loads_module: str = ""
    #: Found in a file that gets its own outermost definitions by names that it computes.
    reads_own_names: str = ""
    #: Found in a file's path and package, with a space between, if any project can import it.
    offered: str = ""
