"""What a handler takes from a request, and what it answers with."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import CALLABLE_KINDS, Symbol, is_type
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.contracts.definitions import definition_of
from codecairn.frameworks.contracts.models import model_kind
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value

_BINDING = re.compile(r"(?:Should|Must)?Bind\w*|BodyParser|Decode")
_REQUEST = re.compile(r"(?:\w+=)?(?:self\.)?request(?:\.(?:POST|GET|data|json|query_params|body))?")
#: What is asked for one input by its name.
_LOOKUP = re.compile(
    r"(?:self\.)?request\.(?:GET|POST|FILES|args|form|files|json|data|query_params)(?:\.get\w*)?"
    r"|params(?:\.fetch)?|\$request->(?:get|input|query|file|boolean|string|integer)"
    r"|(?:c|ctx|r|req)\.(?:(?:Default)?(?:Query|PostForm)|QueryParam|Form(?:Value|File)"
    r"|URL\.Query\(\)\.Get)"
)
_FIELDS = re.compile(r"(?:req|request|ctx\.request)\.(?:body|query)")
_NAME = re.compile(r"[A-Za-z][A-Za-z_.*-]{0,40}\d?")
_RULE = re.compile(
    r"required(?:_\w+:[a-z_,]+)?|string|integer|numeric|boolean|array|email|url|file|image|date"
    r"|nullable|confirmed|(?:min|max|size):\d{1,9}"
)
_ANSWERING = re.compile(r"(?:Indented|Pure)?JSON")
_INJECTED = re.compile(r"Depends|Security|Inject|Autowired|Principal|Current|FromServices")
_SCALAR = re.compile(r"(?i)\b(?:int(?:eger)?|long|str(?:ing)?|bool(?:ean)?|float|number|uuid)\b")
_FARTHEST = 6


class Takes(NamedTuple):
    models: list[Symbol]
    #: By name, each single input's rules.
    inputs: dict[str, list[str]]


def taken_by(source: Source, handler: Symbol, *, by_parameters: bool) -> Takes:
    """With `by_parameters`, the framework fills the handler's parameters from the request."""
    takes, function = Takes([], {}), definition_of(source, handler)
    if function is None or function.kind != Kind.FUNCTION:
        return takes
    if by_parameters and handler.kind != "route":
        _from_parameters(source, handler, takes)
    for node in function.walk():
        if node.kind == Kind.CALL:
            _from_call(source.call(node), takes)
        for name in filter(_NAME.fullmatch, _names_read(node)):
            takes.inputs.setdefault(name, [])
    return takes._replace(models=list(dict.fromkeys(takes.models)))


def returned_by(source: Source, handler: Symbol, declaration: Call | None) -> list[Symbol]:
    """The models that it answers with."""
    stated = declaration.argument(None, "response_model") if declaration else None
    if stated:
        return _models(stated.source, stated.expr)
    found = _models(source, source.body.details[handler.index].type) if handler.index else []
    function = definition_of(source, handler)
    for node in function.walk() if function else ():
        given = node.arguments if node.kind == Kind.CALL and _ANSWERING.fullmatch(node.name) else []
        if len(given) == 2 and re.fullmatch(r"20\d|.*Status(?:OK|Created)", given[0].written):
            found += _models(source, source.call(node).argument(1).expr)
    return list(dict.fromkeys(found))


def _from_parameters(source: Source, handler: Symbol, takes: Takes) -> None:
    written = re.split(r",(?![^(\[<]*[)\]>],?[^(]*\))|, (?=\w+:|@)", handler.signature)
    for parameter in source.body.details[handler.index].parameters or ():
        named = re.compile(rf"(?<![\w\"']){re.escape(parameter.name)}(?![\w\"'(])")
        declared = next(
            (part.rpartition(f"{handler.name}(")[2] for part in written if named.search(part)), ""
        )
        models = _models(source, parameter.type)
        # An alias of a model, such as `CurrentUser`, is filled by a dependency.
        if not _INJECTED.search(declared) and any(m.name in declared for m in models):
            takes.models.extend(models)
        elif _SCALAR.search(declared) and not _INJECTED.search(declared):
            takes.inputs[parameter.name] = []


def _from_call(call: Call, takes: Takes) -> None:
    source, first = call.source, call.argument(0, "data")
    if _BINDING.fullmatch(call.name) and first:
        takes.models.extend(_models(source, first.expr) or _models(source, first.local().expr))
    elif first and _REQUEST.fullmatch(first.written):
        made = _models(source, call.callee.expr) or _models(source, call.receiver.expr)
        takes.models.extend(m for m in made if model_kind(source.sources, m) == "shape")
    if call.name == "validate":
        for given in call.arguments[:2]:
            for item in _literal(given).items():
                if item.node and item.kind == Kind.PAIR and _NAME.fullmatch(item.node.name):
                    rules = "|".join(item.source.value(item.node.child("value")).names()).split("|")
                    takes.inputs[item.node.name] = list(filter(_RULE.fullmatch, rules))


def _names_read(node: Node) -> Iterator[str]:
    holder = node.child("callee") or node.child("object") or node.child("value")
    if holder is None or (node.name != "permit" and holder.end - holder.start > 50):
        return
    if node.kind == Kind.MEMBER and node.role != "callee" and _FIELDS.fullmatch(holder.written):
        yield node.name
    elif node.kind == Kind.ASSIGNMENT and _FIELDS.fullmatch(holder.written):
        yield from (item.name for target in node.all("target") for item in target.all("item"))
    elif node.kind in (Kind.CALL, Kind.INDEX):
        keys = node.arguments if node.name == "permit" else []
        keys = (
            [*node.all("key"), *node.arguments][:1] if _LOOKUP.fullmatch(holder.written) else keys
        )
        yield from (key.text for key in keys if key.kind == Kind.STRING and not key.children)


def _literal(value: Value, room: int = _FARTHEST) -> Value:
    """The map that a value is, through fields, keys and a method that only returns it."""
    source, node = value.source, value.node
    if node is None or node.kind == Kind.MAP or not room:
        return value
    if node.kind == Kind.INDEX and (key := node.child("key")) and key.kind == Kind.STRING:
        return _literal(source.value(node.child("object")), room - 1).field(key.text)
    if node.kind != Kind.CALL:
        held = value.held()
        return _literal(held, room - 1) if held else Value(source)
    maker = source.call(node).callee.definition()
    if maker is None or maker.kind not in CALLABLE_KINDS:
        return Value(source)
    inner = source.sources[maker.file]
    function = definition_of(inner, maker)
    results = [n for n in function.walk() if n.kind == Kind.RETURN] if function else []
    is_plain = len(results) == 1
    return _literal(inner.value(results[0].child("value")), room - 1) if is_plain else Value(source)


def _models(source: Source, expr: Expr) -> list[Symbol]:
    types = filter(is_type, source.inspection.symbols(expr)) if expr else ()
    return [symbol for symbol in types if model_kind(source.sources, symbol)]
