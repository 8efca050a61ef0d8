"""The props and the events that a component declares, as symbols."""

import re
from collections.abc import Iterator
from zlib import crc32

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import PROPS
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages.packs.typescript.annotations import operands, read_type
from codecairn.languages.packs.typescript.components.context import (
    ComponentWalker,
    Word,
    camel_case,
)
from codecairn.languages.packs.typescript.exposed import entries_of, hidden_type
from codecairn.languages.packs.typescript.places import Place, alias_in, define_at
from codecairn.languages.packs.typescript.syntax import bare, first_argument
from codecairn.languages.walk.walker import child_of_type, first_part, parts

#: The functions whose calls declare props or events.
DECLARING = (
    "defineProps",
    "withDefaults",
    "defineModel",
    "defineEmits",
    "$props",
    "createEventDispatcher",
)

_PRIMITIVES = {"String": "string", "Number": "number", "Boolean": "boolean"}
_OPTIONAL = re.compile(r"[^:(]*\?|.*\bSnippet\b|children\b")
_EVENT_NAME = re.compile(r"[\w:.-]{1,100}")


class Props:
    def __init__(self, w: ComponentWalker) -> None:
        self._w = w
        self._holder = hidden_type(w, PROPS, "props")
        self._required: list[str] = []
        self._defaulted: set[str] = set()
        w.make.settle(w.props, w.make.instance(self._holder))

    def read_vue(self, options: dict[str, Node]) -> None:
        w = self._w
        self._listed(options.get("props"))
        for call in w.declaring.get("defineProps", ()):
            self._listed(first_argument(call))
            self._typed(_type_argument(call))
            self._taken_apart(call, is_declaration=False)
        for call in w.declaring.get("withDefaults", ()):
            for defaults in parts(call.child_by_field_name("arguments"))[1:]:
                self._defaulted.update(entries_of(w, defaults))
        for call in w.declaring.get("defineModel", ()):
            given = parts(call.child_by_field_name("arguments"))
            is_named = bool(given) and given[0].type == "string"
            at = given[0] if is_named else call.children[0]
            name = w.word_of(at).text if is_named else "modelValue"
            self._field(at, call, self._type(_type_argument(call)), name)
            self._note_required(name, entries_of(w, given[-1] if given else None))

    def read_svelte(self, statements: list[Node]) -> None:
        w = self._w
        for call in w.declaring.get("$props", ()):
            written = call.parent and first_part(call.parent.child_by_field_name("type"))
            self._typed(written)
            self._taken_apart(call, is_declaration=written is None)
        for statement in statements:
            declaration = statement.child_by_field_name("declaration")
            if declaration is not None and child_of_type(declaration, "let", "var"):
                for item in parts(declaration):
                    name = w.text(item.child_by_field_name("name") or item)
                    self._variable(name, name, item)
                    self._required += [name] * (item.child_by_field_name("value") is None)

    def read_astro(self) -> None:
        w = self._w
        declared = w.defined.get((0, "Props"))
        if declared or "Props" in w.top_level_names():
            self._inherit(w.make.typed(w.scopes.outer("Props")), declared)
        for use in w.declaring.get("Astro.props", ()):
            self._taken_apart(use, is_declaration=not w.detail(self._holder).bases)

    def finish(self) -> None:
        names = (name for name in self._required if name not in self._defaulted)
        self._w.detail(self._holder).parameters = tuple(Parameter(camel_case(n)) for n in names)

    def _listed(self, listing: Node | None) -> None:
        """`["title"]`, `{ title: String }` or `{ title: { type: String } }`."""
        w = self._w
        for item in parts(bare(listing) if listing else None):
            key, value = item.child_by_field_name("key"), item.child_by_field_name("value")
            if item.type == "string":
                self._field(item, item, UNKNOWN)
            elif key is not None and value is not None:
                details = entries_of(w, value)
                symbol = self._field(key, item, self._runtime_type(details.get("type", value)))
                self._note_required(symbol.name, details)

    def _note_required(self, name: str, details: dict[str, Node]) -> None:
        if "required" in details and details["required"].type == "true":
            self._required += [name] * ("default" not in details)

    def _runtime_type(self, node: Node) -> Expr:
        """`String`, a class, `Object as PropType<T>` or `Object as () => T`."""
        w = self._w
        if node.type == "as_expression":
            written = parts(node)[-1]
            if written.type == "function_type":
                return w.lambda_result(self._type(written))
            return self._type(_type_argument(written))
        name = w.text(node)
        if name in _PRIMITIVES:
            return w.make.library(_PRIMITIVES[name])
        is_class = node.type == "identifier" and name not in ("Object", "Function")
        return w.make.typed(w.scopes.outer(name)) if is_class else UNKNOWN

    def _typed(self, written: Node | None) -> None:
        if written is None:
            return
        for part in operands(written) if written.type == "intersection_type" else [written]:
            if part.type != "object_type":
                self._inherit(self._type(part), self._w.defined.get((0, self._w.text(part))))
                continue
            for item in parts(part):
                if (name := item.child_by_field_name("name")) is not None:
                    value = self._type(item.child_by_field_name("type"))
                    self._require([self._field(name, item, value)])

    def _inherit(self, base: Expr, declared: Symbol | None) -> None:
        self._w.detail(self._holder).bases += (base,)
        self._require(self._w.members_of(declared) if declared else [])

    def _require(self, members: list[Symbol]) -> None:
        visible = (member for member in members if not member.flags & facts.HIDDEN)
        self._required += [m.name for m in visible if not _OPTIONAL.match(m.signature)]

    def _taken_apart(self, value: Node, *, is_declaration: bool) -> None:
        """`let { title = "" } = value`. Without a type, that is all that declares the props."""
        w, holder = self._w, value.parent
        while holder is not None and holder.type == "as_expression":
            holder = holder.parent
        pattern = holder and holder.child_by_field_name("name")
        for item in parts(pattern if pattern and pattern.type == "object_pattern" else None):
            key = item.child_by_field_name("key") or item.child_by_field_name("left") or item
            target = item.child_by_field_name("value") or item
            name = w.word_of(key).text
            if target.child_by_field_name("right") is not None:
                self._defaulted.add(name)
            if is_declaration:
                self._variable(name, w.text(target.child_by_field_name("left") or target), item)

    def _variable(self, prop: str, variable: str, node: Node) -> None:
        if (symbol := self._w.defined.get((0, variable))) is not None:
            alias_in(self._w, self._holder, prop, self._w.make.symbol(symbol), node)

    def _field(self, key: Node, whole: Node, value: Expr, name: str = "") -> Symbol:
        w = self._w
        word = w.word_of(key)
        symbol = define_at(w, "field", Place(name or word.text, key, whole, self._holder))
        symbol.column = word.column
        w.detail(symbol).type = value
        if (usual := camel_case(symbol.name)) != symbol.name:
            alias_in(w, self._holder, usual, w.make.symbol(symbol), key)
        return symbol

    def _type(self, written: Node | None) -> Expr:
        """The script was walked already, and so has this type's sites."""
        count = len(self._w.sites)
        value = read_type(self._w, written)
        del self._w.sites[count:]
        return value


