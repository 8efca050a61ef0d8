"""Perl. A package is one symbol under its whole name, such as `Shop::Tax`."""

import re

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD, file_space, namespace
from codecairn.facts.symbols import Symbol
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.pack import Pack
from codecairn.languages.paths import nearby_file
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import Located, Project, Rules

#: The member of a package that holds its `@EXPORT`. No source can spell it.
_EXPORTED = "<exported>"
_WORD = re.compile(r"[A-Za-z_][\w:]*")


class PerlWalker(QueryWalker):
    modules_are_types = True
    line_comment = b"#"
    block_comment = None

    def dotted(self, text: str) -> Expr:
        if text in ("$self", "__PACKAGE__"):
            return self.this()
        if text in ("$class", "$this", "$_[0]", "shift"):
            return self.guess(self.this())
        return (
            self.module(text)
            if _WORD.fullmatch(text)
            else self.lookup(text)
            if self.holder(text)
            else UNKNOWN
        )

    def target(self, mark: Mark, name: Node) -> Expr:
        package, _, word = self.text(name).lstrip("&").rpartition("::")
        receiver = mark.part("receiver")
        if package:
            owner = self.super() if package == "SUPER" else self.module(package)
        elif receiver is None:
            return self.lookup(word)
        else:
            owner = self.value(receiver)
        return owner and self.attr(owner, word)

    def read_reference(self, mark: Mark) -> None:
        receiver, name = mark.part("receiver"), mark.part("name")
        made = self.value(receiver) if name and self.text(name) == "new" else UNKNOWN
        super().read_reference(mark)
        if made:
            # `new` is only a convention.
            self.results[mark.start] = (mark.end, self.guess(self.typed(made)))

    def read_import(self, mark: Mark) -> None:
        listed, module = mark.part("list"), mark.part("module")
        if mark.kind == "default" and module is not None:
            package = self.imports(self.module(self.text(module)), module)
            return self.bring(WILDCARD, self.attr(package, _EXPORTED), module, facts.PRIVATE)
        if listed is None:
            return super().read_import(mark)
        if mark.kind == "exports":
            return self._export(listed)
        for word in _WORD.findall(self.text(listed)):
            if module is not None:
                value = self.imports(self.attr(self.module(self.text(module)), word), listed)
                self.bring(word, value, mark.node, facts.PRIVATE)
            elif self.type is not None:
                base = self.typed(self.module(word))
                self.detail(self.type).bases += (base,)
                with self.owning(self.type):
                    self.site(facts.INHERITS, base, listed, word)
        return None

    def _export(self, listed: Node) -> None:
        package = self.this()
        holder = self.define("object", listed, listed, name=_EXPORTED, flags=facts.HIDDEN)
        with self.inside(holder):
            for word in _WORD.findall(self.text(listed)):
                self.alias(word, self.attr(package, word), listed)

    def parent_of(self, mark: Mark) -> Symbol | None:
        return self.symbols[0] if mark.kind == "module" else None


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
        extensions=(".pl", ".pm"),
        walker=PerlWalker,
        rules=PerlRules(),
        prepare=_end_last_line,
        recover=False,
    ),
)
