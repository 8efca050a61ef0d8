"""Python."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.python.handlers import PYTHON_HANDLERS
from codecairn.languages.packs.python.layout import LAYOUT
from codecairn.languages.packs.python.modules import PythonRules
from codecairn.languages.packs.python.syntax_table import SYNTAX

PACKS = (
    Pack(
        name="python",
        layout=LAYOUT,
        level=1,
        extensions=(".py", ".pyi", ".pyw"),
        walker=PYTHON_HANDLERS.walk,
        syntax=SYNTAX,
        rules=PythonRules(),
    ),
)
