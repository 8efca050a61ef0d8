"""Go."""

import re

from codecairn.languages.comparison.layout import Layout, number, without_spaces
from codecairn.languages.pack import Pack
from codecairn.languages.packs.go.handlers import GO_HANDLERS
from codecairn.languages.packs.go.modules import GoRules
from codecairn.languages.packs.go.syntax_table import SYNTAX

_LAYOUT = Layout(
    optional_semicolons=True,
    directives=re.compile(rb"//(?:go:|export )|(?://|/\*)\s*#\s*(?:cgo|include)\b"),
    spellings={"import_spec": without_spaces, "int_literal": number, "float_literal": number},
    unordered=("import_spec",),
)

PACKS = (
    Pack(
        name="go",
        layout=_LAYOUT,
        level=1,
        extensions=(".go",),
        walker=GO_HANDLERS.walk,
        syntax=SYNTAX,
        rules=GoRules(),
    ),
)
