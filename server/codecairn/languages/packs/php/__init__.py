"""PHP."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.php.definitions import PhpWalker
from codecairn.languages.packs.php.rules import PhpRules
from codecairn.languages.packs.php.syntax_table import SYNTAX

PACKS = (
    Pack(
        name="php",
        level=2,
        extensions=(".php", ".phtml"),
        walker=PhpWalker,
        syntax=SYNTAX,
        rules=PhpRules(),
    ),
)
