"""Errors and when they are raised; asserts and guard clauses."""

import builtins
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.contracts.refusals import Refusal, refusal_of
from codecairn.knowledge.redaction import WITHHELD
from codecairn.knowledge.scan.conditions import (
    Circumstances,
    circumstances,
    names_in,
    origin_of,
    statements_before,
    unless_returned,
)
from codecairn.knowledge.scan.source import Source, runs_code
from codecairn.knowledge.values import Entry
from codecairn.knowledge.wording import LONGEST_SUMMARY, shorten

_ERROR_TYPE = re.compile(r"\w*(?:Error|Exception)")
_SENTINEL = re.compile(r"[Ee]rr[A-Z]\w*")
_ASSERT = re.compile(r"(?:\w+_)?assert\d?|invariant|precondition|check(?:Argument|State)|ensure")
_PLACEHOLDERS = frozenset(["NotImplementedError", "NotImplementedException", "StopIteration"])
_MESSAGE_KEYS = frozenset(["description", "detail", "error", "message", "msg", "plain", "reason"])
#: Functions whose first argument is the text that they translate or fill in.
_FORMATTERS = re.compile(
    r"(?i)_+|t|trans|\w*gettext\w*|\w*printf|\w*format\w*|\w*message|errorf|\w*error|\w*exception"
)
#: The statuses that state a rule even with no message.
_REFUSING = (401, 402, 403, 409, 410, 413, 429)
_FIXED = re.compile(r"""-?\d+|".*"|'.*'|\[\]|\{\}|[A-Z_]+|None|nil|null|[Tt]rue|[Ff]alse""")


class _Failure(NamedTuple):
    verb: str
    error: str
    #: Where its message and its status may be.
    arguments: list[Node]


def failure_entries(source: Source) -> Iterator[Entry]:
    for node in source.syntax.of_kind(Kind.RAISE, Kind.RETURN, Kind.CALL, Kind.ASSERT):
        entry = None
        if failure := _failure(source, node):
            entry = _raised(source, node, failure)
        elif node.kind == Kind.RETURN:
            entry = _early_return(source, node)
        elif node.kind == Kind.ASSERT or (node.kind == Kind.CALL and _ASSERT.fullmatch(node.name)):
            entry = _asserted(source, node)
        if entry is not None:
            yield entry


def refusals_in(source: Source, function: Node) -> Iterator[tuple[Node, int, str]]:
    """The calls that answer with an error's status, each with that status and its message."""
    for node in function.walk():
        if node.kind == Kind.CALL and (refusal := _refusal(node)):
            yield node, refusal.status, _message(source, refusal.arguments)


def _refusal(call: Node) -> Refusal | None:
    # A helper such as `error(message, 401)` is a call like any other, but a test of one is not.
    return None if call.role in ("test", "operand") else refusal_of(call)


def _failure(source: Source, node: Node) -> _Failure | None:
    if node.kind == Kind.CALL:
        return _failing_call(source, node)
    if (value := node.child("value")) is None:
        return None
    if node.kind == Kind.RAISE:
        return _thrown(source, node, value)
    if not source.conventions.returns_errors:
        return None
    last = value.children[-1] if value.kind == Kind.LIST and value.children else value
    if last.kind == Kind.CALL and last.dotted in ("errors.New", "fmt.Errorf"):
        return _Failure("returns", "an error", last.arguments)
    if last.kind != Kind.CALL and last.dotted and _SENTINEL.fullmatch(last.name):
        return _Failure("returns", last.dotted, [])
    return None


def _thrown(source: Source, statement: Node, value: Node) -> _Failure | None:
    verb = "throws" if statement.text == "throw" else "raises"
    if value.kind == Kind.STRING:
        return _Failure(verb, "an error", [value])
    # As in `Error(...).with_traceback(...)`.
    while value.receiver and value.receiver.kind == Kind.CALL:
        value = value.receiver
    error = value.child("callee") or value
    if error.name == "new" and error.receiver:
        error = error.receiver
    # Passing on an error that was caught says nothing about this function.
    if not error.dotted or not error.name[:1].isupper() or error.name in _PLACEHOLDERS:
        return None
    return _Failure(
        verb, source.quote.code(error), value.all("argument") + statement.all("message")
    )


