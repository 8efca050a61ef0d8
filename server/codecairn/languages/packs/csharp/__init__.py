"""C#."""

from collections.abc import Sequence
from pathlib import Path

from codecairn.facts.symbols import Symbol
from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.c.preprocessor import without_directives
from codecairn.languages.packs.csharp.definitions import INDEXER
from codecairn.languages.packs.csharp.handlers import CSHARP_HANDLERS
from codecairn.languages.packs.csharp.syntax_table import SYNTAX
from codecairn.languages.platforms import is_flagged
from codecairn.languages.rules import NamespaceRules, Project

_WIDENING = ("byte", "short", "int", "long", "float", "double")
_NUMBERS = (*_WIDENING, "sbyte", "ushort", "uint", "ulong", "decimal", "char")
_SEALED = (*_NUMBERS, "bool", "String", "Array")


class CSharpRules(NamespaceRules):
    family = "csharp"
    prelude = Path(__file__).with_name("prelude.txt")
    implicit_members = True
    overloads = True
    closed_types = True
    # A property often has the name of its type.
    separate_names = True
    extensions = True
    nested_namespaces = True
    conditional = True
    string_type = "String"
    root_class = "Object"
    index_method = INDEXER
    iteration = (("GetEnumerator", "get_Current"),)

    def in_force(self, project: Project, symbols: Sequence[Symbol], path: str) -> Sequence[Symbol]:
        """Of definitions with one signature in the branches of an `#if`, the usual build's."""
        if not any(map(is_flagged, symbols)):
            return symbols
        written = project.signature
        usual = {(s.file, written(s)) for s in symbols if not is_flagged(s)}
        return [s for s in symbols if not is_flagged(s) or (s.file, written(s)) not in usual]

    def prelude_name(self, library_name: str) -> str | None:
        return library_name.rpartition(".")[2] if library_name.startswith("System.") else None

    def converts(self, given: str, wanted: str) -> bool | None:
        if wanted == "Object":
            return True
        if given in _WIDENING and wanted in _WIDENING:
            return _WIDENING.index(given) <= _WIDENING.index(wanted)
        if given in _NUMBERS and wanted in _NUMBERS:
            return None
        return False if wanted in _SEALED and given in (*_SEALED, "Object") else None


_CONVENTIONS = Conventions(
    ecosystem="dotnet",
    separator=".",
    not_a_library=r"System(?:\..*)?",
    library=r"[^.]+(?:\.[^.]+)?",
    import_statement="using_directive",
    imports_namespaces=True,
)

PACKS = (
    Pack(
        name="csharp",
        conventions=_CONVENTIONS,
        level=1,
        extensions=(".cs", ".csx"),
        walker=CSHARP_HANDLERS.walk,
        syntax=SYNTAX,
        rules=CSharpRules(),
        prepare=without_directives,
    ),
)
