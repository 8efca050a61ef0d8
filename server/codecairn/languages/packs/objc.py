"""Objective-C. A method is named by its whole selector, such as `moveTo:animated:`."""

from tree_sitter import Node

from codecairn.facts.expressions import Expr
from codecairn.facts.spaces import file_space
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.packs.c.syntax_table import SYNTAX
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import Located, NamespaceRules, Project

#: These give an instance of the class that they are sent to.
_MAKERS = ("alloc", "new")


class ObjectiveCWalker(QueryWalker):
    self_words = ("self",)
    super_words = ("super",)

    def name_of(self, mark: Mark) -> str:
        if mark.kind != "method":
            return super().name_of(mark)
        return self._selector(mark.parts["name"])

    def target(self, mark: Mark, name: Node) -> Expr:
        if (receiver := mark.part("receiver")) is None:
            return super().target(mark, name)
        owner = self.value(receiver)
        return owner and self.attr(owner, self._selector(mark.parts["name"]))

    def read_reference(self, mark: Mark) -> None:
        receiver = mark.part("receiver")
        count = len(self.sites)
        super().read_reference(mark)
        if receiver is not None and len(self.sites) > count:
            word = self.sites[-1].name = self._selector(mark.parts["name"])
            if word in _MAKERS:
                self.results[mark.start] = (mark.end, self.typed(self.value(receiver)))
            elif word.startswith("init"):
                self.results[mark.start] = (mark.end, self.value(receiver))

    def _selector(self, words: list[Node]) -> str:
        after = self.between(words[0].end_byte, words[0].end_byte + 20).lstrip()
        colon = ":" if after.startswith(":") else ""
        return "".join(self.text(word) + colon for word in words)


class ObjectiveCRules(NamespaceRules):
    family = "objc"
    complete_scopes = False

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        found = nearby_file(project, path, specifier)
        return Located(file_space(found)) if found else None


PACKS = (
    Pack(
        name="objc",
        layout=Layout(unsplit=("preproc_arg",)),
        level=3,
        extensions=(".m", ".mm"),
        walker=ObjectiveCWalker,
        syntax=SYNTAX,
        rules=ObjectiveCRules(),
        recover=False,
    ),
)
