"""The members that Lombok's annotations write. A call of one is a use of its field."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages.packs.classes import imply
from codecairn.languages.walk.walker import Walker, child_of_type, parts

_ALL, _REQUIRED, _NONE = "AllArgsConstructor", "RequiredArgsConstructor", "NoArgsConstructor"


def imply_accessors(w: Walker, field: Symbol, at: Node, is_boolean: bool) -> None:
    if b"import lombok." not in w.source:
        return
    marks = _marks(w, field) | _marks(w, w.parent)
    held, title = w.detail(field).type, field.name[:1].upper() + field.name[1:]
    if is_boolean and title.startswith("Is") and title[2:3].isupper():
        title = title[2:]
    is_fluent = "Accessors" in marks and b"fluent = true" in w.source
    if marks & {"Data", "Getter", "Value"}:
        name = field.name if is_fluent else ("is" if is_boolean else "get") + title
        w.detail(imply(w, "method", name, at, held)).value = w.make.symbol(field)
    if marks & {"Data", "Setter"}:
        result = w.this() if "Accessors" in marks else UNKNOWN
        _imply_setter(w, field.name if is_fluent else "set" + title, field, at, result)
    if "With" in marks:
        _imply_setter(w, "with" + title, field, at, w.this())


def imply_builder(w: Walker, owner: Symbol, at: Node) -> None:
    if b"import lombok." not in w.source or not _marks(w, owner) & {"Builder", "SuperBuilder"}:
        return
    fields = [s for s in w.members_of(owner) if s.kind == "field" and not s.flags & facts.STATIC]
    builder = w.define("class", at, at, name=owner.name + "Builder", flags=facts.HIDDEN)
    made = w.make.instance(builder)
    # With `@SuperBuilder`, a builder also has the methods of its base's builder.
    for base in w.detail(owner).bases[:1] if "SuperBuilder" in _marks(w, owner) else ():
        if type(term := w.terms[base]) is op.Typed and type(name := w.terms[term.type]) is op.Name:
            w.detail(builder).bases = (w.make.typed(w.make.attr(term.type, name.name + "Builder")),)
    with w.inside(builder):
        for field in fields:
            _imply_setter(w, field.name, field, at, w.this())
        imply(w, "method", "build", at, w.make.instance(owner))
    imply(w, "method", "builder", at, made, flags=facts.STATIC)
    imply(w, "method", "toBuilder", at, made)


def imply_constructors(w: Walker, owner: Symbol, body: Node | None, at: Node) -> None:
    if b"import lombok." not in w.source:
        return
    marks, members = _marks(w, owner), list(w.members_of(owner))
    wanted = marks & {_ALL, _REQUIRED, _NONE}
    if not wanted and not any(member.kind == "constructor" for member in members):
        wanted = (
            {_ALL} if marks & {"Builder", "Value"} else {_REQUIRED} if "Data" in marks else set()
        )
    if not wanted or ("SuperBuilder" in marks and not marks & wanted):
        return
    are_final = "Value" in marks or ("FieldDefaults" in marks and b"makeFinal = true" in w.source)
    initialised = _initialised_in(w, body)
    taken: dict[str, list[Parameter]] = {_ALL: [], _REQUIRED: [], _NONE: []}
    for field in members:
        if field.kind != "field" or field.flags & facts.STATIC or field.name.startswith("$"):
            continue
        own = _marks(w, field)
        is_final = "final" in field.signature.split()[:4] or (are_final and "NonFinal" not in own)
        has_value = field.name in initialised and "Default" not in own
        parameter = Parameter(field.name, w.detail(field).type)
        if not (is_final and has_value):
            taken[_ALL].append(parameter)
        if (is_final or "NonNull" in own) and not has_value:
            taken[_REQUIRED].append(parameter)
    for mark in sorted(wanted):
        imply(w, "constructor", owner.name, at, UNKNOWN, taken[mark], facts.COMPLETE)


def _initialised_in(w: Walker, body: Node | None) -> set[str]:
    members = [*parts(body), *parts(child_of_type(body, "enum_body_declarations"))]
    declarators = (d for member in members for d in member.children_by_field_name("declarator"))
    return {w.text(d.children[0]) for d in declarators if d.child_by_field_name("value")}


def _imply_setter(w: Walker, name: str, field: Symbol, at: Node, result: Expr) -> None:
    setter = imply(w, "method", name, at, result, [Parameter(field.name, w.detail(field).type)])
    w.detail(setter).value = w.make.symbol(field)


def _marks(w: Walker, symbol: Symbol) -> set[str]:
    calls = (w.terms[mark] for mark in w.detail(symbol).decorators)
    names = (w.terms[call.callee] for call in calls if type(call) is op.Call)
    return {term.name for term in names if isinstance(term, op.Name | op.Attr)}
