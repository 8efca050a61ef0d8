"""Objective-C. A method is named by its whole selector, such as `moveTo:animated:`."""

from tree_sitter import Node

from codecairn.facts.expressions import Expr
from codecairn.facts.spaces import file_space
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.packs.c.syntax_table import SYNTAX
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.context import QueryWalker, Reading, Result
from codecairn.languages.query.definitions import name_of
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import read_reference, target_of
from codecairn.languages.query.spelling import value_of
from codecairn.languages.rules import Located, NamespaceRules, Project

#: These give an instance of the class that they are sent to.
_MAKERS = ("alloc", "new")


def _name_of(w: QueryWalker, mark: Mark) -> str:
    if mark.kind != "method":
        return name_of(w, mark)
    return _selector(w, mark.parts["name"])


def _target_of(w: QueryWalker, mark: Mark, name: Node) -> Expr:
    if (receiver := mark.part("receiver")) is None:
        return target_of(w, mark, name)
    owner = value_of(w, receiver)
    return owner and w.make.attr(owner, _selector(w, mark.parts["name"]))


def _read_reference(w: QueryWalker, mark: Mark) -> Reading:
    receiver = mark.part("receiver")
    count = len(w.sites)
    yield from read_reference(w, mark)
    if receiver is not None and len(w.sites) > count:
        word = w.sites[-1].name = _selector(w, mark.parts["name"])
        if word in _MAKERS:
            w.results[mark.start] = Result(mark.end, w.make.typed(value_of(w, receiver)))
        elif word.startswith("init") and not word[4:5].islower():
            w.results[mark.start] = Result(mark.end, value_of(w, receiver))


def _selector(w: QueryWalker, words: list[Node]) -> str:
    after = w.between(words[0].end_byte, words[0].end_byte + 20).lstrip()
    colon = ":" if after.startswith(":") else ""
    return "".join(w.text(word) + colon for word in words)


_OBJECTIVEC = Description(
    context=QueryWalker,
    self_words=("self",),
    super_words=("super",),
    name_of=_name_of,
    target_of=_target_of,
    read_reference=_read_reference,
)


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
        walker=_OBJECTIVEC.walk,
        syntax=SYNTAX,
        rules=ObjectiveCRules(),
        recover=False,
    ),
)
