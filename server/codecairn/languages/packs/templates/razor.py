"""Razor views and components, read as the C# class that they are compiled to."""

import re

from tree_sitter import Node

from codecairn.facts.symbols import PRIVATE, Facts
from codecairn.languages.digests import seal
from codecairn.languages.packs import csharp
from codecairn.languages.packs.templates.scanning import DEEPEST, STRING, closing
from codecairn.languages.rules import Rules
from codecairn.languages.translation import Translation

_CLASS = "_View"
_COMMENT = rb"@\*.*?(?:\*@|\Z)"
_DIRECTIVE = re.compile(
    _COMMENT + rb"|^[ \t]*@(?P<word>using|model|inject|inherits)[ \t]+(?P<rest>[^\s(][^\n;]*)",
    re.DOTALL | re.MULTILINE,
)
_IN_MARKUP = re.compile(
    _COMMENT + rb"|@@|(?P<tag></?[A-Za-z][\w.:-]*)|(?P<end>/?>)"
    rb"|@(?:on\w+|bind[\w:-]*|ref|key)=\"(?!@)(?P<value>[^\"]+)\""
    rb"|\basp-(?:validation-)?for=\"(?P<member>[\w.]+)\"|(?<!\w)@(?P<code>)",
    re.DOTALL,
)
_IN_CODE = re.compile(
    rb"//[^\n]*|/\*.*?\*/|" + STRING + rb"|[{}]"
    rb"|(?<=[{};:])(?:\s|//[^\n]*|" + _COMMENT + rb")*+(?P<markup>(?=<[A-Za-z!]|@))",
    re.DOTALL,
)
_LINE_DIRECTIVE = re.compile(
    rb"(?:page|model|inject|inherits|implements|layout|namespace|attribute|typeparam|rendermode"
    rb"|addTagHelper|removeTagHelper|preservewhitespace|using(?![ \t]*\())[ \t\n](?<!\n)[^\n]*"
    rb"|page\b|[\w:-]+=\""
)
_MEMBERS = re.compile(rb"(?:code|functions)\s*(?=\{)")
_STATEMENT = re.compile(rb"(?:if|foreach|for|while|switch|using|lock)\s*(?=\()|try\b|(?=\{)")
_CONTINUATION = re.compile(rb"\s*(?:else\s+if|else|catch|finally)\s*(?=[({])")
_SECTION = re.compile(rb"section\s+\w+\s*\{")
_NAME = re.compile(rb"(?:await +)?[A-Za-z_]\w*")
_STEP = re.compile(rb"[?!]?\.[A-Za-z_]\w*|\??[(\[]")
_SPACE = re.compile(rb"\s*")
_VOID = re.compile(rb"<(?:input|br|hr|img|meta|link|source|col|area|wbr)", re.IGNORECASE)


def read(grammar: str, source: bytes, rules: Rules, root: Node) -> Facts:
    facts = _Program(source).written().facts(csharp.PACKS[0])
    for symbol in facts.head.symbols:
        symbol.qualified = symbol.qualified.removeprefix(f"{_CLASS}.")
        symbol.flags |= PRIVATE * (symbol.name == _CLASS)
    seal(facts.head.symbols, facts.body.details, facts.body.terms)
    return facts


