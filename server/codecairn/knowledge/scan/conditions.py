"""The branches around a statement, found by indentation and checked against any braces."""

import re
from bisect import bisect_right
from itertools import takewhile
from typing import NamedTuple

from codecairn.facts.symbols import Symbol
from codecairn.knowledge.scan.code import Code, Span

_IFS = frozenset(["if", "elif", "elsif", "elseif", "unless"])
_HANDLERS = frozenset(["except", "catch", "rescue"])
_LOOPS = frozenset(["for", "while", "foreach", "loop", "do", "repeat", "until"])
_CALLBACKS = frozenset(["=>", "->", "function", "func", "lambda", "def", "fn"])
_SELECTORS = frozenset(["switch", "match", "case"])
_EXITS = frozenset(["return", "raise", "throw", "panic", "continue", "break"])
_LOOK_BACK = 2000


class Condition(NamedTuple):
    text: str
    #: The tokens of a plain `if`.
    test: Span | None = None
    #: The statement that gave the tested variable its value.
    origin: str = ""


class Circumstances(NamedTuple):
    """What holds, outermost first, whenever the statement runs. Earlier exits are not in it."""

    conditions: list[Condition]
    #: How many blocks lie between the statement and its function's body.
    depth: int
    in_callback: bool
    #: It is in a `try` whose handlers may well catch what it raises.
    guarded: bool

    @property
    def when(self) -> str:
        """The innermost two conditions, for a summary."""
        return " and ".join(condition.text for condition in self.conditions[-2:])

    @property
    def fully(self) -> str:
        return " and ".join(condition.text for condition in self.conditions)


def circumstances(code: Code, at: int, owner: Symbol) -> Circumstances:
    conditions: list[Condition] = []
    depth, in_callback, guarded = 0, False, False
    for index, header in _headers(code, at, owner):
        depth += 1
        word = code.word(header.start)
        if word == "try":
            guarded = guarded or _has_handler(code, index)
        elif condition := _condition(code, index, header):
            conditions.insert(0, condition)
        elif word not in _LOOPS and not _CALLBACKS.isdisjoint(code.words[slice(*header)]):
            # It runs later, when what was true as it was made may no longer be.
            in_callback = True
            break
    statement = code.expression(at, frozenset([";", "if", "unless"]))
    if code.word(statement.end) in ("if", "unless") and code.file.language == "ruby":
        modifier = code.expression(statement.end + 1)
        if code.line_index(statement.end) == code.line_index(at):
            conditions.append(
                _plain(code, code.line_index(at), code.words[statement.end], modifier)
            )
    if conditions and code.lines[code.line_index(at)] >= code.dotted_start(at) - 1:
        exits = _exits_before(code, code.line_index(at))
        if exits:
            conditions[-1] = Condition(" and ".join([conditions[-1].text, *exits]))
    # `seen && fail()` is a branch too, and `a ? b : fail()` one that is not worked out.
    start = code.dotted_start(at)
    begins = code.lines[code.line_index(at)]
    if code.word(start - 1) in ("&&", "||") and code.within[begins] == code.within[at]:
        word = "if" if code.words[start - 1] == "&&" else "unless"
        is_whole = {"=", "return", "if", "{"}.isdisjoint(code.words[begins:start])
        test = _plain(code, code.line_index(at), word, Span(begins, start - 1))
        conditions = [*conditions, test] if is_whole else []
    elif not {"?", "??"}.isdisjoint(code.words[begins:start]) and code.word(begins) not in _IFS:
        conditions, depth = [], depth + 1
    return Circumstances(conditions, depth, in_callback or _in_lambda(code, at, owner), guarded)


