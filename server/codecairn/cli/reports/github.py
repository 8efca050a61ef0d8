"""GitHub Actions' workflow commands, which become annotations on a pull request."""

from collections.abc import Iterator

from codecairn.cli.reports.findings import Report

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    return "\n".join(_lines(report))


def _lines(report: Report) -> Iterator[str]:
    for rule, file, line, message, quote in report.findings:
        text = "\n".join(filter(None, (message, quote)))
        yield _command(_COMMANDS[rule.level], text, file=file, line=line, title=rule.title)
    if tests := report.diff["test_commands"] or report.diff.get("test_files"):
        yield _command("notice", "\n".join(tests), title="Tests to run")
    yield from (_command("notice", note, title="codecairn") for note in report.notes)


def _command(name: str, message: str, **properties: str | int) -> str:
    pairs = (f"{k}={str(value).translate(_PROPERTY)}" for k, value in properties.items() if value)
    return f"::{name} {','.join(pairs)}::{message.translate(_MESSAGE)}"
