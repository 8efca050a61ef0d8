"""What a project's Markdown says: its decision records, and the opening of its README."""

import re

from codecairn.base.wording import one_line
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.documentation import DOCUMENTED, sentences_of
from codecairn.knowledge.values import Entry
from codecairn.knowledge.wording import shorten

_RECORD = re.compile(
    r"(?:^|/)(?:(?:adrs?|decisions|decision[-_]records|architecture[-_]decisions)/[^/]+"
    r"|adr[-_]?\d+[^/]*)\.(?:md|markdown)$",
    re.IGNORECASE,
)
_NOT_A_RECORD = re.compile(r"(?:readme|index|[^/]*template[^/]*)\.\w+$", re.IGNORECASE)
_HEADING = re.compile(r"(?m)^#{1,6} +(.+)$")
_NOT_IN_FORCE = ("superseded", "deprecated", "rejected", "proposed", "draft", "withdrawn")


def is_decision_record(path: str) -> bool:
    return bool(_RECORD.search(path) and not _NOT_A_RECORD.search(path))


def is_readme(path: str) -> bool:
    return path.lower() in ("readme.md", "readme.rst", "readme.txt", "readme")


def decision_entry(path: str, text: str) -> Entry | None:
    _, *pieces = _HEADING.split(re.sub(r"(?s)```.*?```|<!--.*?-->", "", text))
    if not pieces:
        return None
    headings = [heading.strip("#*: ") for heading in pieces[::2]]
    sections = dict(zip((heading.lower() for heading in headings), pieces[1::2], strict=True))

    def section(*names: str) -> str:
        return _plain(next((sections[name] for name in names if name in sections), ""))

    decision = section("decision", "decision outcome", "outcome", "决策", "决定")
    decision = decision or _plain(re.sub(r"(?im)^\W*(?:status|date|deciders)\b.*", "", pieces[1]))
    if not decision:
        return None
    stated = re.search(r"(?im)^[\W_]{0,6}status[*_]*:[*_ \"']*([^\n\"']+)", text)
    status = shorten(section("status", "状态") or _plain(stated[1] if stated else ""), 80).rstrip(
        "."
    )
    in_force = not status.lower().startswith(_NOT_IN_FORCE)
    title = re.sub(r"(?i)^(?:adr)?[-_ ]?\d+[.:) -]+", "", headings[0])
    context = section("context", "context and problem statement", "背景")
    detail = shorten(decision, 400) + (f" Context: {shorten(context, 240)}" if context else "")
    summary = f"Decision ({status}): {title}" if status else f"Decision: {title}"
    return Entry(
        "design",
        shorten(redact(summary), 200),
        detail,
        DOCUMENTED if in_force else 0.4,
        "scan",
        (path,),
    )


def readme_opening(text: str) -> str:
    for paragraph in re.split(r"\n\s*\n", _HEADING.sub("", text[:20_000])):
        paragraph = paragraph.strip()
        is_prose = paragraph[:1].isalpha() or paragraph.startswith("**")
        if is_prose and not re.search(r"\n[=~-]{3}", paragraph):
            return " ".join(sentences_of(_plain(paragraph))[:1])
    return ""


def _plain(markdown: str) -> str:
    text = re.sub(r"\[([^\]\n]{1,200})\]\([^)\n]*\)", r"\1", markdown[:4000]).replace("**", "")
    return redact(one_line(text))
