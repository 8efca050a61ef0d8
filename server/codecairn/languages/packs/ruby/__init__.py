"""Ruby."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.ruby.macros import RubyWalker
from codecairn.languages.packs.ruby.rules import RubyRules
from codecairn.languages.packs.ruby.syntax_table import SYNTAX

PACKS = (
    Pack(
        name="ruby",
        level=2,
        extensions=(".rb", ".rake", ".gemspec", ".ru", "Rakefile"),
        walker=RubyWalker,
        syntax=SYNTAX,
        rules=RubyRules(),
    ),
)
