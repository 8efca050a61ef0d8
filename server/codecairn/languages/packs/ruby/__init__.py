"""Ruby."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.ruby.macros import RubyWalker
from codecairn.languages.packs.ruby.rules import RubyRules

PACKS = (
    Pack(
        name="ruby",
        level=2,
        extensions=(".rb", ".rake", ".gemspec", ".ru", "Rakefile"),
        walker=RubyWalker,
        rules=RubyRules(),
    ),
)
