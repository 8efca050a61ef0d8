"""The marked block of AGENTS.md that tells agents to use codecairn."""

import re
from pathlib import Path

from codecairn.base.errors import InvalidFile
from codecairn.files.paths import real_path
from codecairn.files.text import Document, read_document, write_atomically

RULES_FILE = "AGENTS.md"
BEGIN = "<!-- CODECAIRN_BEGIN: initialize_project rewrites this block -->"
END = "<!-- CODECAIRN_END -->"

_BLOCK = f"""\
{BEGIN}
## Working with codecairn

- Find code with `code_search` and read it with `read_symbol`, before you grep or open files.
- Before you change a function or class, call `code_impact`. Afterwards, call `diff_impact`.
- To learn how something works, call `flow_trace` rather than guess.
- When a problem seems familiar, call `system_recall`.
- After a change or a decision, record the reason with `memo`.
{END}"""
_LINE = re.compile(r"[^\r\n]+")
#: Ours, and MPM-Coding's.
_MARKER = re.compile(r"[ \t]*<!--\s*(CODECAIRN|MPM_PROTOCOL)_(BEGIN|END)\b(?:[^<>]*(-->))?")
_FENCE = re.compile(r" {0,3}(```|~~~)")


def keep_rules(root: Path) -> bool:
    """Put the block at the top, or where it or MPM-Coding's stands. False if it was up to date.

    Every other byte stays as it is. Raises InvalidFile, writing nothing, if a marker is damaged.
    """
    path = real_path(root, RULES_FILE)
    document = read_document(path) or Document()
    # The block is ASCII, so Latin-1 carries any narrow encoding through, stray bytes included.
    wide = document.encoding.startswith(("utf-16", "utf-32"))
    encoding = document.encoding if wide else "latin-1"
    try:
        text = document.data[len(document.bom) :].decode(encoding, "surrogatepass")
    except UnicodeDecodeError as error:
        what = f"{RULES_FILE} is not valid {encoding}, and was left as it is"
        raise InvalidFile(what, "Save it as UTF-8, or pass skip_rules.") from error
    updated = _with_block(text, document.newline)
    if updated != text:
        write_atomically(path, document.bom + updated.encode(encoding, "surrogatepass"))
    return updated != text


def _with_block(text: str, newline: str) -> str:
    spans = _blocks(text)
    block = _BLOCK.replace("\n", newline)
    if not spans:
        return f"{block}{newline}{newline}{text}" if text else block + newline
    for start, end in reversed(spans[1:]):
        text = text[:start] + text[end:]
    start, end = spans[0]
    return text[:start] + block + text[end:]


def _blocks(text: str) -> list[tuple[int, int]]:
    """The spans from each opening marker to its closing one. Quoted markers do not count."""
    spans = []
    opened: re.Match[str] | None = None
    fence = ""
    for line in _LINE.finditer(text):
        if opened is None and (found := _FENCE.match(line[0])) and fence in ("", found[1]):
            fence = "" if fence else found[1]
        if fence or not (marker := _MARKER.match(text, *line.span())):
            continue
        if not marker[3]:
            raise _damaged(text, marker, "is not closed with -->")
        if marker[2] == "BEGIN":
            if opened:
                raise _damaged(text, opened, "has no end marker")
            opened = marker
        elif opened is None or opened[1] != marker[1]:
            raise _damaged(text, marker, "has no start marker")
        else:
            spans.append((opened.start(), marker.end()))
            opened = None
    if opened:
        raise _damaged(text, opened, "has no end marker")
    return spans


def _damaged(text: str, marker: re.Match[str], fault: str) -> InvalidFile:
    line = len(re.findall(r"\r\n|\r|\n", text[: marker.start()])) + 1
    return InvalidFile(
        f"{RULES_FILE} was left as it is, because {marker[1]}_{marker[2]} on line {line} {fault}",
        "Restore or delete the markers and call again, or pass skip_rules.",
    )
