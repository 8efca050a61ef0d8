"""Rust."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.rust.handlers import RUST_HANDLERS
from codecairn.languages.packs.rust.layout import LAYOUT
from codecairn.languages.packs.rust.modules import RustRules
from codecairn.languages.packs.rust.syntax_table import SYNTAX

PACKS = (
    Pack(
        name="rust",
        layout=LAYOUT,
        level=1,
        extensions=(".rs",),
        walker=RUST_HANDLERS.walk,
        syntax=SYNTAX,
        rules=RustRules(),
    ),
)
