"""Errors and when they are raised; asserts and guard clauses."""

import builtins
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from codecairn.facts.symbols import Symbol
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.code import LONGEST_SUMMARY, Code, Span, runs_code, shorten
from codecairn.knowledge.scan.conditions import (
    Circumstances,
    circumstances,
    origin_of,
    unless_returned,
)
from codecairn.knowledge.scan.documentation import is_public
from codecairn.knowledge.values import Entry

_PER_FUNCTION = 8
_ERROR_TYPE = re.compile(r"\w*(?:Error|Exception)")
_GO_SENTINEL = re.compile(r"[Ee]rr[A-Z]\w*")
_ASSERT = re.compile(r"(?:\w+_)?assert\d?|invariant|precondition|check(?:Argument|State)|ensure")
_PLACEHOLDERS = frozenset(["NotImplementedError", "NotImplementedException", "StopIteration"])
_STATEMENT_ENDS = frozenset([";", "from", "if", "unless", "end"])


class _Failure(NamedTuple):
    verb: str
    error: str
    #: Where its message may be.
    arguments: Span


def failure_facts(code: Code) -> Iterator[Entry]:
    counts: Counter[int] = Counter()
    for at, word in enumerate(code.words):
        if not word[:1].isalpha():
            continue
        entry = None
        if failure := _failure_at(code, at):
            entry = _raised(code, at, failure)
        elif word == "return":
            entry = _early_return(code, at)
        elif _ASSERT.fullmatch(word.removesuffix("!")):
            entry = _asserted(code, at)
        if entry is not None:
            counts[owner := code.owner(at).index] += 1
            if counts[owner] <= _PER_FUNCTION:
                yield entry


def _failure_at(code: Code, at: int) -> _Failure | None:
    word = code.words[at]
    is_member = code.word(at - 1) in (".", "::", "->", "?.")
    opening = at + 1 + (code.word(at + 1) == "!")
    if word in ("raise", "throw") and not is_member:
        return _thrown(code, at)
    if word == "return" and code.file.language == "go":
        return _returned_error(code, at)
    if code.word(opening) != "(" or code.word(at - 1) in ("func", "fn", "def", "function"):
        return None
    inside = Span(opening + 1, code.partner.get(opening, opening))
    if word in ("error", "reject", "next") and code.word(inside.start) == "new":
        name = code.quote(Span(inside.start + 1, code.dotted_end(inside.start + 1)))
        if _ERROR_TYPE.fullmatch(name) and code.word(at - 2) not in ("console", "log", "logger"):
            return _Failure("signals", name, inside)
    if word == "abort" and re.fullmatch(r"[45]\d\d", code.word(inside.start)):
        return _Failure("aborts with", f"HTTP {code.words[inside.start]}", inside)
    if is_member:
        return None
    if word in ("panic", "fatalError"):
        return _Failure("panics", "", inside)
    if (word, code.file.language) in (("error", "lua"), ("bail", "rust")):
        return _Failure("fails", "", inside)
    if word == "Err" and code.word(at - 1) in ("return", "{", "=>", ";", "}"):
        is_pattern = code.word(inside.end + 1) in ("=>", "=", "if", "|")
        if not is_pattern and inside.end - inside.start > 1:
            return _Failure("returns", f"`Err({code.quote(inside, 100)})`", Span(0, 0))
    return None


def _thrown(code: Code, at: int) -> _Failure | None:
    thrown = code.expression(at + 1, _STATEMENT_ENDS)
    start = thrown.start + (code.word(thrown.start) == "new")
    end = code.dotted_end(start)
    if code.line_index(start) != code.line_index(at) or start >= thrown.end:
        return None
    name = code.quote(Span(start, end - 2 if code.word(end - 1) == "new" else end))
    last = re.split(r"\.|::", name)[-1]
    # Passing on an error that was caught says nothing about this function.
    if not last[:1].isupper() or last in _PLACEHOLDERS:
        return None
    return _Failure(f"{code.words[at]}s", name, Span(end, thrown.end))


