"""Putting into words the branches around a statement."""

import re
from itertools import takewhile
from typing import NamedTuple

from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.knowledge.scan.source import Source, runs_code

_EXITS = (Kind.RETURN, Kind.RAISE, Kind.JUMP)
#: Calls that run the block which follows them, as `items.each do` does.
_AT_ONCE = re.compile(r"each|forEach|map|times|loop|(?:also|apply|let|run|use|with)$")
_SINGLE_TERMS = (Kind.NAME, Kind.MEMBER, Kind.CALL, Kind.INDEX)


class Condition(NamedTuple):
    text: str
    #: The test of a plain `if`.
    test: Node | None = None
    #: The statement that gave the tested variable its value.
    origin: str = ""


class Circumstances(NamedTuple):
    """What holds, outermost first, whenever the statement runs."""

    conditions: list[Condition]
    #: How many branches and loops lie between the statement and its function's body.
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


def circumstances(source: Source, node: Node, owner: Symbol) -> Circumstances:
    conditions: list[Condition] = []
    depth, in_callback, guarded = 0, False, False
    for outer, inner in node.guards():
        runs_at_once = outer.role == "block" and outer.parent and _AT_ONCE.match(outer.parent.name)
        if outer.kind == Kind.FUNCTION and not runs_at_once:
            in_callback = not (runs_code(owner) and outer.line <= owner.line)
            depth += in_callback
            break
        if outer.kind == Kind.TRY:
            guarded = guarded or (inner.role == "body" and outer.child("handler") is not None)
        elif outer.kind == Kind.IF and inner.kind == Kind.IF and inner.role == "otherwise":
            continue  # the `else if` has told of this test
        elif condition := _condition(source, outer, inner):
            conditions.insert(0, condition)
        depth += 1
    if conditions and depth and (exits := _exits_before(source, node)):
        conditions[-1] = Condition(" and ".join([conditions[-1].text, *exits]))
    return Circumstances(conditions, depth, in_callback, guarded)


def unless_returned(source: Source, node: Node, owner: Symbol) -> str:
    """For a statement directly in its function: the tests of the `if`s that return before it."""
    tests = []
    for statement in statements_before(node):
        for earlier in statement.walk():
            if earlier.kind == Kind.RAISE or earlier.dotted == "panic":
                return ""
            if earlier.kind == Kind.RETURN:
                around = circumstances(source, earlier, owner)
                if around.depth != 1 or not (around.conditions and around.conditions[0].test):
                    return ""
                origin = around.conditions[0].origin if statement.child("setup") else ""
                tests.append(around.when + f" after `{origin}`" * bool(origin))
    return " or ".join(tests) if len(tests) <= 3 else ""


def origin_of(source: Source, statement: Node, test: Node) -> str:
    """The statement just before a test, if it sets a variable that the test reads."""
    read = names_in(test)
    for earlier in statement.all("setup") or statements_before(statement)[-1:]:
        if not read.isdisjoint(_assigned_names(earlier)):
            targets = ", ".join(t.name or source.quote.code(t) for t in earlier.all("target"))
            value = source.quote.code(earlier.all("value")[0], 110)
            return f"{targets} {earlier.text or '='} {value}"
    return ""


def names_in(test: Node) -> set[str]:
    """The variables that an expression reads."""
    return {node.text for node in test.walk() if node.kind == Kind.NAME and node.role != "name"}


def statements_before(node: Node) -> list[Node]:
    """Those before the one that holds the node, in the same block."""
    while node.parent and node.parent.kind != Kind.BLOCK and node.role not in ("body", "then"):
        if node.role == "otherwise":
            return []
        node = node.parent
    earlier = takewhile(
        lambda other: other is not node, node.parent.children if node.parent else ()
    )
    return [other for other in earlier if other.role == node.role]


def _condition(source: Source, outer: Node, inner: Node) -> Condition | None:
    if outer.kind == Kind.IF:
        return _branch(source, outer, inner.role == "then")
    if outer.kind == Kind.CASE:
        return _case(source, outer)
    if outer.kind == Kind.CATCH:
        return _handling(source, outer)
    if outer.kind != Kind.OPERATION:
        return None
    left = outer.children[0]
    if outer.text in ("??", "?:"):
        return Condition(f"`{source.quote.code(left)}` has no value", left)
    return Condition(_said(source, left, outer.text in ("and", "&&")), left)


