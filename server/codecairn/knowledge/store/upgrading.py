"""Reading format 1, whose generated entries quote literals that later formats withhold.

There is no syntax tree for what they quote, so each quotation is kept only as far as it is plainly
made of names and operators. What people and other tools wrote is left as it is.
"""

import re

from msgspec.structs import replace

from codecairn.knowledge.harmless import is_limit
from codecairn.knowledge.redaction import (
    WITHHELD,
    names_a_secret,
    redact,
    redact_address,
    redact_message,
    redact_route,
)
from codecairn.knowledge.values import HISTORY, SCANNED, Contents, Dependency, Entry, Part

_PLAIN = (
    r"(?:(?!q[qwr]?\W)[$@]?[^\W\d]\w*|{number}(?!\w)|[=!<>]==?|->|::|:\s|\s=\s|\[(?![=\[])|<(?!<)"
    r"|[\s().,\]>!&|+*?…-])*"
)
_PLAIN_CODE = re.compile(_PLAIN.format(number=r"\d{1,2}"))
_PLAIN_LIMIT = re.compile(_PLAIN.format(number=r"\d[\d_]*"))
_HOLE_WITH_STRING = re.compile(r"""\{[^{}"']*["'][^{}]*\}""")
_WITH_DIGITS = re.compile(r"[A-Za-z]+\d[A-Za-z\d]*")


def upgraded(contents: Contents) -> Contents:
    if contents.version != 1:
        return contents
    return replace(
        contents,
        parts=[_part(p) if p.origin in (SCANNED, HISTORY) else p for p in contents.parts],
        summaries=[
            replace(s, text=redact(s.text)) if s.generated else s for s in contents.summaries
        ],
        edges=[
            replace(edge, raw_import=redact_address(edge.raw_import)) if edge.generated else edge
            for edge in contents.edges
        ],
        requirements=[replace(r, name=redact_address(r.name)) for r in contents.requirements],
    )


def _part(part: Part) -> Part:
    entries, links = map(_entry, part.entries), map(_dependency, part.dependencies)
    return replace(part, entries=tuple(entries), dependencies=tuple(links))


def _entry(entry: Entry) -> Entry:
    names = re.findall(r"\w+", entry.summary)
    is_about_a_limit = any(map(is_limit, names)) and not any(map(names_a_secret, names))
    plain = _PLAIN_LIMIT if is_about_a_limit else _PLAIN_CODE
    summary = redact_route(entry.summary) if entry.summary[:6] == "Route " else entry.summary
    return replace(entry, summary=_text(summary, plain), detail=_text(entry.detail, plain))


def _text(text: str, plain: re.Pattern[str]) -> str:
    pieces = text.split("`")
    for at in range(1, len(pieces), 2):
        code = pieces[at]
        kept = found[0] if (found := plain.match(code)) else ""
        pieces[at] = code if kept == code else kept + WITHHELD
        # A string can hold a backtick, or be written between two. Its end is then unknown.
        is_open = code.count('"') % 2 or code.count("'") % 2 or re.search(r"(?:^|[ (\[,=:])$", code)
        if is_open or (kept != code and "".join(pieces[at + 1 : at + 2])[:1].isalnum()):
            pieces[at:] = [kept + WITHHELD, ""]
            break
    pieces[::2] = [_WITH_DIGITS.sub(lambda run: redact_message(run[0]), p) for p in pieces[::2]]
    return redact(_HOLE_WITH_STRING.sub(f"{{{WITHHELD}}}", "`".join(pieces)))


def _dependency(link: Dependency) -> Dependency:
    target = link.to_component
    if link.relation == "calls":
        target = re.sub(r"^.*@[^/]*|[#;].*", "", target)
    gate = redact_route if link.relation in ("calls", "serves") else redact_address
    return replace(link, to_component=gate(target))
