"""The texts that an expression may have, through constants, formatting and small functions."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import NamedTuple

from codecairn.facts.symbols import CALLABLE_KINDS, VALUE_KINDS, Symbol, is_type
from codecairn.facts.syntax import Kind, Node, Syntax
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import assigned_to

SELF = ("this", "self", "$this")

_FORMATTERS = ("Sprintf", "sprintf", "format", "Format", "formatted")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdv]|\{\d*\}")
_JOINERS = ("urljoin", "joinURL", "urlJoin", "JoinPath")
#: Methods whose result stands for the same route as their receiver does.
_KEEPING = ("toString", "replace", "replaceAll", "rstrip", "trim", "trimEnd", "freeze")
#: Functions whose result stands for the same route as their first argument does.
_PASSING = re.compile(r"(?i).*(?:url|uri|route|path)|create|parse|str|string|freeze")
#: A part that may be more texts than this is read as unknown, as one that comes from data is.
_MOST_TEXTS = 32
_DEEPEST = 12
#: The nodes that one URL may take to work out.
_MOST_STEPS = 400


class Bound(NamedTuple):
    """An expression, with what the parameters around it were given."""

    node: Node
    given: Mapping[str, "Bound"] = {}

    def at(self, node: Node) -> "Bound":
        return Bound(node, self.given)


class Urls:
    """Without a source, only what is written in place is known."""

    def __init__(self, source: Source | None = None) -> None:
        self._sources: dict[Syntax, Source] = {source.syntax: source} if source else {}
        self._steps = 0
        self._linked: dict[Source, set[tuple[int, int]]] = {}
        self._defined: dict[Node, Bound | None] = {}
        self._values: dict[Symbol, Node | None] = {}

    def texts(self, value: Bound) -> list[str]:
        """One for each branch. A part that is not known is `{name}`."""
        self._steps = 0
        return self._texts(value, _DEEPEST)

    def resolved(self, value: Bound, room: int = _DEEPEST) -> Bound:
        """What a name or a member holds. Anything else is itself."""
        held = self._held(value, room) if room > 0 else None
        return self.resolved(held, room - 1) if held else value

    def entry(self, value: Bound, *names: str, room: int = _DEEPEST) -> Bound | None:
        """What a map, or the variable that holds one, has under one of these names."""
        holder = self.resolved(value, room)
        for item in holder.node.all("item"):
            if item.kind in (Kind.PAIR, Kind.FUNCTION) and item.name in names:
                return holder.at(item.child("value") or item)
        for item in holder.node.all("item") if room > 0 else ():
            spread = item.child("value") if item.kind == Kind.SPREAD else None
            if spread and (found := self.entry(holder.at(spread), *names, room=room // 2)):
                return found
        return None

    def entered(self, call: Bound, room: int = _DEEPEST) -> Bound | None:
        """The project's function that a call runs, with the call's arguments."""
        callee = call.node.child("callee")
        function = self.resolved(call.at(callee), room) if callee else None
        if function is None or function.node.kind != Kind.FUNCTION:
            return None
        given = {name: value for name, value in call.given.items() if name == SELF[0]}
        parameters = [p for p in function.node.all("parameter") if p.name not in (*SELF, "cls")]
        arguments = iter(call.node.arguments)
        for parameter in parameters:
            argument = next(arguments, None) or call.node.keyword(parameter.name)
            if parameter.name and argument:
                given[parameter.name] = call.at(argument)
            elif parameter.name and (default := parameter.child("value")):
                given[parameter.name] = Bound(default)
            elif argument:  # it is taken apart, as in `({ method, path })`
                for name in (node.text for node in parameter.walk() if node.kind == Kind.NAME):
                    if found := self.entry(call.at(argument), name, room=room):
                        given[name] = found
        return Bound(function.node, given)

    def inherited(self, heir: Node) -> Iterator[Bound]:
        """The methods that a class inherits from the project's classes, as they run for it."""
        source = self._sources.get(heir.syntax)
        owner = source.defined_by(heir) if source else None
        if source is None or owner is None:
            return
        seen = {member.name for member in source.sources.members(owner)}
        for base in source.sources.lineage(owner)[1:]:
            for member in source.sources.members(base):
                if member.kind == "method" and member.name not in seen:
                    seen.add(member.name)
                    if node := self._function(
                        source.sources[member.file], member.line, member.column
                    ):
                        yield Bound(node, {SELF[0]: Bound(heir)})

    def _held(self, value: Bound, room: int) -> Bound | None:
        node, source = value.node, self._sources.get(value.node.syntax)
        if source is None or node.kind not in (Kind.NAME, Kind.MEMBER):
            return None
        if node.kind == Kind.NAME:
            name = source.binding(node)
            is_local = name is not None and name.role != "parameter"
            if name and is_local and (node.text not in value.given or not source.defined_by(name)):
                holder = next(n for n in name.ancestors() if n.kind == Kind.ASSIGNMENT)
                held = holder if holder.text in ("+=", ".=") else assigned_to(holder, name)
                if held and held.name != "require":
                    return value.at(held)
            elif name or node.text in value.given:
                return value.given.get(node.text)
        elif owner := node.receiver:
            if owner.text in SELF and (heir := value.given.get(SELF[0])):
                if own := member_of(heir.node, node.name):
                    return value.at(own.child("value") or own)
            elif found := self.entry(value.at(owner), node.name, room=room - 1):
                return found
        if node not in self._defined:
            self._defined[node] = self._definition(source, node)
        return self._defined[node]

    def _definition(self, source: Source, node: Node) -> Bound | None:
        """The function, or the variable's value, that a name outside its function leads to."""
        call = node.parent if node.role == "callee" else None
        if call and node.receiver and not self._is_linked(source, call):
            return None
        symbol = (source.call(call).callee if call else source.value(node)).definition()
        if symbol is None or symbol.kind not in VALUE_KINDS | CALLABLE_KINDS:
            return None
        if node.receiver and node.receiver.text in SELF and _is_an_heirs(source, node, symbol):
            return None
        if symbol not in self._values:
            home = source.sources[symbol.file]
            held = self._function(home, symbol.line, symbol.column)
            if held is None and symbol.kind in VALUE_KINDS:
                held = home.sources.initialiser(symbol).node
            self._values[symbol] = held
        held = self._values[symbol]
        return Bound(held) if held and held is not node else None

    def _is_linked(self, source: Source, call: Node) -> bool:
        """The edges tell at once that a method is unknown. Inferring that again is slow."""
        if source not in self._linked:
            self._linked[source] = {(e.line, e.column) for e in source.file.resolution.edges}
        site = source.site_of(call)
        return site is None or (site.line, site.column) in self._linked[source]

    def _function(self, source: Source, line: int, column: int) -> Node | None:
        self._sources[source.syntax] = source
        holder = source.syntax.at(line, column).parent
        holder = holder and (holder.child("value") or holder)
        return holder if holder and holder.kind == Kind.FUNCTION else None

    def _texts(self, value: Bound, room: int) -> list[str]:
        node = value.node
        self._steps += 1
        found = self._known(value, room - 1) if room > 0 and self._steps < _MOST_STEPS else []
        texts = list(dict.fromkeys(found))
        return texts if 0 < len(texts) <= _MOST_TEXTS else ["{" + (node.dotted or node.name) + "}"]

    def _known(self, value: Bound, room: int) -> list[str]:
        node = value.node
        pieces = list(node.children) if node.kind == Kind.ASSIGNMENT else node.pieces()
        if pieces != [node]:
            parts = [[p] if isinstance(p, str) else self._texts(value.at(p), room) for p in pieces]
            while prod(map(len, parts)) > _MOST_TEXTS:
                max(reversed(parts), key=len)[:] = ["{}"]
            return ["".join(texts) for texts in product(*parts)]
        if node.kind == Kind.IF:
            branches = (*node.all("then"), *node.all("otherwise"))
            return [text for branch in branches for text in self._texts(value.at(branch), room)]
        if node.kind == Kind.OPERATION and node.text in ("or", "||", "??", "?:"):
            fallbacks = self._texts(value.at(node.children[-1]), room)
            is_url = all("/" in text for text in fallbacks)
            return fallbacks if is_url else self._texts(value.at(node.children[0]), room)
        if node.kind == Kind.OPERATION and node.text == "%" and len(node.children) == 2:
            form, values = node.children
            return self._formatted(value, form, values.all("item") or [values], room)
        if node.kind == Kind.CALL:
            return self._called(value, room)
        if node.kind == Kind.FUNCTION:  # a getter
            return self._returned(value, room)
        held = self._held(value, room)
        texts = self._texts(held, room) if held else []
        if texts == [""] and node.text in value.given:
            return texts
        # An empty text is a variable's first value, and the name says more than another unknown.
        return [] if all(re.fullmatch(r"(\{[^{}]*\})?", text) for text in texts) else texts

    def _called(self, value: Bound, room: int) -> list[str]:
        node, name = value.node, value.node.name
        arguments, receiver = node.arguments, node.receiver
        if name in _FORMATTERS:
            is_own = receiver is not None and "/" in self._texts(value.at(receiver), room)[0]
            form, *values = [receiver] * is_own + arguments or [None]
            return self._formatted(value, form, list(filter(None, values)), room) if form else []
        if name in _JOINERS and arguments:
            return ["/".join(self._texts(value.at(part), room)[0] for part in arguments)]
        if (
            name in ("join", "implode")
            and len(given := [*filter(None, [receiver]), *arguments]) == 2
        ):
            items, glue = sorted(given, key=lambda each: each.kind == Kind.STRING)
            if glue.text == "/" and (parts := items.all("item")):
                return ["/".join(self._texts(value.at(part), room)[0] for part in parts)]
        if name == "trim" and arguments:
            return self._texts(value.at(arguments[0]), room)
        if name in _KEEPING and receiver and receiver.text != "Object":
            return [text for text in self._texts(value.at(receiver), room) if "/" in text]
        function = self.entered(value, room)
        # A result that lacks the path given was not understood.
        paths = [a.text.strip("/") for a in arguments if a.kind == Kind.STRING and not a.children]
        texts = self._returned(function, room) if function else []
        if texts := [text for text in texts if all(path in text for path in paths)]:
            return texts
        is_plain = receiver is None or receiver.text in (*SELF, "window", "URI", "Uri", "Object")
        if arguments and is_plain and _PASSING.fullmatch(name):
            return [text for text in self._texts(value.at(arguments[0]), room) if "/" in text]
        return []

    def _returned(self, function: Bound, room: int) -> list[str]:
        """Only paths count: a function that gives a segment may give many others."""
        result = result_of(function.node)
        texts = self._texts(function.at(result), room) if result else []
        return [text for text in texts if re.search(r"/\w", text)]

    def _formatted(self, around: Bound, form: Node, values: list[Node], room: int) -> list[str]:
        fillers = (self._texts(around.at(value), room)[0] for value in values)
        text = self._texts(around.at(form), room)[0]
        return [_PLACEHOLDER.sub(lambda _: next(fillers, "{}"), text)]


def _is_an_heirs(source: Source, use: Node, member: Symbol) -> bool:
    """Whether a base class uses a member that each of its heirs may define for itself."""
    around = next((node for node in use.ancestors() if node.kind == Kind.CLASS), None)
    base, owner = around and source.defined_by(around), source.sources.graph.parent(member)
    return bool(base and owner and is_type(owner) and base in source.sources.lineage(owner)[1:])


def result_of(function: Node) -> Node | None:
    """What its last statement gives."""
    body = function.child("body")
    last = body.children[-1] if body and body.kind == Kind.BLOCK and body.children else body
    return last.child("value") if last and last.kind == Kind.RETURN else last


def member_of(owner: Node, name: str) -> Node | None:
    """The field or method that a class itself declares."""
    members = (member for body in owner.all("body") for member in body.children)
    return next((member for member in members if member.name == name), None)