def _returned_error(code: Code, at: int) -> _Failure | None:
    values = code.expression(at + 1, frozenset(";"))
    commas = [i + 1 for i in code.outermost(values) if code.words[i] == ","]
    last = max([values.start, *commas])
    if code.line_index(values.start) != code.line_index(at):
        return None
    if code.reads(last, "errors", ".", "New") or code.reads(last, "fmt", ".", "Errorf"):
        return _Failure("returns", "an error", Span(last, values.end))
    if code.dotted_end(last) == values.end and _GO_SENTINEL.fullmatch(code.word(values.end - 1)):
        return _Failure("returns", code.quote(Span(last, values.end)), Span(0, 0))
    return None


def _raised(code: Code, at: int, failure: _Failure) -> Entry | None:
    owner = code.owner(at)
    around = circumstances(code, at, owner)
    message = _message(code, failure.arguments)
    is_caught = around.guarded and failure.verb in ("raises", "throws")
    is_vague = not around.conditions or around.when == "`err != nil`"
    # Without a condition or a message, only an error with a name of its own tells anything.
    is_routine = is_vague or (owner.name.startswith("__") and "fails with" in around.when)
    is_plain = failure.error in ("", "an error", "Error") or hasattr(builtins, failure.error)
    if is_caught or (is_routine and is_plain and not message):
        return None
    status = _status(code, failure.arguments)
    does = f"{failure.verb} {failure.error}{status}".strip()
    subject = _subject(owner, around)
    if around.conditions:
        summary = f"{subject} {does} when {around.when}"
    elif not around.depth and runs_code(owner) and (tests := unless_returned(code, at, owner)):
        summary = f"{subject} {does} unless {tests}"
    else:
        # An earlier return, or a branch that was not understood, may stand in the way.
        verb, _, rest = does.partition(" ")
        summary = f"{subject} can {verb.removesuffix('s')} {rest}".strip()
        summary += f': "{shorten(message, 90)}"' if message else ""
    is_told = f'"{message}"' in summary and len(summary) <= LONGEST_SUMMARY
    said = f'Message: "{message}". ' if message and not is_told else ""
    if around.conditions and (origin := around.conditions[-1].origin):
        said += f"After `{origin}`. "
    needs_all = len(around.conditions) > 2 or len(summary) > LONGEST_SUMMARY
    whole = f"Reached when {around.fully}. " if needs_all and around.conditions else ""
    category = "assumption" if _is_guard(code, owner, around) else "behavior"
    confidence = 0.9 if around.conditions else 0.8
    return code.entry(category, summary, f"{said}{whole}{_place(code, at)}", confidence, owner)


def _early_return(code: Code, at: int) -> Entry | None:
    """A public function's first statement, when it answers some arguments with a fixed value."""
    value = code.expression(at + 1, frozenset([";", "end"]))
    is_short = 0 < value.end - value.start <= 3
    if not is_short or code.line_index(value.start) != code.line_index(at):
        return None
    owner = code.owner(at)
    if not runs_code(owner) or not is_public(code.file, owner):
        return None
    around = circumstances(code, at, owner)
    if not _is_guard(code, owner, around) or (test := around.conditions[0].test) is None:
        return None
    header = code.line_index(test.start)
    before = code.tokens[code.lines[header - 1]].line if header else 0
    returned = code.quote(value)
    is_fixed = re.fullmatch(
        r"""-?\d+|".*"|'.*'|\[\]|\{\}|[A-Z_]+|None|nil|null|[Tt]rue|[Ff]alse""", returned
    )
    if before > owner.line or code.line_index(at) > header + 1 or not is_fixed:
        return None
    summary = f"{owner.qualified} returns `{returned}` at once when {around.when}"
    return code.entry("assumption", summary, f"A guard clause. {_place(code, at)}", 0.9, owner)


