"""Go's `text/template` and `html/template`."""

import re

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts import templates
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Facts
from codecairn.languages.packs.templates.scanning import DEEPEST, END, STRING, Scanner, Token
from codecairn.languages.rules import Rules

_ACTION = re.compile(
    rb"\{\{-?\s*/\*.*?(?:\*/|\Z)|\{\{(?P<inside>(?:" + STRING + rb"|.)*?)(?:\}\}|\Z)", re.DOTALL
)
_TOKEN = re.compile(STRING + rb"|`[^`]*`|[$.]?[\w\x80-\xff]+|:=|\S", re.DOTALL)
_BUILT_IN = word_set("and or not eq ne lt le gt ge len index print printf nil true false")
_TRANSLATING = word_set("t T tr i18n translate plural")
_DOT = "."


def read(grammar: str, source: bytes, rules: Rules, root: Node) -> Facts:
    return _Reader(source, rules).read()


class _Reader(Scanner):
    def read(self) -> Facts:
        self.frames[0] = {_DOT: self.given, "$": self.given}
        for action in _ACTION.finditer(self.source):
            if action.lastgroup:
                self.begin(_TOKEN, *action.span("inside"))
                self.skip("-")
                self._action()
        return self.finish()

    def _action(self) -> None:
        if self.skip("else"):
            self.leave()
            if self.peek().text not in ("if", "with"):
                self.frames.append({})
        match word := self.peek().text:
            case "end":
                self.leave()
            case "if" | "with" | "range":
                self.take()
                self.frames.append({})
                value = self._assigned(is_range=word == "range")
                if word != "if":
                    self.frames[-1][_DOT] = value or self.make.attr(UNKNOWN, "")
            case "define" | "block" | "template":
                self.take()
                name = self.take().string or END
                if word != "define":
                    self._include(name)
                if word != "template":
                    self.note(templates.DEFINES, name)
                    self.note_key(templates.PARTS, Token(f"<{name.text}>", name.start))
                    self.frames.append(dict(self.frames[0]))
            case _:
                self._assigned(is_range=False)

    def _include(self, name: Token) -> None:
        given = {}
        self.skip("(")
        if self.skip("dict"):
            while key := self.take().string:
                given[key.text] = self._operand(0)
        else:
            given[templates.WHOLE] = self._pipeline(0)
        self.render(name, templates.ANYWHERE + name.text, given)

    def _assigned(self, *, is_range: bool) -> Expr:
        names = []
        while self.peek().text.startswith("$") and self.peek(1).text in (",", ":=", "="):
            names.append(self.take().text)
            self.take()
        value = self._pipeline(0)
        value = self.make.index(value) if is_range else value
        for name in names:
            self.bind(name, value if name == names[-1] else UNKNOWN)
        return value

    def _pipeline(self, depth: int) -> Expr:
        """Gives the value of its last command."""
        first, value = True, UNKNOWN
        while self.peek() is not END and not self.skip(")"):
            if self.skip("|"):
                first = True
            elif first:
                first, value = False, self._operand(depth)
            else:
                self._operand(depth)
        return value

    def _operand(self, depth: int) -> Expr:
        token, value = self.take(), UNKNOWN
        end = token.start + len(token.text.encode())
        if token.text == "(" and depth < DEEPEST:
            value = self._pipeline(depth + 1)
            end = self.source.rfind(b")", 0, self.peek().start) + 1
        elif token.text == _DOT or token.text.startswith("$"):
            value = self.bound(token.text)
        elif token.text.startswith("."):
            value = self._field(self.bound(_DOT), token)
        elif token.is_name and token.text not in _BUILT_IN:
            self.use_key(templates.FUNCTIONS, token)
            if token.text in _TRANSLATING:
                self.translate(self.peek().string)
        while self.peek().text.startswith(".") and self.peek().start == end:
            token = self.take()
            value, end = self._field(value, token), end + len(token.text.encode())
        return value

    def _field(self, owner: Expr, token: Token) -> Expr:
        return self.read_member(owner, Token(token.text[1:], token.start + 1))
