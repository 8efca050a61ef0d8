"""Rewrites the TypeScript that the grammar lacks or misreads, keeping every offset."""

import re

_FLOW = re.compile(rb"(?://|\*) *@flow\b")
_VARIANCE = re.compile(rb"([<,]\s*)((?:in out|in|out) )(?=[A-Z]\w*(?:[,>]| extends | = ))")
#: The grammar reads `-a!.b` as `(-a)!.b`.
_NON_NULL = re.compile(rb"!(?=[.(\[])(?<=[\w)\]]!)")
_IMPORTED_GENERIC = re.compile(rb"""import\(["'][^"'\n]*["']\)(?=\.[A-Z][\w.]*[<\[])""")
#: Without semicolons, a generic call signature is taken for arguments of the type above it.
_GENERIC_SIGNATURE = re.compile(
    rb"\n(?<=[\w>\]]\n)[ \t](?=(?:\s*+(?://.*+|/\*(?:[^*]|\*(?!/)){0,2000}+\*/)){0,20}+"
    rb"\s*+<\s*(?:const )?[A-Z]\w*(?:,|>\(| extends | = ))"
)


def javascript_grammar(source: bytes) -> str:
    """Flow's annotations are near enough to TypeScript's."""
    return "tsx" if _FLOW.search(source, 0, 1000) else "javascript"


def repaired(source: bytes) -> bytes:
    source = source.replace(b"export type *", b"export      *")
    source = _VARIANCE.sub(lambda mark: mark[1] + b" " * len(mark[2]), source)
    source = _IMPORTED_GENERIC.sub(lambda module: b"_" * len(module[0]), source)
    source = _GENERIC_SIGNATURE.sub(_ended, source)
    return _NON_NULL.sub(b" ", source)


def _ended(gap: re.Match[bytes]) -> bytes:
    start = gap.string.rfind(b"\n", 0, gap.start())
    above = gap.string[start + 1 : gap.start()]
    ends_member = b":" in above or above.strip() == b">"
    return b"\n;" if ends_member and not above.endswith(b"=>") and b"//" not in above else gap[0]