def _failing_call(source: Source, call: Node) -> _Failure | None:
    name, arguments, receiver = call.name, call.all("argument"), call.receiver
    first = arguments[0] if arguments else None
    if name in ("error", "reject", "next") and first and first.kind == Kind.CALL:
        is_logged = receiver is not None and receiver.name in ("console", "log", "logger")
        if first.text == "new" and _ERROR_TYPE.fullmatch(first.dotted) and not is_logged:
            return _Failure("signals", first.dotted, first.all("argument"))
    is_raised = call.parent is not None and call.parent.kind == Kind.RAISE
    if not is_raised and (refusal := _refusal(call)):
        verb = "aborts with" if name.lower().startswith("abort") else "answers"
        said = [node for node in refusal.arguments if not _status([node])]
        is_telling = refusal.status in _REFUSING or _message(source, said)
        return _Failure(verb, f"HTTP {refusal.status}", said) if is_telling else None
    if receiver is not None:
        return None
    if name in ("panic", "fatalError"):
        return _Failure("panics", "", arguments)
    if name in source.conventions.failing_calls:
        return _Failure("fails", "", arguments)
    if name == "Err" and first and first.kind != Kind.NAME and call.parent:
        is_result = call.parent.kind in (Kind.RETURN, Kind.BLOCK) or call.role == "body"
        if is_result:
            return _Failure("returns", f"`Err({source.quote.code(first, 100)})`", arguments)
    return None


def _raised(source: Source, node: Node, failure: _Failure) -> Entry | None:
    owner = source.owner(node)
    around = circumstances(source, node, owner)
    message = _message(source, failure.arguments)
    is_caught = around.guarded and node.kind == Kind.RAISE
    is_vague = not around.conditions or around.when == "`err != nil`"
    # Without a condition or a message, only an error with a name of its own tells anything.
    is_routine = is_vague or (owner.name.startswith("__") and "fails with" in around.when)
    is_plain = failure.error in ("", "an error", "Error") or hasattr(builtins, failure.error)
    if is_caught or (is_routine and is_plain and not message):
        return None
    does = f"{failure.verb} {failure.error}{_status(failure.arguments)}".strip()
    subject = _subject(owner, around)
    if around.conditions:
        summary = f"{subject} {does} when {around.when}"
    elif not around.depth and runs_code(owner) and (tests := unless_returned(source, node, owner)):
        negated = re.fullmatch(r"(`[^`]*`) does not hold", tests)
        summary = f"{subject} {does} " + (f"when {negated[1]}" if negated else f"unless {tests}")
    else:
        # An earlier return may stand in the way.
        verb, _, rest = does.partition(" ")
        summary = f"{subject} can {verb.removesuffix('s')} {rest}".strip()
        summary += f': "{shorten(message, 90)}"' if message else ""
    is_told = f'"{message}"' in summary and len(summary) <= LONGEST_SUMMARY
    said = f'Message: "{message}". ' if message and not is_told else ""
    if around.conditions and (origin := around.conditions[-1].origin):
        said += f"After `{origin}`. "
    if around.conditions and (len(around.conditions) > 2 or len(summary) > LONGEST_SUMMARY):
        said += f"Reached when {around.fully}. "
    category = "assumption" if _is_guard(source, owner, around) else "behavior"
    confidence = 0.9 if around.conditions else 0.8
    return source.entry(category, summary, f"{said}Line {node.line}.", confidence, owner)


