"""Reads the markup: its code, in the scopes that loops and slots open, and its components."""

import re
from collections.abc import Iterable
from functools import partial

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript.annotations import awaited, read_type
from codecairn.languages.packs.typescript.components.context import (
    EVENTS_MEMBER,
    PROPS_MEMBER,
    ComponentWalker,
    Emission,
    Word,
    camel_case,
    pascal_case,
)
from codecairn.languages.packs.typescript.components.markup import (
    Attribute,
    Code,
    EndTag,
    Tag,
    Token,
)
from codecairn.languages.packs.typescript.statements import bind_node, unpack
from codecairn.languages.texts import spaces
from codecairn.languages.walk.scopes import Scope
from codecairn.languages.walk.walker import first_part, parts

_DIRECTIVE = re.compile(r"(v-[\w-]+:?|[:@#]|)(\[.*\]|[^.]*)")
#: From Svelte 5 on, an event is a prop that holds a function.
_LISTENS = re.compile(r"(?:@|v-on:|:?on[:-]?)\w")
_LOOP = re.compile(rb"\s*+\(?+(.*?)(?:\)\s*+|\s)(?:in|of)\s(.*)", re.S)
_BLOCK = re.compile(rb"\s*([#:/@](?:else if|\w+))\s*")
_EACH = re.compile(rb"(.*)\sas\s(.*?)(?:(?<![\w$])\((.*)\)\s*+)?", re.S)
_AWAIT = re.compile(rb"(.*?)(?:\s(then|catch)\b(.*))?", re.S)
_SNIPPET = re.compile(rb"([\w$]++)[^(]*+\((.*)\)\s*+", re.S)
_NAME = re.compile(rb"[A-Za-z_$][\w$]*")


