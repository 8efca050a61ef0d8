"""Reads a whole component: its scripts, then what they declare, then its markup."""

import re
from collections.abc import Callable

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript import calls, members
from codecairn.languages.packs.typescript.components.context import (
    EVENTS_MEMBER,
    PROPS_MEMBER,
    ComponentWalker,
    Emission,
    pascal_case,
)
from codecairn.languages.packs.typescript.components.declared import (
    DECLARING,
    Props,
    define_component,
    define_events,
)
from codecairn.languages.packs.typescript.components.markup import Scanner
from codecairn.languages.packs.typescript.components.reading import Reader, SvelteReader, VueReader
from codecairn.languages.packs.typescript.components.scripts import FRONT_MATTER, script_spans
from codecairn.languages.packs.typescript.declarations import read_program
from codecairn.languages.packs.typescript.exposed import (
    entries_of,
    expose_locals,
    offered_by,
    returned_object,
)
from codecairn.languages.packs.typescript.handlers import TYPESCRIPT_HANDLERS
from codecairn.languages.packs.typescript.syntax import GLOBALS, bare, first_argument
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import child_of_type, parts

_SETUP_SCRIPT = re.compile(rb"<script\b[^>]*\ssetup\b")


def _on_vue(w: ComponentWalker, root: Node) -> None:
    w.options = _options_in(root)
    options = entries_of(w, w.options)
    if w.options is not None:
        w.options_type = w.make.record({"setup": w.make.function([w.props], UNKNOWN)})
        w.this_of[w.options.id] = w.instance
        expose_locals(w, options.get("setup"))
    _read_scripts(w, root)
    names = w.top_level_names()
    props = Props(w)
    props.read_vue(options)
    groups = w.entries.get(w.options.id, {}) if w.options else {}
    offered = [
        offered_by(w, groups.get("setup", UNKNOWN), options.get("setup"), "setup"),
        offered_by(w, groups.get("data", UNKNOWN), options.get("data"), "data", has_fields=True),
        *(groups.get(group, UNKNOWN) for group in ("methods", "computed")),
    ]
    w.make.settle(w.instance, w.make.merged([*filter(None, offered), w.props]))
    sees_script = _SETUP_SCRIPT.search(w.written) is not None

    defined = {symbol.name for symbol in w.symbols if symbol.qualified != symbol.name}
    returned = entries_of(w, returned_object(options.get("setup")))
    is_open = _is_open(w, options)

    def meaning(name: str) -> Expr:
        if name == PROPS_MEMBER:
            return w.props
        if name in names and sees_script:
            return w.scopes.outer(name)
        if name not in defined and (is_open or name in returned):
            # It has no symbol here, which does not show that it is gone.
            return w.make.attr(w.instance, name)
        unseen = w.make.attr(w.make.module(GLOBALS), name)
        return w.make.within(w.instance, name, unseen if name in names else w.scopes.outer(name))

    w.scopes.free = meaning
    reader = VueReader(
        w, _registered(w, {n for n in names if sees_script or n[:1].isupper()}, options)
    )
    reader.read(Scanner(w.written, mustaches=True).tokens(0))
    _finish(w, root, props, options)


def _on_svelte(w: ComponentWalker, root: Node) -> None:
    w.has_stores = True
    statements = _read_scripts(w, root)
    props = Props(w)
    props.read_svelte(statements)
    SvelteReader(w).read(Scanner(w.written).tokens(0))
    _finish(w, root, props, {})


def _on_astro(w: ComponentWalker, root: Node) -> None:
    _read_scripts(w, root)
    props = Props(w)
    props.read_astro()
    front = FRONT_MATTER.match(w.written)
    Reader(w).read(Scanner(w.written, nests=True).tokens(front.end() if front else 0))
    _finish(w, root, props, {})


