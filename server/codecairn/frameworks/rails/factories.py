"""FactoryBot's definitions, in which each line sets an attribute of the factory's model."""

from collections.abc import Iterator

from codecairn.base.inflection import class_name
from codecairn.facts import expressions as op
from codecairn.facts.edges import WRITE
from codecairn.facts.syntax import Kind, Node
from codecairn.languages.keys import KeyReader, Keys

_NAME_BY_SYMBOL = ("sequence", "association", "add_attribute")


def _read(keys: Keys) -> None:
    for factory in keys.calls("factory"):
        is_nested = any(outer.name == "factory" for outer in factory.ancestors())
        if is_nested or not factory.arguments:
            continue
        named = factory.keyword("class", "parent") or factory.arguments[0]
        written = named.written.strip("\"':")
        first, *rest = (written if written[:1].isupper() else class_name(written)).split("::")
        model = keys.term(op.Name(first, 0))
        for name in rest:
            model = keys.term(op.Attr(model, name))
        row = keys.term(op.Typed(model, ()))
        for attribute in _attributes(factory):
            keys.touch(keys.term(op.Attr(row, attribute.name)), WRITE, "factory", attribute)


def _attributes(holder: Node) -> Iterator[Node]:
    block = holder.child("block")
    for body in block.all("body") if block else ():
        for line in body.children if body.kind == Kind.BLOCK else [body]:
            if line.name == "trait" or (line.name == "factory" and not line.keyword("class")):
                yield from _attributes(line)
            elif line.name in _NAME_BY_SYMBOL:
                yield from line.arguments[:1]
            elif line.kind in (Kind.CALL, Kind.NAME) and not line.receiver:
                yield line


FACTORIES = KeyReader(read=_read, languages=("ruby",), needs="FactoryBot.define")
