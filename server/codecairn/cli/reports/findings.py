"""What every format reports of a diff."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from codecairn.cli.asking import Answer, Ask, section_rows

Level = Literal["error", "warning", "note"]

_MOST_OF_A_KIND = 1000


class Rule(NamedTuple):
    id: str
    level: Level
    title: str
    meaning: str


BROKEN = Rule("broken-use", "error", "Broken", "A use fitted the old definition, but not the new.")
LEFTOVER = Rule("leftover", "error", "Left over", "A line still uses a name that is gone.")
UNJUDGED = Rule("unjudged", "error", "Not judged", "A change could not be checked.")
MENTION = Rule("mention", "note", "Still mentioned", "A line holds a name that is gone.")
STALE = Rule("stale-memo", "warning", "Stale memos", "The code that a memo describes has changed.")
RULES = (BROKEN, LEFTOVER, UNJUDGED, STALE, MENTION)


class Finding(NamedTuple):
    rule: Rule
    #: Relative to the repository's top level. Empty if it is about no one file.
    file: str
    line: int
    message: str
    #: The line or the memo, as its author wrote it.
    quote: str = ""


class Report(NamedTuple):
    diff: Answer
    findings: list[Finding]
    notes: list[str]


def gather(ask: Ask, arguments: Mapping[str, Any], prefix: str) -> Report:
    """`prefix` is the project's folder in its repository."""

    def page(paging: Mapping[str, Any]) -> Answer:
        return ask("diff_impact", {**arguments, **paging})

    diff = page({"limit": 100})
    if diff.pop("has_more_tests", False):
        # This section searches to the end, and its totals and notes take the place of the first.
        diff |= {k: v for k, v in page({"limit": 100, "section": "test_files"}).items() if v}
    notes = [*diff.get("notes", ())]

    def rows(section: str) -> list[Any]:
        found = section_rows(page, diff, section, _MOST_OF_A_KIND)
        total = diff.get(f"total_{section}", 0)
        if total > len(found):
            notes.append(f"Only {len(found):,} of {total:,} rows of {section} are reported.")
        return found

    def findings() -> Iterator[tuple[Rule, Answer, str, str]]:
        for row in rows("broken"):
            yield BROKEN, row, row["problem"], row.get("text", "")
        for at, row in enumerate(rows("leftovers")):
            rule = LEFTOVER if at < diff.get("breaking_leftovers", 0) else MENTION
            yield rule, row, f"`{row['of']}` is gone", row["text"]
        for row in rows("unjudged"):
            yield UNJUDGED, row, row["reason"], ""
        for row in rows("stale_memos"):
            subject = row.get("symbol") or row["file"]
            state = "is gone" if row["state"] == "gone" else "has changed"
            yield STALE, row, f"`{subject}` {state} since memo {row['id']}", row["content"]

    found = [
        Finding(rule, prefix + row["file"] if row["file"] != "." else "", row.get("line", 0), *text)
        for rule, row, *text in findings()
    ]
    diff["test_files"] = rows("test_files")
    return Report(diff, sorted(found, key=lambda each: RULES.index(each.rule)), notes)
