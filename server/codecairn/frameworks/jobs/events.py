"""Signals, event emitters, Spring's events, and the commands of Tauri and Electron."""

import re

from codecairn.facts import expressions as op
from codecairn.facts.symbols import CALLS
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.jobs import COMMAND, EVENT, SIGNAL
from codecairn.languages.keys import KeyReader, Keys, KeySpace

_SIGNAL = KeySpace("signal", "event", SIGNAL)
_EVENT = KeySpace("event", "event", EVENT)
_COMMAND = KeySpace("command", "event", COMMAND)
#: An event that is known by its class.
TYPED_EVENT = KeySpace("typed event", "event", EVENT)

_SAVING = ("pre_save", "post_save")
#: What Django sends for a model's object when this is called on it, or creates it.
_MODEL_SIGNALS = {"save": _SAVING, "create": _SAVING, "delete": ("pre_delete", "post_delete")}
_LISTENS = ("on", "once", "addListener", "subscribe", "listen")
_BUS = re.compile(r"(?i).*(?:bus|emitter|events|hub|mitt|pubsub)")
#: `user:created` and `userCreated`, but not `close`, which any object may emit.
_DISTINCTIVE = re.compile(r"\w[-:._/ ]\w|[a-z][A-Z]")
_SOCKET = re.compile(r"(?:this\.)?(?:socket|io)\b")


def listen(keys: Keys, space: KeySpace, key: str, at: Node, listener: Node) -> None:
    """A listener that is written in place is known by the definition around it."""
    if listener.name == "bind" and listener.receiver:
        listener = listener.receiver
    if listener.kind == Kind.FUNCTION:
        keys.alias(space, key, at, keys.owner(listener))
    elif listener.kind != Kind.CALL and (value := keys.expr(listener)):
        keys.alias(space, key, at, keys.owner(listener), value)


def class_named_by(keys: Keys, expr: op.Expr) -> str:
    """The last name of the class that an expression names, makes or is declared to be."""
    match keys.body.terms[expr]:
        case op.Typed(inner) | op.New(inner) | op.Call(inner) | op.Same(inner) | op.Applied(inner):
            return class_named_by(keys, inner) if inner < expr else ""
        case op.Name(name) | op.Attr(name=name) | op.Module(name) | op.Within(name=name):
            return name.rpartition("\\")[2].removeprefix("class ")
        case op.Symbol(index):
            return keys.symbols[index].name
    return ""


def listen_by_parameter(keys: Keys, method: int) -> None:
    for parameter in (keys.body.details[method].parameters or ())[:1]:
        at = keys.span_of(keys.symbols[method])
        keys.alias(TYPED_EVENT, class_named_by(keys, parameter.type), at, method)


def first_argument(keys: Keys, call: Node) -> op.Expr:
    """With a local variable replaced by what it holds."""
    return next(iter(op.arguments_of(keys.body.terms[keys.expr(call)])), op.UNKNOWN)


def _read_signals(keys: Keys) -> None:
    for call in keys.calls("receiver", "connect"):
        given = call.arguments[:1] if call.name == "receiver" else [call.receiver]
        for signal in (s for node in given if node for s in node.all("item") or [node]):
            key = _signal_key(keys, signal)
            if key.startswith(("pre_", "post_")) and (sender := call.keyword("sender")):
                key += " " + sender.name.rpartition(".")[2]
            if call.kind == Kind.DECORATOR:
                keys.alias(_SIGNAL, key, signal, keys.symbol_after(call))
            elif (listener := call.keyword("receiver") or next(iter(call.arguments), None)) and (
                listener.kind != Kind.FUNCTION
            ):
                listen(keys, _SIGNAL, key, signal, listener)
    for call in keys.calls("send", "send_robust", "asend", "asend_robust"):
        if call.receiver:
            keys.call(_SIGNAL, _signal_key(keys, call.receiver), call)


def _signal_key(keys: Keys, signal: Node) -> str:
    """The name of a module's variable. A local's or an object's own signal is not followed."""
    is_own = signal.kind == Kind.CALL or signal.dotted.startswith("self.") or not signal.dotted
    is_global = type(keys.body.terms[keys.expr(signal)]) in (op.Name, op.Attr)
    return signal.name if is_global and not is_own else ""


