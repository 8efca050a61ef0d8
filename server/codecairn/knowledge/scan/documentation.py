"""What the doc comments of public definitions say, where it is more than the name does."""

import re
from collections.abc import Iterator
from itertools import takewhile

from codecairn.base.wording import listed, one_line
from codecairn.base.words import is_unspaced, split_words, word_set
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, DECLARATION, TYPE_KINDS, VALUE_KINDS, Symbol
from codecairn.facts.syntax import Syntax
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.source import Source
from codecairn.knowledge.values import Entry
from codecairn.knowledge.wording import LONGEST_SUMMARY

DOCUMENTED = 0.8

# Words that a comment needs in order to restate a name as a sentence.
_EMPTY_WORDS = word_set(
    "a an and are as associated at be by class create creates current for from function get gets "
    "given helper if implement implements in instance interface is it its method new object of on "
    "or provided return returns set sets specified that the this to type use used value which will "
    "with"
)
_NOT_PROSE = re.compile(
    r"""(?:^|\s)(?:@(?!link|code|linkcode|deprecated|brief)[a-zA-Z]+\b(?!/)"""
    r"""|:(?:param|type|returns?|rtype|raises?)\b"""
    r"|swagger:\w|\.\. (?:[\w-]+::|_)|>>>|```|!\[|#{1,3} [A-Z]"
    r"|(?:Args|Arguments|Parameters|Returns|Examples?|Usage)(?::| -{3})"
    r"|<(?:pre|img|param|returns|example)\b)"
)
_NOT_ABOUT_IT = re.compile(
    r"copyright|licen[cs]e|spdx|^(?:todo|fixme|xxx|hack|eslint|tslint|nolint|noqa|go:|\+build|type:)"
    r"|^[-=*#/~_ ]{4}|@(?:internal|ignore|private|hidden)\b|:meta private:",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(
    r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!vs)(?<!\.\.)[.!?](?=\s+[^a-z]|$)|[。！？]"
)
_HEADING = re.compile(r" [=~^-]{4,}$")
_SPAN = re.compile(r"`[^`]*`")
# An indented example runs into the sentence before it.
_CODE = re.compile(r" // |\) \{| := |\) == ")
_LIKE_CODE = re.compile(r"""[="`{]|\B'""")
_CUT_VALUE = 120
_MARKUP = (
    (re.compile(r"\{@link\w* +[^}|\s(]+[| ]+([^}]+)\}"), r"\1"),
    (re.compile(r"\{@(?:link|linkcode|code|linkplain) +([^}|]*)[^}]*\}"), r"\1"),
    (re.compile(r":[a-z:]+:`[~!.]*([^`<]*?)(?: ?<[^`]*>)?`"), r"`\1`"),
    (re.compile(r"\[([^\]]+)\]\([^)]*\)"), r"\1"),
    (
        re.compile(
            r"</?(?:span|p|b|i|em|code|tt|br|a|summary|remarks|para|c|ul|li)\b[^>]*>|@brief "
        ),
        "",
    ),
    (re.compile(r"``"), "`"),
    (re.compile(r"@deprecated\b"), "Deprecated:"),
)


def documented_entries(source: Source) -> Iterator[Entry]:
    file = source.file
    lines = file.text.split("\n")
    chosen: dict[str, Symbol] = {}
    for symbol in file.symbols[1:]:
        if symbol.doc and source.is_public(symbol) and not _is_remark(file, lines, symbol):
            # One overload's comment is about that overload; the implementation's is about all.
            earlier = chosen.get(symbol.qualified)
            if earlier is None or (earlier.flags & DECLARATION and not symbol.flags & DECLARATION):
                chosen[symbol.qualified] = symbol
    for symbol in chosen.values():
        sentences = sentences_of(symbol.doc)
        if not _says_more(sentences, symbol):
            continue
        first, rest = sentences[0], _fitting(sentences[1:], 260)
        if symbol.flags & DECLARATION and first.startswith("Deprecated"):
            continue
        opens_with_name = first.startswith(f"{symbol.name} ")
        summary = symbol.qualified + (
            first[len(symbol.name) :] if opens_with_name else f": {first}"
        )
        cut = first if len(summary) > LONGEST_SUMMARY else ""
        signature = source.quote.signature(symbol)
        if symbol.kind in VALUE_KINDS and len(symbol.signature) >= _CUT_VALUE:
            signature = signature.partition(" = ")[0]
        detail = " ".join(
            filter(
                None, [cut, rest, _interface(source, symbol), f"From the comment on `{signature}`."]
            )
        )
        category = "behavior" if symbol.kind in CALLABLE_KINDS | {"property"} else "design"
        yield source.entry(category, summary.rstrip(".:"), detail, DOCUMENTED, symbol)


