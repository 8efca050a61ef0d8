"""Go."""

import re

from tree_sitter import Node

from codecairn.languages.comparison.layout import Layout, number, without_spaces
from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.go.handlers import GO_HANDLERS
from codecairn.languages.packs.go.modules import GoRules
from codecairn.languages.packs.go.syntax_table import SYNTAX


def _semicolon(_node: Node, parent: Node) -> str | None:
    """In a `for` header it tells the first statement from the last."""
    return ";" if parent.type == "for_clause" else None


_LAYOUT = Layout(
    optional_semicolons=True,
    directives=re.compile(rb"//(?:go:|export )|(?://|/\*)\s*#\s*(?:cgo|include)\b"),
    spellings={
        ";": _semicolon,
        "import_spec": without_spaces,
        "int_literal": number,
        "float_literal": number,
    },
    unordered=("import_spec",),
)

_CONVENTIONS = Conventions(
    ecosystem="go",
    separator="/",
    not_a_library=r"[^./]*(?:/.*)?",
    library=".+",
    imports_folders=True,
    package_files=("doc.go",),
    public_name="[^\\W_a-z]",
    embeds=True,
    returns_errors=True,
    cases_fall_through=False,
)

PACKS = (
    Pack(
        name="go",
        conventions=_CONVENTIONS,
        layout=_LAYOUT,
        level=1,
        extensions=(".go",),
        walker=GO_HANDLERS.walk,
        syntax=SYNTAX,
        rules=GoRules(),
    ),
)
