"""Scala."""

from codecairn.facts.expressions import Expr
from codecairn.languages.pack import Pack
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import NamespaceRules


class ScalaWalker(QueryWalker):
    hoists = True
    counts_arguments = True
    self_words = ("this",)
    super_words = ("super",)

    def imported(self, specifier: str) -> Expr:
        """A path may start at the root, or at anything that is in scope."""
        absolute = self.module(specifier.removeprefix("_root_."))
        return self.dotted(specifier) if specifier[:1].isupper() else absolute


class ScalaRules(NamespaceRules):
    family = "scala"
    implicit_members = True
    overloads = True
    nested_namespaces = True
    call_member = "apply"


PACKS = (
    Pack(
        name="scala",
        level=3,
        extensions=(".scala", ".sc"),
        walker=ScalaWalker,
        rules=ScalaRules(),
        recover=False,
    ),
)
