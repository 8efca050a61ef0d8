"""A language's habits, as the knowledge scanner needs them. The defaults suit most languages."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Conventions:
    """Each pattern is a regular expression."""

    #: It only lays out a page, so its comments tell nothing about the product.
    is_markup: bool = False

    #: What knowledge files call the set of names that its imports draw on. Without one, its
    #: imports of libraries are not recorded.
    ecosystem: str = ""
    #: What follows a package's name where an import goes on, if any import does.
    separator: str = ""
    #: Matches the whole of an import that names the standard library or the project itself.
    not_a_library: str = ""
    #: Matches the start of an import, as far as it names a library.
    library: str = r"[^.]+"
    #: The grammar's name for an import, where the statement tells more than its resolved name.
    import_statement: str = ""
    #: Others import the package or namespace that a file declares.
    imports_namespaces: bool = False
    #: An import can begin with the name of one of the project's own files or folders.
    imports_own_modules: bool = False
    #: Others import a file by its dotted path, which begins with a package from this registry.
    module_registry: str = ""
    #: Others import a folder, never a file.
    imports_folders: bool = False
    #: The files whose opening comment describes their folder.
    package_files: tuple[str, ...] = ()

    #: Matches the start of a public name, where the spelling alone decides.
    public_name: str = ""
    #: A definition is private unless it begins with this word.
    public_keyword: str = ""
    #: A type embeds its bases.
    embeds: bool = False
    #: A function reports a failure in the last value that it returns.
    returns_errors: bool = False
    #: Functions and macros that raise an error.
    failing_calls: tuple[str, ...] = ()
    #: A case with no statements shares those of the next.
    cases_fall_through: bool = True
    #: A single quote before a name begins no string.
    has_lifetimes: bool = False