def _early_return(source: Source, statement: Node) -> Entry | None:
    """A public function's first statement, when it answers some arguments with a fixed value."""
    value = statement.child("value")
    branch = next((outer for outer, _ in statement.guards()), None)
    if value is None or branch is None or branch.kind != Kind.IF:
        return None
    if statements_before(statement) or any(
        s.kind != Kind.STRING for s in statements_before(branch)
    ):
        return None
    owner, returned = source.owner(statement), source.quote.code(value)
    if not (runs_code(owner) and source.is_public(owner) and _FIXED.fullmatch(returned)):
        return None
    around = circumstances(source, statement, owner)
    if not _is_guard(source, owner, around):
        return None
    result = "a fixed value" if WITHHELD in returned else f"`{returned}`"
    summary = f"{owner.qualified} returns {result} at once when {around.when}"
    return source.entry(
        "assumption", summary, f"A guard clause. Line {statement.line}.", 0.9, owner
    )


def _asserted(source: Source, node: Node) -> Entry | None:
    owner, parts = source.owner(node), node.all("test") + node.all("message") + node.arguments
    is_statement = node.role in ("", "body", "then", "otherwise")
    is_plain = node.dotted.count(".") < 2 and not node.dotted.startswith("self.")
    if not (parts and is_statement and is_plain and runs_code(owner)) or owner.kind == "macro":
        return None
    test, message = source.quote.code(parts[0]), _message(source, parts[1:])
    # Asserts that only narrow a type, or mark dead code, are for the compiler.
    is_narrowing = re.fullmatch(r"[\w.]+(?: is not None| != null)?|isinstance\(.*\)", test)
    if (is_narrowing and not message) or re.match(r"(?:0|[Ff]alse)\b", test):
        return None
    around = circumstances(source, node, owner)
    when = f" when {around.when}" if around.conditions else ""
    said = f'Message: "{message}". ' if message else ""
    if origin := origin_of(source, node, parts[0]):
        said += f"After `{origin}`. "
    summary = f"{_subject(owner, around)} asserts `{test}`{when}"
    return source.entry("assumption", summary, f"{said}Line {node.line}.", 0.9, owner)


def _is_guard(source: Source, owner: Symbol, around: Circumstances) -> bool:
    """Whether one `if`, directly in the function, tests one of its parameters."""
    if around.depth > 1 or len(around.conditions) != 1 or not (test := around.conditions[0].test):
        return False
    parameters = source.file.body.details[owner.index].parameters or ()
    names = {parameter.name.lstrip("$") for parameter in parameters} - {"self", "cls", "this"}
    read = names_in(test).union(*map(names_in, test.parent.all("setup") if test.parent else ()))
    return any(name.lstrip("$") in names for name in read)


def _subject(owner: Symbol, around: Circumstances) -> str:
    return f"A callback in {owner.qualified}" if around.in_callback else owner.qualified


def _message(source: Source, arguments: Iterable[Node]) -> str:
    """The first text among the arguments. The values that are put into it are never quoted."""
    stack = [*arguments][::-1]
    while stack:
        node = stack.pop()
        if _is_text(node) and not node.written.startswith(":"):
            return source.quote.message(node)
        if node.kind == Kind.PAIR and node.name.lower() in _MESSAGE_KEYS:
            stack += node.all("value")
        elif node.kind == Kind.MAP:
            stack += node.children[::-1]
        elif node.kind == Kind.OPERATION and node.text in ("%", "+"):
            stack += node.children[:1]
        elif node.kind == Kind.CALL and node.receiver and _is_text(node.receiver):
            stack.append(node.receiver)
        elif node.kind == Kind.CALL and (
            _FORMATTERS.fullmatch(node.name) or node.dotted == "errors.New"
        ):
            stack += node.arguments[:1]
    return ""


def _is_text(node: Node) -> bool:
    return any(isinstance(piece, str) for piece in node.pieces())


def _status(arguments: list[Node]) -> str:
    keyed = [n for a in arguments if "status" in a.name.lower() for n in a.all("value")]
    for node in (*arguments[:1], *keyed):
        written = node.text if node.kind == Kind.NUMBER else node.dotted.rpartition(".")[2]
        if found := re.fullmatch(r"(?:HTTP_)?([45]\d\d)(?:_\w+)?", written):
            return f" ({found[1]})"
    return ""
