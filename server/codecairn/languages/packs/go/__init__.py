"""Go."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.go.definitions import GoWalker
from codecairn.languages.packs.go.modules import GoRules
from codecairn.languages.packs.go.syntax_table import SYNTAX

PACKS = (
    Pack(
        name="go",
        level=1,
        extensions=(".go",),
        walker=GoWalker,
        syntax=SYNTAX,
        rules=GoRules(),
        manifests=("go.mod", "go.work"),
    ),
)
