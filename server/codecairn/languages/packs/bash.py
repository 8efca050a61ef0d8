"""Bash and other POSIX shells."""

import re

from codecairn.facts.spaces import file_space
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.context import QueryWalker
from codecairn.languages.query.description import Description
from codecairn.languages.rules import Located, Project, Rules
from codecairn.languages.syntax import shapes
from codecairn.languages.syntax.shapes import table

# What a sourced path starts with is seldom known: "$(dirname "$0")/lib.sh", "${ROOT}/lib.sh".
_COMPUTED_START = re.compile(r"""^.*(?:[)}`]|\$\w+)["']*/""")


_BASH = Description(context=QueryWalker, line_comment=b"#", block_comment=None)


class BashRules(Rules):
    family = "bash"
    complete_scopes = False

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        found = nearby_file(project, path, _COMPUTED_START.sub("", specifier))
        return Located(file_space(found)) if found else None


SYNTAX = table(variable_assignment=shapes.ASSIGNMENT, variable_name=shapes.NAME)

PACKS = (
    Pack(
        name="bash",
        layout=Layout(grouping=(), optional_semicolons=True),
        level=3,
        extensions=(".sh", ".bash", ".zsh", ".ksh"),
        interpreters="(?:ba|da|a|k|mk|z)?sh",
        walker=_BASH.walk,
        syntax=SYNTAX,
        rules=BashRules(),
        recover=False,
    ),
)
