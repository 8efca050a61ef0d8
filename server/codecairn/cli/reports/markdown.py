"""A comment for a pull request. What users wrote stands in code, where it links to nobody."""

from collections.abc import Iterator

from codecairn.base.markup import Markdown, fenced
from codecairn.base.wording import counted
from codecairn.cli.reports.findings import MENTION, RULES, Finding, Report

#: With the cuts of long lines, this keeps within the 65,536 characters of a comment on GitHub.
_MOST_OF_A_KIND = 15
_LONGEST_COMMANDS = 8000
_STYLE = Markdown()


def render(report: Report) -> str:
    return "\n\n".join(_blocks(report))


def _blocks(report: Report) -> Iterator[str]:
    diff = report.diff
    yield f"### codecairn: {diff['risk']} risk"
    changes = counted(diff.get("total_changed", 0), "change")
    reasons = _STYLE.text("; ".join(diff.get("risk_reasons", ())))
    yield f"{changes} since {diff['base']}{reasons and ': '}{reasons}."
    for rule in RULES:
        if found := [finding for finding in report.findings if finding.rule is rule]:
            lines = [*map(_item, found[:_MOST_OF_A_KIND])]
            if left := len(found) - len(lines):
                lines.append(f"- {left} more, which `codecairn diff` lists")
            yield f"#### {rule.title} ({len(found)})"
            yield "\n".join(lines)
    if all(finding.rule.level != "error" for finding in report.findings):
        unless = any(finding.rule is MENTION for finding in report.findings)
        yield f"No broken use was found{', but read the mentions above' * unless}."
    more = " or more" * diff.get("has_more_tests", False)
    if commands := "\n".join(diff["test_commands"]):
        yield f"#### Tests to run ({diff.get('total_tests', 0)}{more})"
        is_short = len(commands) <= _LONGEST_COMMANDS
        yield fenced(commands, "sh") if is_short else "`codecairn diff` gives the commands."
    elif files := diff.get("test_files", ())[:_MOST_OF_A_KIND]:
        yield f"#### Test files ({diff['total_test_files']}{more})"
        yield "\n".join(f"- {_STYLE.span(path)}" for path in files)
    yield from (f"> Note: {_STYLE.text(note)}" for note in report.notes)


def _item(finding: Finding) -> str:
    place = f"{finding.file}:{finding.line}" if finding.line else finding.file or "The project"
    quote = f": {_STYLE.span(finding.quote)}" if finding.quote.strip() else ""
    return f"- {_STYLE.span(place)} {_STYLE.text(finding.message, 200)}{quote}"