def unless_returned(code: Code, at: int, owner: Symbol) -> str:
    """For a statement directly in its function: the tests of the `if`s that return before it."""
    tests = []
    first = bisect_right(code.tokens, owner.line, key=lambda token: token.line)
    for earlier in range(first, at):
        if code.words[earlier] in ("raise", "throw", "panic"):
            return ""
        if code.words[earlier] == "return":
            around = circumstances(code, earlier, owner)
            if around.depth != 1 or len(around.conditions) != 1 or not around.conditions[0].test:
                return ""
            header = code.line_index(around.conditions[0].test.start)
            if _indent(code, header) != _indent(code, code.line_index(at)):
                return ""
            tests.append(around.when)
    return " or ".join(tests) if len(tests) <= 3 else ""


def _exits_before(code: Code, index: int) -> list[str]:
    """What must be so for a statement's own block not to have been left already."""
    found: list[str] = []
    for line in _siblings(code, index, -1):
        if code.word(line.start) != "if":
            continue
        below = range(code.line_index(line.start) + 1, index)
        inside = list(takewhile(lambda other: _indent(code, other) > _indent(code, index), below))
        direct = [i for i in inside if _indent(code, i) == _indent(code, inside[0])]
        if direct and code.word(code.lines[direct[-1]]) in _EXITS:
            found.insert(0, _negation(code, _test(code, Span(line.start + 1, line.end))))
    return found


def _in_lambda(code: Code, at: int, owner: Symbol) -> bool:
    while (at := code.within[at]) >= 0 and code.tokens[at].line > owner.line:
        is_argument = code.word(code.within[at]) == "(" and code.file.language != "rust"
        if code.reads(at - 1, "=>", "{") and is_argument:
            return True
    return False


def _headers(code: Code, at: int, owner: Symbol) -> list[tuple[int, Span]]:
    """Innermost first: what precedes `at` on its line, then each less indented line above."""
    index = code.line_index(at)
    found = []
    before = _opened(code, Span(code.lines[index], at))
    if before.start < before.end and _is_inside(code, before, owner):
        is_closed = any(code.words[i] in (";", "end") for i in code.outermost(before))
        is_nested = sum(word in _IFS or word == "else" for word in code.words[slice(*before)]) > 1
        if (is_closed and code.word(at - 1) != "{") or (
            is_nested and not _is_else_if(code, before)
        ):
            return []
        found.append((index, before))
    while (index := _parent(code, index)) >= 0:
        header = _opened(code, code.line_at(index))
        if not _is_inside(code, header, owner):
            break
        brace = header.end - 1 if code.word(header.end - 1) == "{" else header.end
        is_over = code.word(header.end - 1) in (";", "}")
        if is_over or (code.word(brace) == "{" and code.partner.get(brace, at) < at):
            break  # the indentation misleads
        found.append((index, header))
    return found


def _is_else_if(code: Code, span: Span) -> bool:
    return code.reads(span.start, "else", "if") and code.words[slice(*span)].count("if") == 1


def _is_inside(code: Code, span: Span, owner: Symbol) -> bool:
    return not owner.index or code.tokens[min(span.start, span.end - 1)].line > owner.line


def _opened(code: Code, line: Span) -> Span:
    """Without the brace that closes the block before, as in `} else {`."""
    return Span(line.start + 1, line.end) if code.word(line.start) == "}" else line


def _indent(code: Code, index: int) -> int:
    return code.tokens[code.lines[index]].column


def _parent(code: Code, index: int) -> int:
    for earlier in range(index - 1, max(index - _LOOK_BACK, -1), -1):
        line = code.line_at(earlier)
        first = code.words[line.start]
        is_aside = first.startswith("#") or (first == "{" and line.end - line.start == 1)
        if _indent(code, earlier) < _indent(code, index) and not is_aside:
            return earlier
    return -1


def _siblings(code: Code, index: int, step: int) -> list[Span]:
    """The lines before or after one at its own indentation, nearest first, braces aside."""
    found = []
    last = min(index + _LOOK_BACK, len(code.lines)) if step > 0 else max(index - _LOOK_BACK, -1)
    for other in range(index + step, last, step):
        if _indent(code, other) < _indent(code, index):
            break
        line = _opened(code, code.line_at(other))
        is_brace = code.words[slice(*line)] in ([], ["{"])
        if _indent(code, other) == _indent(code, index) and not is_brace:
            found.append(line)
    return found


