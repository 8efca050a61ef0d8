"""Chooses among twins: definitions of one name of which a build compiles only one."""

import re
from collections.abc import Callable, Sequence

from codecairn.facts.symbols import DECLARATION, UNUSUAL, Symbol


def is_flagged(symbol: Symbol) -> bool:
    return bool(symbol.flags & UNUSUAL)


def usual_twins(
    symbols: Sequence[Symbol], path: str, is_unusual: Callable[[Symbol], bool] = is_flagged
) -> Sequence[Symbol]:
    """Leave out what a default build on 64-bit Linux replaces, unless only that is in `path`."""
    if len(symbols) < 2 or not any(map(is_unusual, symbols)):
        return symbols
    bodies = [s for s in symbols if not s.flags & DECLARATION]
    usual = [s for s in bodies if not is_unusual(s)]
    own = [s for s in bodies if s.file == path]
    if own and all(map(is_unusual, own)):
        usual = own
    kinds = {s.kind for s in usual}
    if "import" in kinds:
        kinds = {s.kind for s in symbols}  # an import may bring any kind
    elif kinds:
        kinds.add("import")
    return [s for s in symbols if s.flags & DECLARATION or s in usual or s.kind not in kinds]


def holds(condition: str, is_true: Callable[[str], bool]) -> bool:
    """Work out a condition made of `!`, `&&`, `||`, brackets and terms that `is_true` judges."""
    # For each open bracket: whether an earlier alternative held, this one holds, and a `!` waits.
    outer: list[tuple[bool, bool, bool]] = []
    earlier, current, negated = False, True, False
    for token in re.findall(r"&&|\|\||[()]|!(?!=)|(?:[^()!&|]|!=)+", condition):
        if token == "(":
            outer.append((earlier, current, negated))
            earlier, current, negated = False, True, False
        elif token == "||":
            earlier, current = earlier or current, True
        elif token == "!":
            negated = not negated
        elif token == ")" and outer:
            inner = earlier or current
            earlier, current, negated = outer.pop()
            current, negated = current and inner != negated, False
        elif token != "&&" and token.strip():
            current, negated = current and is_true(token.strip()) != negated, False
    return earlier or current
