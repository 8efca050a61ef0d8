"""The places in code that ask for a route by its name, as each framework spells that."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from codecairn.analysis.clients.code import method_around, request_at
from codecairn.analysis.clients.values import Request
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks import all_frameworks
from codecairn.frameworks.kit.sources import Source
from codecairn.resolve.spaces import rules_of

_HELPER_HOLDERS = ("helpers", "url_helpers", "main_app", "routes")


@cache
def naming_hint(family: str) -> re.Pattern[str]:
    """Text without it names no route."""
    own = [framework for framework in all_frameworks() if framework.family == family]
    words = [rf"{name}\(" for f in own for name in f.url_makers]
    return re.compile("|".join([*words, *(rf"{e}\b" for f in own for e in f.url_suffixes)]) or "$^")


def names_in_code(source: Source, only: Sequence[Node] = ()) -> Iterator[Request]:
    """With `only`, no other nodes are looked at."""
    within = set(only)
    family = rules_of(source.file).family
    for framework in (f for f in all_frameworks() if f.family == family):
        for call in source.calls(framework.url_makers):
            if within and call.node not in within:
                continue
            given = call.argument(0, "viewname", "endpoint", "name")
            label = given.text() or ""
            is_member = call.receiver.written.endswith(("request", "request()")) and (
                call.name == "route"  # this one reads a parameter
            )
            if given.node and re.fullmatch(r"[\w.:-]+", label) and not is_member:
                yield from _named(source, call.node, given.node, label)
        suffixes = framework.url_suffixes
        for name in (only or source.syntax.nodes) if source.mentions(suffixes) else ():
            if (
                name.kind == Kind.NAME
                and name.text.endswith(suffixes)
                and (use := _helper_use(source, name))
            ):
                yield from _named(source, use, name, name.text.rpartition("_")[0] + suffixes[0])


def _named(source: Source, use: Node, at: Node, label: str) -> Iterator[Request]:
    """With the method of the call that takes it, or of each that takes the variable holding it."""
    uses = [use]
    holder = use.parent
    if holder and holder.kind == Kind.ASSIGNMENT and holder.parent and use.role == "value":
        target = holder.child("target")
        nearby = (n for n in holder.parent.walk() if n.kind == Kind.NAME and n.text == holder.name)
        uses = [n for n in nearby if source.binding(n) is target and method_around(n)] or uses
    for method in dict.fromkeys(map(method_around, uses)):
        yield request_at(at, "route name", method)._replace(label=label)


def _helper_use(source: Source, name: Node) -> Node | None:
    """The call of a generated helper. None for a variable, or a method of the project's own."""
    use = name.parent if name.parent and name.parent.kind == Kind.MEMBER else name
    if use is not name and not (use.receiver and use.receiver.name in _HELPER_HOLDERS):
        return name if name.role == "object" and not source.binding(name) else None
    if use.role in ("name", "target", "parameter", "key") or source.binding(name):
        return None
    if source.sources.graph.named(name.text) and source.value(use).definition():
        return None
    return use.parent if use.role == "callee" else use