def define_events(w: ComponentWalker, root: Node, options: dict[str, Node]) -> Expr:
    """An object with the events. Unless a type lists them, to emit one is to declare it."""
    holder = hidden_type(w, "<events>", "events")
    events = w.make.instance(holder)
    calls = [*w.declaring.get("defineEmits", ()), *w.declaring.get("createEventDispatcher", ())]
    listings = [options.get("emits"), *(first_argument(call) for call in calls)]
    typed = [_listing(w, root, _type_argument(call)) for call in calls]
    declared = [w.word_of(n) for listing in (*listings, *typed) for n in _event_names(listing)]
    emitters = {"$emit", "this.$emit", "", *_emitters(w, calls, options.get("setup"))}
    emitted = [
        e for e in w.emissions if e.callee in emitters and _EVENT_NAME.fullmatch(e.event.text)
    ]
    known: dict[str, Word] = {}
    for word in declared + [e.event for e in emitted if not (any(typed) and e.callee)]:
        known.setdefault(camel_case(word.text), word)
    lines = w.written.split(b"\n") if known else []
    for usual, word in known.items():
        symbol = w.define("event", root, root, name=word.text, parent=holder)
        symbol.line = symbol.start_line = symbol.end_line = word.line
        symbol.column, line = word.column, lines[word.line - 1]
        symbol.signature = line.strip()[:120].decode(errors="ignore")
        # Only a declaration's text is the event's own.
        symbol.content = crc32(b"".join(line[word.column :].split())) if word in declared else 0
        if usual != word.text:
            alias_in(w, holder, usual, w.make.symbol(symbol), root)
    for emission in emitted:
        with w.owning(w.symbols[emission.owner]):
            w.imply(events, emission.event.text, "event", emission.event)
    return events


def define_component(w: ComponentWalker, root: Node, members: dict[str, Expr]) -> None:
    """Give the default export these members. A file without one is itself that export."""
    exported = next((s for s in w.symbols if s.name == "default" and s.parent == 0), None)
    if exported is None:
        exported = w.define("class", root, root, name="default", signature="component")
        exported.line = exported.start_line = exported.end_line = 1
        exported.column = 0
        for name, value in members.items():
            field = w.define("field", root, root, name=name, flags=facts.HIDDEN, parent=exported)
            w.detail(field).type = value
    elif exported.kind == "variable":
        detail = w.detail(exported)
        detail.value = w.make.merged([w.make.record(members), detail.value])


def _type_argument(node: Node) -> Node | None:
    return first_part(node.child_by_field_name("type_arguments"))


def _listing(w: ComponentWalker, root: Node, written: Node | None) -> Node | None:
    """A type's members, if it is written in place or declared in this file."""
    if written is None or written.type == "object_type":
        return written
    for statement in parts(root):
        node = statement.child_by_field_name("declaration") or statement
        if (name := node.child_by_field_name("name")) and w.text(name) == w.text(written):
            return node.child_by_field_name("body") or node.child_by_field_name("value")
    return None


def _event_names(listing: Node | None) -> Iterator[Node]:
    """`["save"]`, `{ save: … }` or `{ (event: "save" | "close"): void }`."""
    for item in parts(bare(listing) if listing else None):
        if item.type == "string":
            yield item
        elif name := item.child_by_field_name("key") or item.child_by_field_name("name"):
            yield name
        elif first := first_part(item.child_by_field_name("parameters")):
            stack = [first]
            while stack:
                node = stack.pop()
                yield from [node] * (node.type == "string")
                stack += reversed(parts(node))


def _emitters(w: ComponentWalker, calls: list[Node], setup: Node | None) -> Iterator[str]:
    """How the script spells the function that emits."""
    for call in calls:
        if call.parent and (name := call.parent.child_by_field_name("name")):
            yield w.text(name)
    for context in parts(setup.child_by_field_name("parameters") if setup else None)[1:]:
        pattern = context.child_by_field_name("pattern") or context
        yield "emit" if pattern.type == "object_pattern" else f"{w.text(pattern)}.emit"
