"""How far a call is from always running, judged by the blocks that it is indented under."""

import re

from codecairn.index.graph import Graph
from codecairn.model.facts import Symbol

_SOMETIMES = re.compile(r"(?:\}\s*)?(?:if|unless|except|catch|rescue)\b")
_SELDOM = re.compile(r"(?:\}\s*)?(?:else|elif|elsif|case|when)\b")
_DEFERS = re.compile(r"\blambda\b|=>")
_LEAVES = re.compile(r"(?:raise|throw)\b")


class Guards:
    """Reads each file's text once."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._lines: dict[str, list[str]] = {}

    def doubt(self, function: Symbol, line: int) -> int:
        """0 for a line that runs whenever its function does, and more the more it is guarded."""
        if function.file not in self._lines:
            self._lines[function.file] = self._graph.files[function.file].text.split("\n")
        doubt, inner = 0, None
        for text in reversed(self._lines[function.file][function.line : line]):
            code = text.lstrip()
            indent = len(text) - len(code)
            if not code or (inner is not None and (indent >= inner or code[0] in ")]")):
                continue
            doubt += bool(_DEFERS.search(code))
            if _LEAVES.match(code):
                doubt += 2
            elif inner is not None:
                doubt += 2 if _SELDOM.match(code) else 1 if _SOMETIMES.match(code) else 0
            inner = indent
        return doubt
