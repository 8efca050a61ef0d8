"""PHP."""

from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.packs.php.definitions import PhpWalker
from codecairn.languages.packs.php.rules import PhpRules
from codecairn.languages.packs.php.syntax_table import SYNTAX

PACKS = (
    Pack(
        name="php",
        layout=Layout(same_quotes="unless_special"),
        level=2,
        extensions=(".php", ".phtml"),
        walker=PhpWalker,
        syntax=SYNTAX,
        rules=PhpRules(),
    ),
)
