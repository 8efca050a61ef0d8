"""SARIF 2.1.0, which code scanning services and editors read."""

import json
import os
from typing import Any
from urllib.parse import quote

from codecairn import __version__
from codecairn.cli.reports.findings import RULES, Finding, Report, Rule

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
#: In a message, braces mark a placeholder and brackets a link.
_PLAIN = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"})


def render(report: Report) -> str:
    diff = report.diff
    notes = [{"level": "note", "message": _message(note)} for note in report.notes]
    driver = {"name": "codecairn", "version": __version__, "rules": [*map(_rule, RULES)]}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [*map(_result, report.findings)],
        "properties": {
            "base": diff["base"],
            "risk": diff["risk"],
            "testFiles": diff.get("test_files", []),
            "testCommands": diff["test_commands"],
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.meaning},
        "help": {"text": f"{rule.meaning} Run `codecairn diff` to see the change behind it."},
        "defaultConfiguration": {"level": rule.level},
    }


def _result(finding: Finding) -> dict[str, Any]:
    # GitHub refuses a result with no location.
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.file or "."))},
        "region": {"startLine": finding.line or 1},
    }
    return {
        "ruleId": finding.rule.id,
        "level": finding.rule.level,
        "message": _message(": ".join(filter(None, (finding.message, finding.quote)))),
        "locations": [{"physicalLocation": place}],
    }


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_PLAIN)}