def _asserted(code: Code, at: int) -> Entry | None:
    owner = code.owner(at)
    start = code.dotted_start(at)
    opening = at + 1 + (code.word(at + 1) == "!")
    begins = code.lines[code.line_index(at)] == start
    if not begins or not runs_code(owner) or code.tokens[at].line == owner.line:
        return None
    whole = code.expression(at + 1, frozenset(";"))
    if code.words[at] == "assert" and code.file.language in ("python", "java"):
        parts = [code.expression(at + 1, frozenset(",;:"))]
        parts.append(Span(parts[0].end, whole.end))
    elif code.word(opening) == "(" and start + 2 >= at and code.word(start) != "self":
        parts = code.arguments(opening)
    else:
        return None
    if not parts or parts[0].start >= parts[0].end:
        return None
    test = code.quote(code.unwrapped(parts[0]))
    message = _message(code, Span(parts[0].end, parts[-1].end))
    # Asserts that only narrow a type, or mark dead code, are for the compiler.
    is_narrowing = re.fullmatch(r"[\w.]+(?: is not None| != null)?|isinstance\(.*\)", test)
    if (is_narrowing and not message) or re.match(r"(?:0|[Ff]alse)\b", test):
        return None
    around = circumstances(code, at, owner)
    when = f" when {around.when}" if around.conditions else ""
    said = f'Message: "{message}". ' if message else ""
    if origin := origin_of(code, code.line_index(at), parts[0]):
        said += f"After `{origin}`. "
    summary = f"{_subject(owner, around)} asserts `{test}`{when}"
    return code.entry("assumption", summary, f"{said}{_place(code, at)}", 0.9, owner)


def _is_guard(code: Code, owner: Symbol, around: Circumstances) -> bool:
    """Whether one `if`, directly in the function, tests one of its parameters."""
    if around.depth > 1 or len(around.conditions) != 1 or not (test := around.conditions[0].test):
        return False
    parameters = code.file.body.details[owner.index].parameters or ()
    names = {parameter.name for parameter in parameters} - {"self", "cls", "this"}
    return any(code.words[at] in names and code.word(at - 1) != "." for at in range(*test))


def _subject(owner: Symbol, around: Circumstances) -> str:
    return f"A callback in {owner.qualified}" if around.in_callback else owner.qualified


def _message(code: Code, span: Span) -> str:
    """The first string among the arguments, with those joined to it and gaps for the rest."""
    strings = [at for at in range(*span) if code.words[at] == '"']
    if not strings:
        return ""
    opening = code.within[strings[0]]
    if code.word(opening) == "[":
        return ""
    whole = next((a for a in code.arguments(opening) if a.start <= strings[0] < a.end), span)
    pieces = []
    for at in code.outermost(Span(max(whole.start, span.start), min(whole.end, span.end))):
        word = code.words[at]
        if word in ("%", "if", "?", "else") or code.reads(at, ".", "format"):
            break
        if word == '"':
            pieces.append(code.string(at))
        elif word == "+" and code.word(at + 1) != '"' or code.reads(at + 1, "+", '"'):  # noqa: RUF021
            pieces += ["…"] if pieces[-1:] != ["…"] else []
    text = " ".join("".join(pieces).replace("\\n", " ").replace('\\"', '"').split())
    return shorten(redact(text[:2000]), 220) if re.search(r"[^\W\d]{2}", text) else ""


def _status(code: Code, span: Span) -> str:
    for at in range(span.start, min(span.end, span.start + 12)):
        found = re.fullmatch(r"(?:HTTP_)?([45]\d\d)(?:_\w+)?", code.words[at])
        if found and (at == span.start + 1 or "status" in " ".join(code.words[at - 4 : at])):
            return f" ({found[1]})"
    return ""


def _place(code: Code, at: int) -> str:
    return f"Line {code.tokens[at].line}."
