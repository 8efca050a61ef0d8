"""Python."""

import sys

from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.python.handlers import PYTHON_HANDLERS
from codecairn.languages.packs.python.layout import LAYOUT
from codecairn.languages.packs.python.modules import PythonRules
from codecairn.languages.packs.python.pieces import candidates
from codecairn.languages.packs.python.syntax_table import SYNTAX
from codecairn.languages.reuse.pieces import Piecewise

_CONVENTIONS = Conventions(
    ecosystem="python",
    separator=".",
    not_a_library=rf"[._].*|(?:{'|'.join(sys.stdlib_module_names)})(?:\..*)?",
    module_registry="pypi",
    package_files=("__init__.py",),
)

PACKS = (
    Pack(
        name="python",
        conventions=_CONVENTIONS,
        layout=LAYOUT,
        level=1,
        extensions=(".py", ".pyi", ".pyw", "SConstruct", "SConscript"),
        interpreters=r"(?:python|pypy)[\d.]*[tw]?|uv|pipx",
        walker=PYTHON_HANDLERS.walk,
        piecewise=Piecewise(PYTHON_HANDLERS, candidates),
        syntax=SYNTAX,
        main_method="none",
        main_file="__main__.py",
        rules=PythonRules(),
    ),
)