def _has_handler(code: Code, index: int) -> bool:
    after = _siblings(code, index, 1)
    return not after or code.word(after[0].start) != "finally"


def _condition(code: Code, index: int, header: Span) -> Condition | None:
    start = header.start + code.reads(header.start, "else", "if")
    word = code.word(start)
    rest = _test(code, Span(start + 1, header.end))
    if code.file.language == "rust" and "=>" in code.words[slice(*header)]:
        return _arm(code, index, header)
    if word in _IFS and rest.start < rest.end:
        plain = _plain(code, index, word, rest)
        if word in ("if", "unless") and start == header.start:
            return plain
        earlier = _otherwise(code, index)
        return Condition(f"{plain.text} and {earlier.text}" if earlier else plain.text)
    if word == "else":
        return _otherwise(code, index)
    if word in _HANDLERS:
        return _handling(code, index, word, rest)
    if word in ("case", "when", "default"):
        return _case(code, index, header, rest)
    return None


def _arm(code: Code, index: int, header: Span) -> Condition:
    """One arm of a `match`."""
    pattern = code.quote(Span(header.start, code.words.index("=>", header.start)), 80)
    above = code.line_at(max(_parent(code, index), 0))
    subject = "the value"
    if "match" in code.words[slice(*above)]:
        start = code.words.index("match", above.start) + 1
        subject = f"`{code.quote(_test(code, Span(start, above.end)), 80)}`"
    return Condition(f"{subject} matches " + ("no other arm" if pattern == "_" else f"`{pattern}`"))


def _handling(code: Code, index: int, word: str, clause: Span) -> Condition:
    words = code.words[slice(*clause)]
    end = clause.start + words.index("as") if "as" in words else clause.end
    if word == "catch":
        # Its last word is the variable, and only some languages put a type before it.
        end = clause.start if ":" in words else clause.end - 1
    caught = code.quote(code.unwrapped(Span(clause.start, end))) or "an error"
    lines = _siblings(code, index, -1)
    opening = next((line for line in lines if code.word(line.start) not in _HANDLERS), None)
    if opening is not None and code.word(opening.start) == "try":
        first = code.line_index(opening.start) + 1
        # Where `try` holds one statement, that is what failed.
        if _indent(code, first) > _indent(code, index) >= _indent(code, min(first + 1, index)):
            line = code.line_at(first)
            return Condition(f"`{_doing(code, line)}` fails with {caught}")
    return Condition(f"{caught} is caught")


def _doing(code: Code, statement: Span) -> str:
    """A statement without what takes its result."""
    takers = (at + 1 for at in code.outermost(statement) if code.words[at] in ("=", ":=", "return"))
    return code.quote(Span(next(takers, statement.start), statement.end), 80).rstrip(";")


def _test(code: Code, span: Span) -> Span:
    """A header's expression, without what opens its block."""
    words = code.words
    if code.word(span.start) == "(" and code.file.language not in ("python", "go", "rust", "lua"):
        closed = code.partner.get(span.start, span.start)
        if code.word(closed + 1) not in ("&&", "||", "==", "!=", ".", "<", ">", "and", "or"):
            return Span(span.start + 1, closed)
    for at in code.outermost(span):
        opens_block = words[at] == "{" and code.partner.get(at, span.end) >= span.end - 1
        if opens_block or words[at] in (":", "then"):
            return code.unwrapped(Span(span.start, at))
    return code.unwrapped(span)


