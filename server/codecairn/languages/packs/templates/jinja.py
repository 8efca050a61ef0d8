"""Django's templates, Jinja and Twig, which share their marks and most of their tags."""

import re
from zlib import crc32

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts import templates
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import CALLS, OPTIONAL, Facts, Parameter
from codecairn.languages import prose
from codecairn.languages.packs.templates.scanning import DEEPEST, END, STRING, Scanner, Token
from codecairn.languages.rules import Rules

_TAG = re.compile(
    rb"\{#[^\n]*?#\}|\{#-?\s.*?(?:#\}|\Z)"
    rb"|\{%[-+~]?\s*(comment|verbatim|raw)\b.*?(?:\{%[-+~]?\s*end\1|\Z)"
    rb"|\{\{(?P<output>.*?)(?:\}\}|\Z)|\{%[-+~]?(?P<statement>.*?)(?:%\}|\Z)",
    re.DOTALL,
)
_TOKEN = re.compile(STRING + rb"|[\w\x80-\xff]+|[=!<>]=|=>|\?\.|\.\.|\S", re.DOTALL)
_MACRO = re.compile(rb"\{%[-+~]?\s*macro\s+(\w+)")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPERATORS = word_set("and or not in is if else as with only True False None true false none null")
#: Filters that give back what they are given, or some of its items.
_KEEPING = word_set("dictsort dictsortreversed sort reverse slice list default filter unique")
_BUILT_IN = word_set(
    "if elif elseif else empty autoescape blocktrans blocktranslate trans translate plural cycle "
    "csrf_token firstof ifchanged now regroup spaceless static url widthratio call do apply"
)


def read(grammar: str, source: bytes, rules: Rules, root: Node) -> Facts:
    return _Reader(source, rules).read()


def read_twig(grammar: str, source: bytes, rules: Rules, root: Node) -> Facts:
    return _Reader(source, rules, has_lenient_macros=True).read()