def _read_saves(keys: Keys) -> None:
    terms = keys.body.terms
    for site in [s for s in keys.body.sites if s.name in _MODEL_SIGNALS and s.kind == CALLS]:
        call = terms[site.expr]
        if type(call) is op.Call and type(method := terms[call.callee]) is op.Attr:
            model = site.expr if site.name == "create" else method.owner
            for signal in _MODEL_SIGNALS[site.name] if model else ():
                keys.call(_SIGNAL, signal, keys.span_of(site), of=model)


def _read_emitters(keys: Keys) -> None:
    has_tauri = b"tauri" in keys.source
    for call in keys.calls(*_LISTENS, "OnEvent", "emit", "emitAsync", "publish"):
        if not call.arguments or not (call.receiver or has_tauri or call.name == "OnEvent"):
            continue
        name, *rest = call.arguments
        listens = call.name in _LISTENS
        key = _event_key(keys, call, name, listens)
        if call.kind == Kind.DECORATOR:
            keys.alias(_EVENT, key, name, keys.symbol_after(call))
        elif not listens:
            keys.call(_EVENT, key, name)
        elif listener := call.child("block") or next(iter(rest), None):
            listen(keys, _EVENT, key, name, listener)


def _event_key(keys: Keys, call: Node, name: Node, listens: bool) -> str:
    key = keys.text(name)
    if not key and name.kind in (Kind.NAME, Kind.MEMBER) and name.dotted[:1].isupper():
        key = name.dotted  # a constant of another file
    emitter = call.receiver.written if call.receiver else "bus"
    if _SOCKET.match(emitter):
        # What one end of a socket emits, only the other end hears.
        is_client = b"socket.io-client" in keys.source
        if not key or not (is_client or re.search(rb"""socket\.io["']""", keys.source)):
            return ""
        return f"{key} to the {'client' if is_client == listens else 'server'}"
    return key if _DISTINCTIVE.search(key) or _BUS.fullmatch(emitter) else ""


def _read_notifications(keys: Keys) -> None:
    for call in keys.calls("instrument", "subscribe"):
        if call.receiver and call.receiver.name == "Notifications" and call.arguments:
            name = call.arguments[0]
            if call.name == "instrument":
                keys.call(_EVENT, keys.text(name), name)
            else:
                keys.alias(_EVENT, keys.text(name), name, keys.owner(call))


def _read_spring(keys: Keys) -> None:
    for call in keys.calls("EventListener", "TransactionalEventListener"):
        listen_by_parameter(keys, keys.symbol_after(call))
    for call in keys.calls("publishEvent", "registerEvent"):
        keys.call(TYPED_EVENT, class_named_by(keys, first_argument(keys, call)), call)


def _read_tauri(keys: Keys) -> None:
    for attribute in keys.calls("command"):
        function = keys.symbols[index := keys.symbol_after(attribute)]
        if attribute.kind == Kind.DECORATOR and function.kind == "function":
            keys.alias(_COMMAND, function.name, keys.span_of(function), index)
    _read_emitters(keys)


def _read_commands(keys: Keys) -> None:
    for call in keys.calls("invoke", "handle", "send", "on"):
        sender = call.receiver.name if call.receiver else ""
        name, *rest = call.arguments or [call]
        if sender == "ipcMain" and rest:
            listen(keys, _COMMAND, keys.text(name), name, rest[0])
        elif (sender == "ipcRenderer" and call.name != "on") or (
            call.name == "invoke" and b"tauri" in keys.source.lower()
        ):
            keys.call(_COMMAND, keys.text(name), name, is_required=True)


SIGNALS = KeyReader(
    read=_read_signals,
    languages=("python",),
    hints=("@receiver(", ".connect(", ".connect\n", ".send(", ".send_robust(", ".asend"),
)
SAVES = KeyReader(
    read=_read_saves, languages=("python",), hints=(".save(", ".create(", ".delete("), scans=True
)
EMITTERS = KeyReader(
    read=_read_emitters,
    languages=("typescript",),
    hints=(*(f".{name}(" for name in _LISTENS), "emit", "listen", ".publish(", "@OnEvent("),
)
NOTIFICATIONS = KeyReader(read=_read_notifications, languages=("ruby",), hints=("Notifications.",))
SPRING = KeyReader(
    read=_read_spring, languages=("java",), hints=("EventListener", "publishEvent", "registerEvent")
)
TAURI = KeyReader(
    read=_read_tauri, languages=("rust",), needs="tauri", hints=("command", ".emit(", ".listen(")
)
COMMANDS = KeyReader(read=_read_commands, languages=("typescript",), hints=("invoke", "ipc"))