class Reader:
    """For markup whose code is in single braces. As it is, it reads Astro's."""

    def __init__(self, w: ComponentWalker) -> None:
        self.w = w
        #: The elements and blocks that are open, each with the scope around it.
        self._open: list[tuple[str, Scope | None]] = []

    def read(self, tokens: Iterable[Token]) -> None:
        outer, self._open = self._open, []
        self.open("<markup>")
        for token in tokens:
            if isinstance(token, Tag):
                self.open(token.name)
                self.tag(token)
            elif isinstance(token, Code):
                self.text(token)
            if isinstance(token, EndTag) or (isinstance(token, Tag) and token.is_empty):
                self.close(token.name)
        self.close("<markup>")
        self._open = outer

    def open(self, name: str) -> None:
        scopes = self.w.scopes
        self._open.append((name, scopes.current))
        scopes.current = Scope(scopes.current, is_function=False, is_local=True)

    def close(self, name: str) -> None:
        """With whatever is still open inside it, as an `li` may be."""
        for at in range(len(self._open) - 1, -1, -1):
            if self._open[at][0] == name:
                self.w.scopes.current = self._open[at][1]
                del self._open[at:]
                return

    def text(self, code: Code) -> None:
        self.value(code)

    def tag(self, tag: Tag) -> None:
        w, given = self.w, list[str]()
        component = self.component(w.word_at(tag.start, tag.name))
        site = w.sites[-1] if component else None
        for attribute in tag.attributes:
            given += filter(None, [self.attribute(attribute, component)])
            if component and _LISTENS.match(attribute.name):
                self._note_extent(attribute)
        if "v-model" in given:
            given += ["modelValue", "value"]
        if site and "..." not in given:
            site.call = w.make.record(dict.fromkeys(map(camel_case, given), UNKNOWN))

    def _note_extent(self, listener: Attribute) -> None:
        """Its site is the last one read. What the code after it names is what the event runs."""
        ends = [code.end for code in (*listener.code, listener.value) if code]
        _, line, column = self.w.word_at(max(ends, default=listener.start + len(listener.name)), "")
        if type(self.w.terms[self.w.sites[-1].expr]) is op.Implied:
            self.w.sites[-1].until = (line, column)

    def component(self, name: Word) -> Expr:
        """What a tag names, with its site. UNKNOWN for an element of HTML."""
        w, (first, *members) = self.w, name.text.split(".")
        if not members and not first[:1].isupper():
            return UNKNOWN
        expr, column = w.refer(w.scopes.lookup(first), name._replace(text=first)), name.column
        for before, member in zip([first, *members], members, strict=False):
            column += len(before) + 1
            expr = w.refer(w.make.attr(expr, member), Word(member, name.line, column))
        return expr

    def attribute(self, attribute: Attribute, component: Expr) -> str:
        """Gives the name of the prop that it sets, or "..." if it may set any."""
        w, name, start = self.w, attribute.name, attribute.start
        for code in attribute.code:
            if spread := re.match(rb"\s*(?:\.\.\.|@attach)", w.written[code.start : code.end]):
                self.value(Code(code.start + spread.end(), code.end))
                return "..."
            self.value(code)
            if not name and (short := _NAME.fullmatch(w.written, code.start, code.end)):
                name, start = short[0].decode(), code.start
        return "" if ":" in name else self.prop(component, name, start)

    def prop(self, component: Expr, name: str, start: int) -> str:
        if component and name:
            holder = self.w.make.attr(component, PROPS_MEMBER)
            self.w.imply(holder, name, "prop", self.w.word_at(start, name))
        return name

    def listener(self, component: Expr, name: str, start: int) -> None:
        if component and name:
            holder = self.w.make.attr(component, EVENTS_MEMBER)
            self.w.imply(holder, name, "event", self.w.word_at(start, name))

    def value(self, code: Code | None) -> Expr:
        """Read an expression, or else statements."""
        if code is None:
            return UNKNOWN
        w, text = self.w, bytearray(self.w.written[code.start : code.end])
        for element in code.elements:
            start, end = element.start - code.start, element.end - code.start
            text[start:end] = b"0" + spaces(bytes(text[start + 1 : end]))
            _, line, column = w.word_at(element.start, "")
            w.elements[line - 1, column] = partial(self.read, element.tokens)
        with w.piece(code.start, bytes(text), b"()") as root:
            if root is not None:
                return w.visit(first_part(first_part(root)))
        with w.piece(code.start, bytes(text)) as root:
            w.each(parts(root))
        return UNKNOWN

    def bind(self, start: int, end: int, first: Expr = UNKNOWN) -> None:
        """Declare what is written as parameters are. The first of them holds `first`."""
        w = self.w
        with w.piece(start, w.written[start:end], b"()=>0") as root:
            function = first_part(first_part(root))
            for item in parts(function.child_by_field_name("parameters") if function else None):
                value = read_type(w, item.child_by_field_name("type")) or first
                unpack(w, item.child_by_field_name("pattern") or item, value, partial(bind_node, w))
                first = UNKNOWN


