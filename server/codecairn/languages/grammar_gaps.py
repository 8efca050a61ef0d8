"""Valid code that a grammar rejects, and how to respell it so that the grammar takes it.

A row is used only where a parse has failed, and keeps every offset. Delete it when its grammar
catches up: tests/languages/test_grammar_gaps.py has the code that each row is for.
"""

import re
from collections.abc import Callable
from typing import NamedTuple


class Gap(NamedTuple):
    #: Its first group is the text to overwrite. `^` and `$` match at each line.
    pattern: bytes
    #: What to write there, as for `re.Match.expand`. Blanks fill the rest.
    spelling: bytes | Callable[[re.Match[bytes]], bytes] = b""


#: Java's `super(...)` and `this(...)` after another statement are respelled as calls of these.
LATE_SUPER, LATE_THIS = "supe$", "thi$"


def _nested(opener: bytes, closer: bytes) -> bytes:
    """Matches a pair of brackets, with others inside it up to four deep."""
    inner = b"(?!)"
    for _ in range(4):
        inner = rb"\%b(?:[=-]>|[^\%b\%b]|%b){0,2000}+\%b" % (opener, opener, closer, inner, closer)
    return inner


_ROUND, _SQUARE = _nested(b"(", b")"), _nested(b"[", b"]")
_CURLY, _ANGLE = _nested(b"{", b"}"), _nested(b"<", b">")


def _as_name(found: re.Match[bytes]) -> bytes:
    """For a name that the grammar takes for a keyword."""
    return found[1][:-1] + b"$"


def _as_plain_name(found: re.Match[bytes]) -> bytes:
    return re.sub(rb"\W|\w\Z", b"_", found[1])


def _defaults_as_bounds(found: re.Match[bytes]) -> bytes:
    """`[T = A, U: B = C, *V = D]` becomes `[T : A, U: B | C, *V    ]`."""
    starred = rb"(\*\w+\s*)(=(?:%b|%b|[^,\]\n])+)" % (_SQUARE, _ROUND)
    text = re.sub(starred, lambda default: default[1].ljust(len(default[0])), found[1])
    return re.sub(rb"([\[,]\s*\w+\s*)=", rb"\1:", text).replace(b"=", b"|")


_SCRIPT = (
    # In JSX, an `&` that starts no character reference.
    Gap(rb"(?<!&)(&)(?![&=]|#?\w+;)", b"|"),
    Gap(rb"""\bfrom\s*["'][^"'\n]*["'] *((?:with|assert)\s*\{[^{}]*\})"""),
    Gap(rb"\bimport\s+(defer(?=\s*\*)|source(?=\s+\w+\s+from\b))"),
    Gap(rb"\bimport(\.(?:defer|source))\("),
    Gap(rb"\b(accessor) +[#\w\[]"),
    Gap(rb"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+\w+\s+of\b", b"const"),
)
_TYPESCRIPT = (
    *_SCRIPT,
    Gap(rb"""[<,]\s*(typeof import\(\s*["'][^"'\n]*["']\s*\))""", b"any"),
    Gap(rb"""\b(import\(\s*["'][^"'\n]*["']\s*\))\.[\w.]+[<\[]""", _as_plain_name),
    Gap(rb"[\w)](%b)`" % _ANGLE),
    Gap(rb"\w<(%b)\(" % _ANGLE),
    Gap(rb"\babstract\s+(override)\b"),
    Gap(rb"(?:^|[{;])\s*(global)\s*\{"),
    Gap(rb"\bexport\s+(default\s+function)\s*[(<][^{]*[;}]", b"function _"),
    Gap(rb"(?:^|[\[,;{])\s*(?:\.\.\.)?(abstract|any|symbol|object|string|number)\??:", _as_name),
    Gap(rb"\b(unique|using)(?=[.)])", _as_name),
    Gap(rb"^[ \t]*([ \t])in(?:stanceof)?[_\d]\w*\??[:(]", b";"),
    Gap(rb"[\[,]\s*[\w.]+( as [\w.]+)\s*[,\]].*="),
    Gap(rb"(?:^|[;{])\s*(in(?:stanceof)?_\w*|in\d\w*|in(?=\??:))\??:", _as_plain_name),
)
_RESERVED = rb"(class|for|in|default|case|if|else|switch|new|delete|null|true|false|var|void|catch)"
_C = (
    Gap(rb"\benum\s+(?:\w+\s*)?(:[\w ]+)\s*[{;]"),
    # A macro between strings, a calling convention, and a type as an argument.
    Gap(rb'" *([A-Z]\w+) *(?=["),;]|$)'),
    Gap(rb"\(\s*([A-Z_]{4,}|__\w+call|__cdecl)\s+\*?\s*\w+\s*\)\s*\("),
    Gap(rb"\bva_arg\([^(),]+,\s*([\w *]+)\)", b"0"),
    Gap(rb"\b__builtin_available\(([^()]*)\)"),
    Gap(rb"\b(_BitInt\(\w+\))", b"int"),
)
#: CUDA's launch configuration, and its qualifiers.
_CUDA = Gap(
    rb"(<<<[^;]{1,500}?>>>(?=\s*\()|\b__launch_bounds__\s*%b"
    rb"|\b__(?:global|device|host|shared|constant|managed|forceinline|noinline)__\b)" % _ROUND
)
_MODIFIER = rb"(?:@[\w.]+(?:%b)?|private|internal|protected|public|actual)" % _ROUND
_GO_TYPE = rb"(?:\[\w*\]|\*|map\[[\w.]+\]|chan )*[^\W\d][\w.]*(?:\[[^\W\d][^()]*\])?\s*\)"

