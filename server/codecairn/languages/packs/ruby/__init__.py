"""Ruby."""

import re

from codecairn.languages.comparison.layout import Layout
from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.ruby.handlers import RUBY_HANDLERS
from codecairn.languages.packs.ruby.rules import RubyRules
from codecairn.languages.packs.ruby.syntax_table import SYNTAX

_LAYOUT = Layout(
    grouping=("parenthesized_statements",),
    tuples=("block_parameters", "left_assignment_list"),
    optional_semicolons=True,
    same_quotes="unless_special",
    directives=re.compile(rb"#\s*frozen_string_literal:"),
)

PACKS = (
    Pack(
        name="ruby",
        conventions=Conventions(cases_fall_through=False),
        layout=_LAYOUT,
        level=1,
        extensions=(
            ".rb",
            ".rake",
            ".gemspec",
            ".ru",
            "Rakefile",
            ".thor",
            "Guardfile",
            "Fastfile",
        ),
        interpreters=r"j?ruby[\d.]*",
        walker=RUBY_HANDLERS.walk,
        syntax=SYNTAX,
        rules=RubyRules(),
    ),
)
