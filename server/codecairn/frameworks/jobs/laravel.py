"""Laravel's jobs and events, and its container with the facades in front of it."""

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts.edges import via_named
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import CALLS, Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.jobs import JOB
from codecairn.frameworks.jobs.events import (
    TYPED_EVENT,
    class_named_by,
    first_argument,
    listen,
    listen_by_parameter,
)
from codecairn.frameworks.kit.framework import Framework
from codecairn.languages.keys import KeyReader, Keys, KeySpace
from codecairn.resolve.conventions import Convention
from codecairn.resolve.keyed import foremost
from codecairn.resolve.values import Class, Instance, Value, concrete, doubt

_BINDING = KeySpace("container", "binding", "container")
#: By a facade's name, the key or the object that it stands for.
_FACADE = _BINDING._replace(name="facade")
_DISPATCHES = word_set(
    "dispatch dispatchSync dispatchNow dispatchIf dispatchUnless dispatchAfterResponse "
    "dispatch_sync dispatch_now event broadcast job"
)
_BINDS = ("bind", "singleton", "scoped", "bindIf", "singletonIf", "instance")
_CONTAINERS = ("app", "$app", "App")


class Facades(Convention):
    """A facade passes its static calls to the object that `getFacadeAccessor` names."""

    def member(self, value: Value, name: str, want: int) -> Value:
        facade = concrete(value.instance) if type(value) is Class else None
        if type(facade) is not Instance:
            return None
        for alias in self.lookup.members(key_space(_FACADE.name), facade.type.name):
            if alias.file == facade.type.file:
                found = self.resolver.members.declared(self._behind(alias), name, want)
                return doubt(found, via_named(_BINDING.via))
        return None

    def _behind(self, alias: Symbol) -> Value:
        expr = self.lookup.detail(alias).type
        term = self.lookup.body(self.lookup.tables.file_of(alias)).terms[expr]
        if type(term) is not op.String:
            return self.resolver.evaluate(alias, expr)
        bindings = self.lookup.members(key_space(_BINDING.name), term.text)
        return self._behind(foremost(bindings)) if bindings else None


def _read_dispatches(keys: Keys) -> None:
    for call in keys.calls(*_DISPATCHES):
        owner = call.receiver
        if owner and owner.name[:1].isupper() and owner.name not in ("Bus", "Event", "Schedule"):
            made = _instance(keys, keys.expr(owner)) if "dispatch" in call.name else op.UNKNOWN
        else:
            made = first_argument(keys, call)
        if made:
            keys.call(TYPED_EVENT, class_named_by(keys, made), call)
            keys.imply(CALLS, keys.term(op.Attr(made, "handle")), JOB, call)
    for call in keys.calls("listen"):
        if len(call.arguments) > 1:
            _listen(keys, *call.arguments[:2])
    for field in keys.syntax.of_kind(Kind.ASSIGNMENT):
        events = field.child("value") if field.name == "$listen" else None
        for pair in events.all("item") if events else ():
            event, listeners = pair.child("key"), pair.child("value")
            for listener in listeners.all("item") if listeners else ():
                _listen(keys, event or pair, listener)


def _listen(keys: Keys, event: Node, listener: Node) -> None:
    """The listener is a function, a class, or a class with the name of its method."""
    key = class_named_by(keys, _class_of(keys, event))
    named, *method = listener.all("item") or [listener]
    if made := _instance(keys, _class_of(keys, named)):
        handler = keys.term(op.Attr(made, keys.text(method[0]) if method else "handle"))
        keys.alias(TYPED_EVENT, key, event, keys.owner(event), handler)
    else:
        listen(keys, TYPED_EVENT, key, event, listener)


def _read_listeners(keys: Keys) -> None:
    for index, symbol in enumerate(keys.symbols[:]):
        if symbol.kind == "method" and symbol.name.startswith(("handle", "__invoke")):
            listen_by_parameter(keys, index)


def _read_container(keys: Keys) -> None:
    for call in keys.calls("app", "resolve", "make", "makeWith", *_BINDS):
        is_own = call.receiver.name in _CONTAINERS if call.receiver else call.name != "make"
        if not is_own or not call.arguments:
            continue
        key, *rest = call.arguments
        if call.name not in _BINDS:
            keys.assume(call, _instance(keys, _class_of(keys, key)))
        elif rest and (value := _bound(keys, rest[0])):
            keys.alias(_BINDING, keys.text(key), key, keys.owner(call), value)
    for field in keys.syntax.of_kind(Kind.ASSIGNMENT):
        table = field.child("value") if field.name in ("$bindings", "$singletons") else None
        for pair in table.all("item") if table else ():
            name, given = pair.child("key"), pair.child("value")
            if name and given and (value := _bound(keys, given)):
                keys.alias(_BINDING, keys.text(name), name, keys.owner(pair), value)
    for method in keys.syntax.of_kind(Kind.FUNCTION):
        index = keys.symbol_of(method) if method.name == "getFacadeAccessor" else 0
        if index and (value := keys.body.details[index].value):
            is_key = type(keys.body.terms[value]) is op.String
            facade = keys.symbols[keys.symbols[index].parent].name
            value = value if is_key else _instance(keys, value)
            keys.alias(_FACADE, facade, method, index, value)


def _bound(keys: Keys, given: Node) -> op.Expr:
    """The object of a class that is named, or that a function makes."""
    for node in given.walk():
        if node.kind == Kind.CALL and node.text == "new":
            return keys.expr(node)
        if named := _class_of(keys, node):
            return _instance(keys, named)
    return op.UNKNOWN


def _class_of(keys: Keys, node: Node) -> op.Expr:
    """The `Name` of `Name::class`."""
    return keys.expr(node.receiver) if node.name == "class" and node.receiver else op.UNKNOWN


def _instance(keys: Keys, named: op.Expr) -> op.Expr:
    return keys.term(op.Typed(named, ())) if named else op.UNKNOWN


DISPATCHES = KeyReader(
    read=_read_dispatches,
    languages=("php",),
    hints=("dispatch", "event(", "broadcast(", "job(", "listen"),
)
LISTENERS = KeyReader(read=_read_listeners, languages=("php",), needs="\\Listeners", scans=True)
CONTAINER = KeyReader(
    read=_read_container,
    languages=("php",),
    hints=("app(", "app->", "App::", "resolve(", "getFacadeAccessor", "$bindings", "$singletons"),
)
FACADES = Framework(name="laravel", family="php", conventions=(Facades,))
