"""Environment variables that a constant names, for a wrapper to read into a field."""

from typing import NamedTuple

from codecairn.base.words import split_words
from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.settings.environment import CAPITALS


class Binding(NamedTuple):
    """As in `parseInt(&config.Port, EnvPort)`."""

    target: Node
    #: What the target is given where its object is made.
    default: Node | None


def may_name_a_variable(symbol: Symbol) -> bool:
    """As `EnvPort` and `PORT_ENV_VAR` may."""
    if symbol.kind != "constant" or "env" not in symbol.name.lower():
        return False
    words = split_words(symbol.name)
    return len(words) > 1 and ("env" in (words[0], words[-1]) or words[-2:] == ["env", "var"])


def variable_named_by(source: Source, constant: Symbol) -> str:
    """Only a name that repeats the constant's own words is taken, as any other may be a value."""
    node = source.sources.initialiser(constant).node
    if node is None or node.kind != Kind.STRING or not CAPITALS.fullmatch(node.text):
        return ""
    own = "".join(word for word in split_words(constant.name) if word not in ("env", "var"))
    return node.text if node.text.replace("_", "").lower().endswith(own) else ""


def binding_at(source: Source, use: Node) -> Binding | None:
    call = next((node for node in use.ancestors() if node.kind != Kind.MEMBER), None)
    given = call.arguments if call and call.kind == Kind.CALL else []
    target = next(
        (n.children[0] for n in given if n.kind == Kind.OPERATION and n.text == "&"), None
    )
    if target is None or not target.dotted:
        return None
    root = next(node for node in target.walk() if node.kind == Kind.NAME)
    value = source.value(root).local()
    for name in target.dotted.split(".")[1:]:
        value = value.field(name) if value.kind == Kind.MAP else source.value(None)
    return Binding(target, value.node if value.node is not root else None)