def _plain(code: Code, index: int, word: str, test: Span) -> Condition:
    if word == "unless":
        return Condition(f"`{code.quote(test)}` does not hold", test)
    if code.words[test.end - 3 : test.end] == ["err", "!=", "nil"]:
        # Go names the failure of the call just before.
        earlier = _siblings(code, index, -1)[:1] if test.end - test.start == 3 else []
        made = Span(test.start, test.end - 4) if code.word(test.end - 4) == ";" else None
        for span in filter(None, [made, *earlier]):
            for at in code.outermost(span):
                if code.words[at] in (":=", "=") and "err" in code.words[span.start : at]:
                    return Condition(f"`{code.quote(Span(at + 1, span.end))}` fails")
    return Condition(f"`{code.quote(test)}`", test, origin_of(code, index, test))


def origin_of(code: Code, index: int, test: Span) -> str:
    """The statement just before a test, if it sets a variable that the test reads."""
    if not index or _indent(code, index - 1) != _indent(code, index):
        return ""
    line = code.line_at(index - 1)
    sign = next((at for at in code.outermost(line) if code.words[at] in ("=", ":=")), line.start)
    targets = {word for word in code.words[line.start : sign] if word.isidentifier()}
    is_read = any(code.words[at] in targets and code.word(at - 1) != "." for at in range(*test))
    is_local = {".", "if", "for", "while"}.isdisjoint(code.words[line.start : sign])
    return code.quote(line, 120).rstrip(";") if is_read and is_local else ""


def _otherwise(code: Code, index: int) -> Condition | None:
    """What reaching an `else`, or an `else if`, says about the tests above it."""
    tests: list[Span] = []
    for line in _siblings(code, index, -1):
        start = line.start + code.reads(line.start, "else", "if")
        if code.word(start) not in _IFS - {"unless"}:
            return None
        tests.insert(0, _test(code, Span(start + 1, line.end)))
        if code.word(line.start) == "if":
            if len(tests) == 1:
                return Condition(_negation(code, tests[0]))
            return Condition(f"none of {', '.join(f'`{code.quote(t, 100)}`' for t in tests)} holds")
    return None


def _negation(code: Code, test: Span) -> str:
    """Without a double negative, where the test is one name or call after a `not`."""
    rest = Span(test.start + 1, test.end)
    words = [code.words[at] for at in code.outermost(rest)]
    is_single = re.fullmatch(r"\w+(?: \. \w+| [(\[])*", " ".join(words))
    if code.word(test.start) in ("not", "!") and is_single:
        return f"`{code.quote(rest, 100)}`"
    return f"`{code.quote(test, 100)}` does not hold"


def _case(code: Code, index: int, header: Span, values: Span) -> Condition | None:
    above = _parent(code, index)
    # Go writes its cases level with their `switch`.
    level = [s for s in _siblings(code, index, -1) if code.word(s.start) not in ("case", "default")]
    for line in [*level[:1], *([code.line_at(above)] if above >= 0 else [])]:
        if code.word(line.start) in _SELECTORS:
            subject = _test(code, Span(line.start + 1, line.end))
            break
    else:
        return None
    parts = [at + 1 for at in code.outermost(subject) if code.words[at] == ";"]
    named = code.quote(Span(max([subject.start, *parts]), subject.end))
    if code.word(header.start) == "default" or code.words[slice(*values)] == ["_"]:
        others = _siblings(code, index, -1)
        labels = [
            f"`{code.quote(_test(code, Span(line.start + 1, line.end)), 60)}`"
            for line in takewhile(
                lambda line: code.word(line.start) not in _SELECTORS - {"case"}, others
            )
            if code.word(line.start) == "case"
        ]
        if named and 0 < len(labels) <= 4:
            return Condition(f"`{named}` is not {' or '.join(reversed(labels))}")
        return Condition(f"`{named}` matches no case" if named else "no other case applies")
    shared = [code.quote(values)]
    # Labels with nothing between them fall through to one body.
    while index and code.word((line := code.line_at(index := index - 1)).start) == "case":
        if code.word(line.end - 1) != ":" or code.file.language == "go":
            break
        shared.insert(0, code.quote(Span(line.start + 1, line.end - 1)))
    cases = " or ".join(f"`{value}`" for value in shared)
    return Condition(f"`{named}` is {cases}" if named else cases)