class _Reader(Scanner):
    def __init__(self, source: bytes, rules: Rules, *, has_lenient_macros: bool = False) -> None:
        super().__init__(source, rules)
        self._has_lenient_macros = has_lenient_macros
        self._itself = self.make.module(templates.IMPORTED)
        self._parent = UNKNOWN
        self._open_blocks = 0
        self._macro_start = 0
        self.frames[0]["_self"] = self._itself
        for name in map(bytes.decode, _MACRO.findall(source)):
            self.frames[0][name] = self.make.attr(self._itself, name)

    def read(self) -> Facts:
        for tag in _TAG.finditer(self.source):
            if tag.lastgroup:
                self.begin(_TOKEN, *tag.span(tag.lastgroup))
                if tag.lastgroup == "statement":
                    self._statement(self.take())
                self._values()
        return self.finish()

    def _statement(self, tag: Token) -> None:
        """What this leaves unread is then read as expressions."""
        match tag.text:
            case "for":
                names = self._names("in")
                item = self.make.element(self._value())
                self.frames.append({})
                for name in names:
                    self.bind(name.text, item if len(names) == 1 else UNKNOWN)
            case "with":
                self.frames.append({})
                self._assignments()
            case "set":
                self._assignments()
            case "extends" | "include" | "embed" | "use":
                self._include(tag.text)
            case "import" | "from":
                self._import(tag.text)
            case "load":
                for name in self._names(""):
                    self.note(templates.LOADS, name)
            case "block":
                self._block(self.take())
            case "macro":
                self._macro(self.take())
            case "filter" | "apply":
                self._filter(UNKNOWN)
            case "endblock":
                self._open_blocks -= 1
                self._names("")
            case "endfor" | "endwith":
                self.leave()
            case "endmacro" if self.owner.index:
                self.owner.end_line = self.line_of(tag.start)
                self.owner.content = crc32(self.source[self._macro_start : tag.start])
                self.owner = self.symbols[0]
                self.leave()
            case name if tag.is_name and name not in _BUILT_IN and not name.startswith("end"):
                self.use_key(templates.TAGS, tag)

    def _names(self, until: str) -> list[Token]:
        names = []
        while (token := self.take()) is not END and token.text != until:
            names += [token] * token.is_name
        return names

    def _assignments(self) -> None:
        """`a=x b=y`, or `x as a`."""
        while self.peek() is not END:
            if self.peek(1).text == "=":
                name, _ = self.take(), self.take()
                self.bind(name.text, self._value())
            else:
                value = self._value()
                if self.skip("as"):
                    self.bind(self.take().text, value)

    def _include(self, tag: str) -> None:
        if (name := self._whole_string()) is None:
            return
        if tag == "extends":
            self._parent = self.make.module(templates.IMPORTED + name.text)
            self.note(templates.EXTENDS, name)
            self.use_key(templates.TEMPLATES, name)
            return
        given = {n: value for frame in self.frames for n, value in frame.items()}
        given[templates.WHOLE] = self.given
        while self.peek() is not END:
            if self.peek(1).text in ("=", ":"):
                key, _ = self.take(), self.take()
                given[(key.string or key).text] = self._value()
            elif not self.skip("{"):
                self._value()
        self.render(name, name.text, given)

    def _whole_string(self) -> Token | None:
        """The next token, if it is a string to which nothing is joined."""
        is_whole = self.peek().string and self.peek(1).text not in ("|", "~", "+", "%", ".")
        return self.take().string if is_whole else None

    def _import(self, tag: str) -> None:
        module = self._itself if self.skip("_self") else UNKNOWN
        if (name := self._whole_string()) is not None:
            self.use_key(templates.TEMPLATES, name)
            module = self.make.module(templates.IMPORTED + name.text)
        if tag == "import" and self.skip("as"):
            self.frames[-1][self.take().text] = module
        while tag == "from" and (self.skip("import") or self.skip(",")):
            name = self.take()
            macro = self.use(self.make.attr(module, name.text), name)
            self.frames[-1][(self.take() if self.skip("as") else name).text] = macro

    def _block(self, name: Token) -> None:
        """An outermost block of a template that extends another only fills that one's block."""
        if self._parent:
            self.use(self.make.attr(self._parent, name.text), name)
        if name.is_name and (self._open_blocks or not self._parent):
            self.add("block", name, signature=f"{{% block {name.text} %}}")
        self._open_blocks += not self._has_lenient_macros or not self.peek().text.strip("-~")

    def _macro(self, name: Token) -> None:
        self._macro_start = name.start + len(name.text)
        header = self.opening(name.start, name.start + 1000).partition("%}")[0].rstrip("-~ ")
        self.owner = self.add("macro", name, signature=prose.signature(f"macro {header}"))
        self.frames.append({})
        parameters = []
        while self.skip("(") or self.skip(","):
            if self.peek().is_name:
                word, has_default = self.take().text, self.skip("=")
                self.bind(word, self._values(",", ")"))
                parameters.append(Parameter(word, UNKNOWN, OPTIONAL * has_default))
        if not self._has_lenient_macros:
            # Jinja leaves a missing argument undefined, and refuses only those that are too many.
            takes_any = re.search(rb"\b(?:varargs|kwargs)\b", self.source)
            optional = tuple(Parameter(p.name, UNKNOWN, OPTIONAL) for p in parameters)
            self.detail(self.owner).parameters = None if takes_any else optional

    def _values(self, *until: str, depth: int = 0) -> Expr:
        """Read expressions, and whatever lies between them. Gives the first."""
        values = []
        while self.peek() is not END and self.peek().text not in until:
            if self.skip("as") and self.peek().is_name:
                self.bind(self.take().text, UNKNOWN)
            else:
                values.append(self._value(depth))
        return values[0] if values else UNKNOWN

    def _value(self, depth: int = 0) -> Expr:
        value = self._operand(depth)
        while self.skip("|"):
            value = self._steps(self._filter(value, depth), depth)
        return value

    def _filter(self, value: Expr, depth: int = 0) -> Expr:
        name = self.take()
        self.use_key(templates.FILTERS, name)
        if self.peek().text == ":" and self.peek().start == name.start + len(name.text):
            self.take()
            self._operand(depth + 1)
        elif self.peek().text == "(":
            self._arguments(depth)
        return value if name.text in _KEEPING else UNKNOWN

    def _operand(self, depth: int) -> Expr:
        token = self.take()
        if token.text in _CLOSERS and depth < DEEPEST:
            value = self._values(_CLOSERS[token.text], depth=depth + 1)
            self.take()
            return self._steps(value if token.text == "(" else UNKNOWN, depth)
        if token.string and (self.peek().text, self.peek(1).text) == ("|", "trans"):
            self.translate(token.string)
        if token.string:
            return self._steps(self.make.string(token.text[1:-1]), depth)
        if not token.is_name or token.text in _OPERATORS or self.peek().text == "=":
            return UNKNOWN
        if token.text == "settings" and self.peek().text == "." and self.peek(1).text.isupper():
            self.use_key(key_space("django setting"), self.peek(1), via="django setting")
        value = self.bound(token.text)
        if not self._is_called(token):
            value = value or self.make.attr(self.given, token.text)
        elif value:
            value = self._call(value, token, depth)
        else:
            self.use_key(templates.FUNCTIONS, token)
            if token.text in ("include", "source") and (name := self.peek(1).string):
                self.render(name, name.text, {templates.WHOLE: self.given})
            self._arguments(depth)
        return self._steps(value, depth)

    def _steps(self, value: Expr, depth: int) -> Expr:
        """The members, calls and items that follow a value."""
        while self.peek().text in (".", "?.", "[") and depth < DEEPEST:
            if self.take().text == "[":
                self._values("]", depth=depth + 1)
                self.take()
                value = self.make.index(value)
            elif not (name := self.take()).is_name:
                value = self.make.index(value)
            elif self._is_called(name):
                value = self._call(self.make.attr(value, name.text), name, depth)
            else:
                value = self.read_member(value, name)
        return value

    def _is_called(self, name: Token) -> bool:
        return self.peek() == ("(", name.start + len(name.text.encode()))

    def _call(self, callee: Expr, name: Token, depth: int) -> Expr:
        return self.use(self.call(callee, None, *self._arguments(depth)), name, CALLS)

    def _arguments(self, depth: int) -> tuple[list[Expr], list[str]]:
        values, keywords = [], []
        while depth < DEEPEST and self.take().text in ("(", ",") and self.peek().text != ")":
            keyword = "*" * (self.skip("*") + self.skip("*"))
            if self.peek(1).text in ("=", ":"):
                keyword, _ = self.take().text, self.take()
            keywords.append(keyword)
            values.append(self._values(",", ")", depth=depth + 1))
            if self.peek().text == ")":
                break
        self.skip(")")
        return values, keywords
