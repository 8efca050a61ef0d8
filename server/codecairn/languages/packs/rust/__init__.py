"""Rust."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.rust.items import RustWalker
from codecairn.languages.packs.rust.modules import RustRules

PACKS = (
    Pack(
        name="rust",
        level=1,
        extensions=(".rs",),
        walker=RustWalker,
        rules=RustRules(),
        manifests=("Cargo.toml",),
    ),
)