class _Program(Translation):
    """Each method that reads takes the offset at which to start, and gives where it stopped."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._members: list[int] = []

    def written(self) -> "_Program":
        directives = [found for found in _DIRECTIVE.finditer(self.source) if found["word"]]

        def add_each(word: bytes, before: bytes, after: bytes) -> None:
            for found in directives:
                if found["word"] == word:
                    self._wrap(before, *found.span("rest"), after)

        add_each(b"using", b"using ", b";\n")
        self.add(f"class {_CLASS} ".encode())
        add_each(b"inherits", b": ", b"")
        self.add(b"{\n")
        add_each(b"model", b"", b" Model;\n")
        add_each(b"inject", b"", b";\n")
        self.add(b"async void _Render() {\n")
        self._markup(0, len(self.source), 0)
        self.add(b"}\n")
        for opening in self._members:
            self._block(opening + 1, 0)
        self.add(b"}\n")
        return self

    def _wrap(self, before: bytes, start: int, end: int, after: bytes = b";\n") -> int:
        self.add(before)
        self.copy(start, end)
        self.add(after)
        return end

    def _markup(self, at: int, end: int, depth: int, *, is_element: bool = False) -> int:
        """As far as `end`, or the end of the one element that starts here."""
        name, open_count, in_tag = b"", 0, b""
        while found := _IN_MARKUP.search(self.source, at, end):
            at = found.end()
            match found.lastgroup:
                case "code":
                    at = self._transition(at, depth)
                case "value":
                    self._wrap(b"_ = ", *found.span("value"))
                case "member":
                    self._wrap(b"_ = Model.", *found.span("member"))
                case "tag":
                    in_tag, name = found[0], name or found[0]
                case "end" if is_element:
                    is_whole = found[0] == b"/>" or _VOID.fullmatch(name)
                    open_count += in_tag == name and not is_whole
                    open_count -= in_tag == b"</" + name[1:]
                    in_tag = b""
                    if open_count <= 0:
                        return at
        return end

    def _transition(self, at: int, depth: int) -> int:
        """What follows an `@`."""
        source = self.source
        if found := _MEMBERS.match(source, at):
            self._members.append(found.end())
            return closing(source, found.end())
        if found := _SECTION.match(source, at) or _LINE_DIRECTIVE.match(source, at):
            return found.end()
        if (found := _STATEMENT.match(source, at)) and depth < DEEPEST:
            return self._statement(found, depth)
        if source.startswith(b"(", at):
            return self._wrap(b"_ = ", at, closing(source, at))
        if (found := _NAME.match(source, at)) is None:
            return at
        end = found.end()
        while step := _STEP.match(source, end):
            end = closing(source, step.end() - 1) if step[0][-1:] in b"([" else step.end()
        return self._wrap(b"_ = ", at, end)

    def _statement(self, found: re.Match[bytes] | None, depth: int) -> int:
        at = 0
        while found:
            at = found.end()
            at = closing(self.source, at) if self._is_at(b"(", at) else at
            self.copy(found.start(), at)
            at += len(space[0]) if (space := _SPACE.match(self.source, at)) else 0
            if not self._is_at(b"{", at):
                self.add(b";\n")
                break
            # The variables of a plain block stay in scope after it.
            self.add(b"{\n" * bool(found[0]))
            at = self._block(at + 1, depth + 1)
            self.add(b"}\n" * bool(found[0]))
            found = _CONTINUATION.match(self.source, at) if found[0] else None
        return at

    def _block(self, start: int, depth: int) -> int:
        """The inside of a block, in which a statement may be markup."""
        at, open_count, end = start, 1, len(self.source)
        while open_count:
            # Markup that comes first, or follows other markup, has no mark of C# before it.
            blank = _SPACE.match(self.source, at) if at == start else None
            if blank and self.source.startswith((b"<", b"@"), blank.end()):
                at = start = self._inner_markup(blank.end(), depth)
            elif (found := _IN_CODE.search(self.source, at)) is None:
                return self._wrap(b"", start, end, b"\n")
            elif found.lastgroup:
                self._wrap(b"", start, found.start(), b"\n")
                at = start = self._inner_markup(found.end(), depth)
            else:
                at = found.end()
                open_count += (found[0] == b"{") - (found[0] == b"}")
        return self._wrap(b"", start, at - 1, b"\n") + 1

    def _inner_markup(self, at: int, depth: int) -> int:
        source, end = self.source, len(self.source)
        for opening, closer in ((b"@*", b"*@"), (b"<!--", b"-->")):
            if self._is_at(opening, at):
                return found + len(closer) if (found := source.find(closer, at + 2)) >= 0 else end
        if self._is_at(b"@:", at):
            return self._markup(at + 2, source.find(b"\n", at) + 1 or end, depth)
        if self._is_at(b"@", at):
            return self._transition(at + 1, depth)
        return self._markup(at, end, depth, is_element=True)

    def _is_at(self, text: bytes, at: int) -> bool:
        return self.source.startswith(text, at)
