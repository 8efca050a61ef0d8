"""Signatures and documentation, made short and free of comment marks."""

import re

from tree_sitter import Node

from codecairn.base.wording import shortened

_LONGEST_SIGNATURE = 240
_LONGEST_DOC = 400
_OPENING = re.compile(
    r"^\s*(?:/\*[*!]*|//[/!]*|#+[':]?|--+ ?\|?|\(\*+|\{-\|?|\*\*(?= )|\*(?!/)|;+)\s?"
)
_CLOSING = re.compile(r"\s*(?:\*+/|\*+\)|-\})\s*$")
_BLANK_LINE = re.compile(r"\n\s*\n")
_BETWEEN = ("attribute_item", "decorator", "annotation")


def signature(text: str) -> str:
    text = " ".join(text[: 4 * _LONGEST_SIGNATURE].split())
    if "( " in text or " )" in text:
        text = text.replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return shortened(text.rstrip(" :{;="), _LONGEST_SIGNATURE)


def doc(text: str) -> str:
    """Paragraphs stay apart, one a line."""
    paragraphs = _BLANK_LINE.split(text[: 4 * _LONGEST_DOC].strip())
    return shortened("\n".join(map(" ".join, map(str.split, paragraphs))), _LONGEST_DOC)


def comment_above(node: Node, source: bytes) -> str:
    """The comments that end on the line above a node, with no code before them on their line."""
    comments: list[str] = []
    row = node.start_point[0]
    before = node.prev_sibling
    while before is not None and before.end_point[0] >= row - 1:
        if "comment" in before.type:
            start = before.start_byte
            if source[start - before.start_point[1] : start].strip():
                break
            comments.append(source[start : before.end_byte].decode(errors="replace").rstrip())
        elif before.type not in _BETWEEN:
            break
        row = before.start_point[0]
        before = before.prev_sibling
    return comment_text("\n".join(reversed(comments)))


def comment_text(comment: str) -> str:
    lines = comment.split("\n")
    # Seeking a closing mark is slow, and few lines have one.
    opened = (_CLOSING.sub("", line) if _may_close(line) else line for line in lines)
    return doc("\n".join(_OPENING.sub("", line) for line in opened))


def _may_close(line: str) -> bool:
    return line.rstrip().endswith(("*/", "*)", "-}"))
