"""Go."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.go.definitions import GoWalker
from codecairn.languages.packs.go.modules import GoRules

PACKS = (
    Pack(
        name="go",
        level=1,
        extensions=(".go",),
        walker=GoWalker,
        rules=GoRules(),
        manifests=("go.mod", "go.work"),
    ),
)