class VueReader(Reader):
    def __init__(self, w: ComponentWalker, registered: dict[str, Expr]) -> None:
        """`registered` has the components that the script offers, by their names in PascalCase."""
        super().__init__(w)
        self._registered = registered

    def text(self, code: Code) -> None:
        if self._is_in_template():
            self.value(code)

    def tag(self, tag: Tag) -> None:
        if not self._is_in_template():
            return
        w, values = self.w, [(a.name, a.value) for a in tag.attributes if a.value]
        for name, code in values:
            if name == "v-for" and (loop := _LOOP.fullmatch(w.written, code.start, code.end)):
                self.bind(*loop.span(1), w.make.element(self.value(Code(*loop.span(2)))))
        super().tag(tag)
        for name, code in values:
            if name.startswith(("#", "v-slot", "slot-scope")):
                self.bind(code.start, code.end)

    def component(self, name: Word) -> Expr:
        w, usual = self.w, pascal_case(name.text)
        if "." in name.text:
            return super().component(name)
        if name.text.islower() and "-" not in name.text:
            return UNKNOWN
        # No code can spell this name. `frameworks.vue` finds it among the project's files.
        return w.refer(self._registered.get(usual) or w.scopes.outer(f"<{usual}>"), name)

    def attribute(self, attribute: Attribute, component: Expr) -> str:
        w, found = self.w, _DIRECTIVE.match(attribute.name)
        kind, name = (found[1].removesuffix(":") or found[1], found[2]) if found else ("", "")
        start = attribute.start + (found.start(2) if found else 0)
        if kind in ("v-for", "v-slot", "#"):
            return ""
        if kind:
            self.value(attribute.value)
        if name.startswith("["):
            self.value(Code(start + 1, start + len(name.encode()) - 1))
            return "..."
        if kind in ("@", "v-on"):
            self.listener(component, name, start)
            return f"on-{name}"
        if kind in (":", "v-bind"):
            if attribute.value is None:
                w.refer(w.scopes.lookup(camel_case(name)), w.word_at(start, name))
            return self.prop(component, name, start) or "..."
        if kind == "v-model" and not name:
            return self._model(component, attribute)
        return self.prop(component, name, start) if kind in ("", "v-model") else ""

    def _model(self, component: Expr, attribute: Attribute) -> str:
        """`v-model` sets the prop `modelValue`, which before Vue 3 was `value`."""
        w = self.w
        if component:
            props = w.make.attr(component, PROPS_MEMBER)
            either = w.make.within(props, "modelValue", w.make.attr(props, "value"))
            w.refer(w.make.term(op.Implied(either, "prop")), w.word_at(attribute.start, "v-model"))
        return "v-model"

    def _is_in_template(self) -> bool:
        """Other blocks at the top, such as `<i18n>`, hold no code."""
        return len(self._open) > 1 and self._open[1][0] == "template"


class SvelteReader(Reader):
    def __init__(self, w: ComponentWalker) -> None:
        super().__init__(w)
        self._awaited = UNKNOWN

    def text(self, code: Code) -> None:
        w = self.w
        if (block := _BLOCK.match(w.written, code.start, code.end)) is None:
            self.value(code)
            return
        keyword, rest = block[1].decode(), (block.end(), code.end)
        if keyword[0] == "/":
            self.close(f"#{keyword[1:]}")
        elif keyword[0] == "#":
            self.open(keyword)
        if keyword == "#each" and (each := _EACH.fullmatch(w.written, *rest)):
            self.bind(*each.span(2), w.make.element(self.value(Code(*each.span(1)))))
            self.value(Code(*each.span(3)) if each[3] else None)
        elif keyword == "#await" and (wait := _AWAIT.fullmatch(w.written, *rest)):
            self._awaited = awaited(w, self.value(Code(*wait.span(1))))
            if wait[2]:
                self.bind(*wait.span(3), self._awaited if wait[2] == b"then" else UNKNOWN)
        elif keyword in (":then", ":catch"):
            self.bind(*rest, self._awaited if keyword == ":then" else UNKNOWN)
        elif keyword == "#snippet" and (snippet := _SNIPPET.fullmatch(w.written, *rest)):
            self.bind(*snippet.span(2))
        elif keyword == "@const":
            self.value(Code(block.start(1) + 1, code.end))
        elif rest[0] < rest[1]:
            self.value(Code(*rest))

    def attribute(self, attribute: Attribute, component: Expr) -> str:
        w, (kind, _, name) = self.w, attribute.name.partition("|")[0].partition(":")
        if not name:
            return super().attribute(attribute, component)
        start = attribute.start + len(kind) + 1
        own = Code(start, start + len(name.encode()))
        if kind == "let":
            self.bind(*(attribute.value or own)[:2])
            return ""
        for code in attribute.code:
            self.value(code)
        is_short = attribute.value is None
        if kind == "on":
            self.listener(component, name, start)
            if is_short:  # it is passed on
                w.emissions.append(Emission("", w.word_at(start, name), 0))
        elif kind not in ("bind", "class", "style") or (is_short and "-" not in name):
            self.value(own)
        return self.prop(component, name, start) if kind == "bind" else ""