def _branch(source: Source, branch: Node, is_taken: bool) -> Condition | None:
    if (test := branch.child("test")) is None:
        return None
    passed_over = [] if is_taken else [branch]
    first = branch
    while first.role == "otherwise" and first.parent and first.parent.kind == Kind.IF:
        passed_over.insert(0, first := first.parent)
    tests = [(earlier, each) for earlier in passed_over for each in earlier.all("test")]
    if len(tests) > 1 and not any(map(_is_inverted, passed_over)):
        quoted = ", ".join(f"`{source.quote.code(each, 100)}`" for _, each in tests)
        told = [f"none of {quoted} holds"]
    else:
        told = [_said(source, each, _is_inverted(earlier)) for earlier, each in tests]
    if not is_taken:
        return Condition(" and ".join(told))
    if failed := _failed_call(source, branch, test):
        return Condition(" and ".join([f"`{source.quote.code(failed)}` fails", *told]))
    text = _said(source, test, not _is_inverted(branch))
    if told:
        return Condition(" and ".join([text, *told]))
    return Condition(text, test, origin_of(source, branch, test))


def _is_inverted(branch: Node) -> bool:
    return branch.text in ("unless", "guard")


def _said(source: Source, test: Node, holds: bool) -> str:
    """Without a double negative, where the test is one name or call after a `not`."""
    if holds:
        return f"`{source.quote.code(test)}`"
    is_negation = test.kind == Kind.OPERATION and test.text in ("not", "!")
    if is_negation and [operand.kind in _SINGLE_TERMS for operand in test.children] == [True]:
        return f"`{source.quote.code(test.children[0], 100)}`"
    return f"`{source.quote.code(test, 100)}` does not hold"


def _failed_call(source: Source, branch: Node, test: Node) -> Node | None:
    """`if err != nil` is about the call just before it."""
    if source.conventions.returns_errors and test.written == "err != nil":
        for earlier in branch.all("setup") or statements_before(branch)[-1:]:
            if "err" in _assigned_names(earlier):
                return earlier.child("value")
    return None


def _assigned_names(statement: Node) -> set[str]:
    targets = statement.all("target") if statement.child("value") else []
    parts = [node for target in targets for node in target.walk()]
    is_local = all(node.kind not in (Kind.MEMBER, Kind.INDEX) for node in parts)
    return {node.text for node in parts if node.kind == Kind.NAME and is_local}


def _exits_before(source: Source, node: Node) -> list[str]:
    """What must be so for a statement's own block not to have been left already."""
    found = []
    for earlier in statements_before(node):
        test, then = earlier.child("test"), earlier.all("then")
        if earlier.kind == Kind.IF and test and then:
            last = then[-1].children[-1:] if then[-1].kind == Kind.BLOCK else then[-1:]
            if last and (last[0].kind in _EXITS or last[0].dotted == "panic"):
                found.append(_said(source, test, _is_inverted(earlier)))
    is_in_branch = any(outer.kind != Kind.OPERATION for outer, _ in node.guards())
    return found if is_in_branch else []


def _handling(source: Source, handler: Node) -> Condition:
    errors = [e for node in handler.all("error") for e in node.all("item") or [node]]
    caught = ", ".join(map(source.quote.code, errors)) or "an error"
    tried = handler.parent.all("body") if handler.parent else []
    tried = tried[0].children if len(tried) == 1 and tried[0].kind == Kind.BLOCK else tried
    text = f"{caught} is caught"
    # Where `try` holds one simple statement, that is what failed.
    if len(tried) == 1 and not any(node.kind == Kind.BLOCK for node in tried[0].walk()):
        takes_result = tried[0].kind in (Kind.ASSIGNMENT, Kind.RETURN)
        doing = (tried[0].child("value") if takes_result else None) or tried[0]
        text = f"`{source.quote.code(doing, 80).rstrip(';')}` fails with {caught}"
    return Condition(" and ".join([text, *(_said(source, t, True) for t in handler.all("test"))]))


def _case(source: Source, case: Node) -> Condition | None:
    if (switch := case.parent) is None:
        return None
    subject = next((f"`{source.quote.code(node)}`" for node in switch.all("subject")), "")
    cases, labels = switch.all("case"), case.all("label")
    is_match = switch.written[:5] == "match"
    if not labels:
        others = [label for other in cases for label in other.all("label")]
        if not subject:
            text = "no other case applies"
        elif is_match or not 0 < len(others) <= 4 or any(other.child("test") for other in cases):
            text = f"{subject} matches no {'other arm' if is_match else 'case'}"
        else:
            text = f"{subject} is not {_any_of(source, others)}"
    else:
        if source.conventions.cases_fall_through and not is_match and case in cases:
            above = reversed(cases[: cases.index(case)])
            for empty in takewhile(lambda other: not other.child("body"), above):
                labels = empty.all("label") + labels
        text = f"{subject} {'matches' if is_match else 'is'} " * bool(subject) + _any_of(
            source, labels
        )
    return Condition(" and ".join([text, *(_said(source, t, True) for t in case.all("test"))]))


def _any_of(source: Source, labels: list[Node]) -> str:
    return " or ".join(dict.fromkeys(f"`{source.quote.code(label, 80)}`" for label in labels))