#: By the name of the grammar.
GAPS: dict[str, tuple[Gap, ...]] = {
    "python": (
        Gap(rb"\b(?:class|def|type)\s+\w+\s*(%b)" % _SQUARE, _defaults_as_bounds),
        Gap(rb"\b(lazy +(import|from))\b", rb"\2"),
        Gap(rb"\{\s*(\*\*)[^{}]*\bfor\b"),
        Gap(rb"\{[^{}\n]+:(=)[<>^]", b"_"),
        Gap(rb"(?:[=,]|\breturn|\byield|\bin) *(\*)[\[(]"),
    ),
    "go": (
        Gap(rb"(?<![\w.])(new)\((?!\s*(?:%b|(?:struct|interface)\s*\{\}\)))" % _GO_TYPE, b"&"),
        Gap(rb"^func\s*%b\s*\w+(%b)\(" % (_ROUND, _SQUARE)),
    ),
    "typescript": _TYPESCRIPT,
    "tsx": _TYPESCRIPT,
    "javascript": (
        *_SCRIPT,
        Gap(rb"""\s%b(?:=["'{]| as\b)""" % _RESERVED, _as_name),
        Gap(rb"</?\w+\.%b\b" % _RESERVED, _as_name),
    ),
    "java": (
        Gap(rb"^\s*(import\s+module\s+[\w.]+;)"),
        Gap(rb"[;}](?:\s|//.*)*+(super|this)\s*\(", _as_name),
        Gap(rb"\bcase\s+[\w.<>]+ _((?:,\s*[\w.<>]+ _)+)"),
        Gap(rb"(?:\bcase|[(,])\s*(final) +[\w.<>]+ \w+\s*(?:->|when\b|:|\)\s*->)"),
        Gap(rb"(?:\bcase|\binstanceof)\s+((?:\w+\.)+)\w+\s*\("),
        Gap(rb"((?:@[\w.]+\s*)+)\.\.\."),
    ),
    "kotlin": (
        Gap(rb"^\s*(else\s+if)\b.*->"),
        Gap(rb"^[ \t]*(?:(?!->|else\b)[^=\n])*[\w)>\"'?] +(if)\b.*->", b","),
        Gap(rb"\b(context\s*%b)\s*(?:@|\w|\()" % _ROUND),
        Gap(rb"(?<![\w\"$])(\$\$+)\""),
        Gap(rb"^\s*(field)\s*(?::[^=\n]+)?=", b"get()"),
        Gap(rb"@(all):", b"get"),
        Gap(rb"^[ \t]*([ \t])(?:!?i[ns] |\().*->", b";"),
        Gap(rb"(?<![\w.])(annotation|operator|inner|open) +(?:to\b|->)", _as_plain_name),
        Gap(rb"^[ \t]*(as\?? +[\w.]+(?:%b)?\??)" % _ANGLE),
        Gap(rb"[\w)] +(\w+@) *\{"),
        Gap(rb"\bclass +\w+(?:%b)? *\n((?:\s*+%b){0,6}\s*+constructor)\b" % (_ANGLE, _MODIFIER)),
        Gap(rb"(,)\s*(?:\]|\)\s*(?:[={]|->|in\b))"),
    ),
    "csharp": (Gap(rb"(?:[(,!=?:]|&&|\|\|)\s*(async)\s*(?:[),;?]|&&|\|\|)", _as_plain_name),),
    "rust": (
        Gap(rb"\b(safe(?=\s+(?:fn|static)\b)|unsafe(?=\s+static\b))"),
        Gap(rb"[{,(]\s*(#%b)\s*(?:ref |mut )*\w+\s*[,:}]" % _SQUARE),
        Gap(rb"\b(try|str|bool|char|[iuf](?:\d+|size))!\s*[(\[{]", _as_plain_name),
        Gap(rb"\bstruct\s+\w+\s*%b\s*(where\b[^{};]*);" % _ANGLE),
        Gap(rb"(~|\$(?![\w(]))"),
    ),
    "php": (
        Gap(rb"(\(void\))"),
        Gap(rb"\b(final)\s+(?:(?:public|protected|readonly)(?:\(set\))?\s+)*[\w?|\\]*\s*\$"),
    ),
    "ruby": (Gap(rb"^\s*(&&|\|\||and\b|or\b)"),),
    "c": (*_C, _CUDA, Gap(rb"\b(auto)\s+\w+\s*=", b"int")),
    "cpp": (
        *_C,
        _CUDA,
        Gap(rb"\(\s*((?:\w+::)+)\*\s*\w*\s*\)\s*\("),
        Gap(rb"\bif\s*(!?\s*consteval)\b", b"(1)"),
        Gap(rb"\w\s*=\s*(\{[^{};]*\})\s*[,)]", b"0"),
        Gap(rb"\bnew\s+[\w:<>]+\s*\*+\s*(\[([^\[\]]*)\])", rb"(\2)"),
    ),
    "swift": (
        Gap(rb"(?:[(,:={]|\breturn|\bin)\s*(\(\))(?!\s*(?:->|async|throws))", b"_0"),
        Gap(rb"^\s*(#(?:error|warning)\(.*\))"),
    ),
    "bash": (Gap(rb"\$(\{[ |]([^{}]*)\})", rb"( \2)"),),
}
