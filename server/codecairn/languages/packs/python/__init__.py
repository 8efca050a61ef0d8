"""Python."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.python.definitions import PythonWalker
from codecairn.languages.packs.python.layout import LAYOUT
from codecairn.languages.packs.python.modules import PythonRules
from codecairn.languages.packs.python.syntax_table import SYNTAX

PACKS = (
    Pack(
        name="python",
        layout=LAYOUT,
        level=1,
        extensions=(".py", ".pyi", ".pyw"),
        walker=PythonWalker,
        syntax=SYNTAX,
        rules=PythonRules(),
    ),
)
