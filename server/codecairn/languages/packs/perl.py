"""Perl. A package is one symbol under its whole name, such as `Shop::Tax`."""

import re

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD, file_space, namespace
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.context import QueryWalker, Reading, Result
from codecairn.languages.query.definitions import modules_at_top
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import bring_in, read_import, read_reference
from codecairn.languages.query.spelling import value_of
from codecairn.languages.rules import Located, Project, Rules

#: The member of a package that holds its `@EXPORT`. No source can spell it.
_EXPORTED = "<exported>"
_WORD = re.compile(r"[A-Za-z_][\w:]*")


def _dotted(w: QueryWalker, text: str) -> Expr:
    if text in ("$self", "__PACKAGE__"):
        return w.this()
    if text in ("$class", "$this", "$_[0]", "shift"):
        return w.make.guess(w.this())
    if _WORD.fullmatch(text):
        return w.make.module(text)
    return w.scopes.lookup(text) if w.scopes.holder(text) else UNKNOWN


def _target_of(w: QueryWalker, mark: Mark, name: Node) -> Expr:
    package, _, word = w.text(name).lstrip("&").rpartition("::")
    receiver = mark.part("receiver")
    if package:
        owner = w.super() if package == "SUPER" else w.make.module(package)
    elif receiver is None:
        return w.scopes.lookup(word)
    else:
        owner = value_of(w, receiver)
    return owner and w.make.attr(owner, word)


def _read_reference(w: QueryWalker, mark: Mark) -> Reading:
    receiver, name = mark.part("receiver"), mark.part("name")
    made = value_of(w, receiver) if name and w.text(name) == "new" else UNKNOWN
    yield from read_reference(w, mark)
    if made:
        # `new` is only a convention.
        w.results[mark.start] = Result(mark.end, w.make.guess(w.make.typed(made)))


def _read_import(w: QueryWalker, mark: Mark) -> Reading:
    listed, module = mark.part("list"), mark.part("module")
    if mark.kind == "default" and module is not None:
        package = w.imports(w.make.module(w.text(module)), module)
        bring_in(w, WILDCARD, w.make.attr(package, _EXPORTED), module, facts.PRIVATE)
    elif listed is None:
        yield from read_import(w, mark)
    elif mark.kind == "exports":
        _export(w, listed)
    else:
        _read_listed(w, mark, listed, module)


def _read_listed(w: QueryWalker, mark: Mark, listed: Node, module: Node | None) -> None:
    """The names that are imported from a module. With no module, they are the package's bases."""
    for word in _WORD.findall(w.text(listed)):
        if module is not None:
            value = w.imports(w.make.attr(w.make.module(w.text(module)), word), listed)
            bring_in(w, word, value, mark.node, facts.PRIVATE)
        elif w.type is not None:
            base = w.make.typed(w.make.module(word))
            w.detail(w.type).bases += (base,)
            with w.owning(w.type):
                w.site(facts.INHERITS, base, listed, word)


def _export(w: QueryWalker, listed: Node) -> None:
    package = w.this()
    holder = w.define("object", listed, listed, name=_EXPORTED, flags=facts.HIDDEN)
    with w.inside(holder):
        for word in _WORD.findall(w.text(listed)):
            w.alias(word, w.make.attr(package, word), listed)


_PERL = Description(
    context=QueryWalker,
    modules_are_types=True,
    line_comment=b"#",
    block_comment=None,
    dotted=_dotted,
    target_of=_target_of,
    read_reference=_read_reference,
    read_import=_read_import,
    parent_of=modules_at_top,
)


class PerlRules(Rules):
    family = "perl"
    implicit_members = True
    complete_scopes = False

    def space(self, path: str, package: str) -> str:
        return file_space(path) if not path.endswith(".pm") else namespace(self.family)

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        if "." in specifier:
            found = nearby_file(project, path, specifier)
            return Located(self.space(found, "")) if found else None
        own = self.space(path, "")
        return Located(
            own if project.members(own, specifier) else namespace(self.family), (specifier,)
        )

    def module_name(self, project: Project, path: str, package: str) -> str:
        return ""


def _end_last_line(source: bytes) -> bytes:
    """The grammar's scanner never returns from a comment that the end of the file cuts short."""
    return source if source.endswith(b"\n") else source + b"\n"


PACKS = (
    Pack(
        name="perl",
        layout=Layout(grouping=(), same_quotes="unless_special"),
        level=3,
        extensions=(".pl", ".pm", ".psgi"),
        interpreters=r"perl[\d.]*",
        walker=_PERL.walk,
        rules=PerlRules(),
        prepare=_end_last_line,
        recover=False,
    ),
)
