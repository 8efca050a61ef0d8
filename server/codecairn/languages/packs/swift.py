"""Swift. Every file sees the others, and the nearest of several definitions wins."""

import re

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.languages.pack import Pack
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import NamespaceRules

#: Ownership and isolation marks that are newer than the grammar.
_NEWER_WORDS = re.compile(
    rb"(?<=[:>] )(?:sending|borrowing|consuming) (?=[\w@(\[])|\bnonisolated\(unsafe\)"
)


class SwiftWalker(QueryWalker):
    hoists = True
    counts_arguments = True
    self_words = ("self", "Self")
    super_words = ("super",)

    def target(self, mark: Mark, name: Node) -> Expr:
        named = super().target(mark, name)
        term = self.terms[named]
        if type(term) is not op.Attr or term.name != "init":
            return named
        owner = term.owner
        return self.class_of(owner) if owner == self.this() else owner

    def name_of(self, mark: Mark) -> str:
        name = super().name_of(mark)
        return name.partition("<")[0].rpartition(".")[2] if mark.kind == "extension" else name


class SwiftRules(NamespaceRules):
    family = "swift"
    implicit_members = True
    overloads = True
    separate_names = True
    extensions = True


def _ease(source: bytes) -> bytes:
    return _NEWER_WORDS.sub(lambda word: b" " * len(word[0]), source)


PACKS = (
    Pack(
        name="swift",
        level=3,
        extensions=(".swift",),
        walker=SwiftWalker,
        rules=SwiftRules(),
        prepare=_ease,
        recover=False,
    ),
)
