"""Python."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.python.definitions import PythonWalker
from codecairn.languages.packs.python.modules import PythonRules

PACKS = (
    Pack(
        name="python",
        level=1,
        extensions=(".py", ".pyi", ".pyw"),
        walker=PythonWalker,
        rules=PythonRules(),
        manifests=("pyproject.toml", "setup.cfg"),
    ),
)