def sentences_of(doc: str) -> list[str]:
    """The whole sentences of a comment's opening prose, without markup."""
    if _NOT_ABOUT_IT.search(doc):
        return []
    sentences = []
    prose = _NOT_PROSE.split(doc, maxsplit=1)[0]
    if example := _CODE.search(_SPAN.sub(lambda span: "x" * len(span[0]), prose)):
        prose = prose[: max(prose.rfind(end, 0, example.start()) for end in (". ", "\n")) + 1]
    for paragraph in prose.split("\n"):
        if _HEADING.search(paragraph):
            continue
        for pattern, plain in _MARKUP:
            paragraph = pattern.sub(plain, paragraph)
        paragraph = redact(one_line(paragraph))
        start = 0
        for end in _SENTENCE_END.finditer(paragraph):
            if paragraph.count("`", 0, end.end()) % 2 == 0:
                sentences.append(paragraph[start : end.end()].strip())
                start = end.end()
        unfinished = paragraph[start:].strip()
        # What a colon introduces is an example or a list, which does not survive on one line.
        if unfinished.endswith((":", "…")):
            return sentences or ([unfinished] if unfinished.endswith("…") else [])
        if unfinished and (not sentences or start):
            sentences.append(f"{unfinished}.")
        elif unfinished:
            break
    return sentences


def comment_above(syntax: Syntax, line: int) -> str:
    """The comment that ends on the line before. One that looks like code may hold a value."""
    lines: list[str] = []
    for start, end in reversed(syntax.comments):
        first, last = syntax.line_of(start), syntax.line_of(end - 1)
        if last == line - 1 and not syntax.source[syntax.offset(first, 0) : start].strip():
            lines[:0] = syntax.source[start:end].decode(errors="replace").split("\n")
            line = first
    plain = list(filter(None, (text.strip().strip("/*#|-").strip() for text in lines)))
    prose = " \n".join(takewhile(lambda text: not _LIKE_CODE.search(text), plain))
    if any(map(_LIKE_CODE.search, plain)):
        prose = prose[: prose.rfind(".") + 1]
    # A heading has no full stop.
    return one_line(re.sub(r"(?<=\w) \n(?=[A-Z][a-z])", ". ", prose))


def _is_remark(file: File, lines: list[str], symbol: Symbol) -> bool:
    """A line comment inside an object literal is about how it is written, not what it does."""
    is_inside = symbol.parent > 0 and file.symbols[symbol.parent].kind in ("variable", "constant")
    return is_inside and lines[symbol.start_line - 2].lstrip().startswith("//")


def _says_more(sentences: list[str], symbol: Symbol) -> bool:
    def stems(text: str) -> set[str]:
        words = (w for w in split_words(text) if w not in _EMPTY_WORDS)
        return {s for w in words for s in (w if is_unspaced(w) else [w[:5].removesuffix("s")])}

    told = stems(f"{symbol.qualified} {symbol.signature}")
    return len(stems(" ".join(sentences)) - told) >= 4


def _fitting(sentences: list[str], length: int) -> str:
    kept = ""
    for sentence in sentences:
        if len(kept) + len(sentence) > length:
            break
        kept += f" {sentence}"
    return kept.strip()


def _interface(source: Source, symbol: Symbol) -> str:
    if symbol.kind not in TYPE_KINDS:
        return ""
    inside = (s for s in source.file.symbols if s.qualified == f"{symbol.qualified}.{s.name}")
    names = [s.name for s in inside if s.kind == "method" and source.is_public(s)]
    names = [name for name in dict.fromkeys(names) if not name.startswith("_")]
    return f"Methods include {listed(names, 6)}." if names[1:] else ""
