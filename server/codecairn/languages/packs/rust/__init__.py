"""Rust."""

from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.rust.handlers import RUST_HANDLERS
from codecairn.languages.packs.rust.layout import LAYOUT
from codecairn.languages.packs.rust.modules import RustRules
from codecairn.languages.packs.rust.syntax_table import SYNTAX

_CONVENTIONS = Conventions(
    ecosystem="cargo",
    not_a_library="std|core|alloc|crate|self|super|[A-Z].*",
    import_statement="use_declaration",
    imports_own_modules=True,
    package_files=("mod.rs", "lib.rs"),
    public_keyword="pub",
    failing_calls=("bail",),
    has_lifetimes=True,
)

PACKS = (
    Pack(
        name="rust",
        conventions=_CONVENTIONS,
        layout=LAYOUT,
        level=1,
        extensions=(".rs",),
        walker=RUST_HANDLERS.walk,
        syntax=SYNTAX,
        rules=RustRules(),
    ),
)