def _read_scripts(w: ComponentWalker, root: Node) -> list[Node]:
    spans = script_spans(w.written)
    statements = [n for n in root.named_children if any(a <= n.start_byte < b for a, b in spans)]
    for item in (n for s in statements if s.type == "lexical_declaration" for n in parts(s)):
        name, value = item.child_by_field_name("name"), item.child_by_field_name("value")
        if name is not None and value is not None and value.type == "string":
            w.constants[w.text(name)] = w.word_of(value)
    read_program(w, root, statements)
    return statements


def _finish(w: ComponentWalker, root: Node, props: Props, options: dict[str, Node]) -> None:
    props.finish()
    events = define_events(w, root, options)
    define_component(w, root, {PROPS_MEMBER: w.props, EVENTS_MEMBER: events})


def _options_in(root: Node) -> Node | None:
    """The object that is exported, as it is or through a call such as `defineComponent`."""
    for statement in parts(root):
        value = child_of_type(statement, "default") and statement.child_by_field_name("value")
        if value and (value := first_argument(bare(value)) or bare(value)).type == "object":
            return value
    return None


def _is_open(w: ComponentWalker, options: dict[str, Node]) -> bool:
    """Whether the options give the markup names that they do not list."""
    literals = [returned_object(options[key]) for key in ("setup", "data") if key in options]
    literals += [options[key] for key in ("methods", "computed") if key in options]
    spreads = (literal is None or child_of_type(literal, "spread_element") for literal in literals)
    return any(spreads) or "mixins" in options or "extends" in options


def _registered(w: ComponentWalker, names: set[str], options: dict[str, Node]) -> dict[str, Expr]:
    # `Card` takes precedence over `card`.
    found = {pascal_case(name): name for name in sorted(names, reverse=True)}
    for name, value in entries_of(w, options.get("components")).items():
        if value.type.endswith("identifier"):
            found[pascal_case(name)] = w.text(value)
    return {tag: w.scopes.outer(name) for tag, name in found.items()}


def _on_call_expression(w: ComponentWalker, node: Node) -> Expr:
    value = calls.on_call_expression(w, node)
    function, given = node.child_by_field_name("function"), first_argument(node)
    if function is None or function.end_byte - function.start_byte > 40:
        return value
    callee = w.text(function)
    if callee in DECLARING and not w.is_local:
        w.declaring.setdefault(callee, []).append(node)
    elif given is not None and given.type in ("string", "template_string"):
        w.emissions.append(Emission(callee, w.word_of(given), w.owner.index))
    elif given and given.type == "identifier" and (word := w.constants.get(w.text(given))):
        w.emissions.append(Emission(callee, word, 0))
    return w.props if callee in ("defineProps", "$props") else value


def _on_member_expression(w: ComponentWalker, node: Node) -> Expr:
    value = members.on_member_expression(w, node)
    if node.end_byte - node.start_byte != len("Astro.props") or w.text(node) != "Astro.props":
        return value
    if not w.is_local:
        w.declaring.setdefault("Astro.props", []).append(node)
    return w.props


def _on_number(w: ComponentWalker, node: Node) -> Expr:
    """In the markup's code, a number stands in for each element."""
    row, column = node.start_point
    if read := w.elements.pop((row, column), None):
        read()
        return UNKNOWN
    return w.make.library("number")


def _table(on_program: Callable[[ComponentWalker, Node], None]) -> HandlerTable[ComponentWalker]:
    handlers = {
        "program": on_program,
        "identifier shorthand_property_identifier": ComponentWalker.variable,
        "call_expression": _on_call_expression,
        "member_expression": _on_member_expression,
        "number": _on_number,
    }
    script = TYPESCRIPT_HANDLERS
    return HandlerTable(
        context=ComponentWalker,
        handlers={**script.handlers, **handlers},
        ladders=script.ladders,
        chains=script.chains,
        leaves=script.leaves,
        contextual=script.contextual,
    )


VUE, SVELTE, ASTRO = _table(_on_vue), _table(_on_svelte), _table(_on_astro)
