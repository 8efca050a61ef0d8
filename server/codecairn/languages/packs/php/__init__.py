"""PHP."""

from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.packs.php.handlers import PHP_HANDLERS
from codecairn.languages.packs.php.rules import PhpRules
from codecairn.languages.packs.php.syntax_table import SYNTAX

PACKS = (
    Pack(
        name="php",
        layout=Layout(same_quotes="unless_special"),
        level=1,
        extensions=(".php", ".phtml", ".php5", ".php7", ".php8"),
        interpreters=r"php[\d.]*",
        shared_extensions=(".inc", ".module", ".install", ".theme", ".profile", ".engine", ".test"),
        opening="<?php",
        walker=PHP_HANDLERS.walk,
        syntax=SYNTAX,
        rules=PhpRules(),
    ),
)
