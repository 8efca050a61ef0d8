"""PHP."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.php.definitions import PhpWalker
from codecairn.languages.packs.php.rules import PhpRules

PACKS = (
    Pack(name="php", level=2, extensions=(".php", ".phtml"), walker=PhpWalker, rules=PhpRules()),
)
