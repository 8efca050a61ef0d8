"""How far a call is from always running, judged by the blocks that it is indented under."""

import re

from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph

#: Blocks by their opening line, with the doubt that each is entered. The first that fits counts.
_BLOCKS = (
    (re.compile(r"(?:\}\s*)?(?:except|catch|rescue)\b|if err != nil"), 3.0),
    (re.compile(r"(?:\}\s*)?(?:else if|elif|elsif|case|when)\b"), 1.5),
    (re.compile(r"(?:\}\s*)?else\b"), 1.0),
    # What is absent is usually made here, and an option is usually absent.
    (re.compile(r"if .*(?: is None:|== (?:null|nil|undefined)\b)"), 0.5),
    (re.compile(r"(?:if|unless)\b"), 1.25),
    (re.compile(r"(?:for|foreach|while)\b"), 0.25),
)
_DEFERS = re.compile(r"\blambda\b|=>")
_FAILS = re.compile(r"(?:raise|throw)\b")
_RETURNS = re.compile(r"(?:return|continue)\b")
_DEFERRED, _FAILING, _AFTER_RETURN = 1.0, 2.0, 0.35


class Guards:
    """Reads each file's text once."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._lines: dict[str, list[str]] = {}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self._graph.files[path].text.split("\n")
        return self._lines[path]

    def doubt(self, function: Symbol, line: int) -> float:
        """0 for a line that runs whenever its function does; each 1 halves the chance."""
        doubt, inner = 0.0, None
        for text in reversed(self.lines(function.file)[function.line : line]):
            code = text.lstrip()
            indent = len(text) - len(code)
            if not code or (inner is not None and code[0] in ")]"):
                continue
            if inner is not None and indent >= inner:
                doubt += _AFTER_RETURN * bool(_RETURNS.match(code))
                continue
            doubt += _DEFERRED * bool(_DEFERS.search(code))
            if _FAILS.match(code):
                doubt += _FAILING
            elif inner is not None:
                doubt += next((cost for opening, cost in _BLOCKS if opening.match(code)), 0)
            inner = indent
        return doubt
