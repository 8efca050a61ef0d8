"""Output for people: answers on standard output; notes, errors and progress on standard error."""

import io
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
_STYLE_CODE = re.compile(rf"\x1b\[(?:0|{'|'.join(map(str, _STYLES.values()))})m")
_CONTROL = re.compile(rf"({_STYLE_CODE.pattern})|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PROGRESS_INTERVAL = 0.1


def prepare_streams() -> None:
    """Pipes get UTF-8 whatever the code page, and no character can fail to print."""
    # Python sets a stream that was closed at launch to None.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def paint(text: object, style: str, stream: TextIO | None = None) -> str:
    """`style` is bold, dim, red, green, yellow, blue or cyan."""
    if not _has_colour(stream or sys.stdout):
        return str(text)
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def say(text: str = "") -> None:
    """Print a line. Control characters in a repository's text cannot drive the terminal."""
    print(_harmless(text, sys.stdout))


def say_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def say_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    """Print cells, which may be painted, in aligned columns."""
    table = [[str(cell) for cell in row] for row in rows]
    widths: dict[int, int] = {}
    for row in table:
        for column, cell in enumerate(row):
            widths[column] = max(widths.get(column, 0), _width(cell))
    for row in table:
        cells = (cell + " " * (widths[column] - _width(cell)) for column, cell in enumerate(row))
        say(f"{indent}{'  '.join(cells)}".rstrip())


def place(row: Mapping[str, Any]) -> str:
    """A row's `file:line`, which terminals and editors can follow."""
    unsaved = paint(" (unsaved)", "yellow") if row.get("unsaved") else ""
    return paint(f"{row['file']}:{row['line']}", "cyan") + unsaved


def note(text: str) -> None:
    _tell(paint(f"note: {text}", "yellow", sys.stderr))


def complain(text: str) -> None:
    _tell(f"{paint('codecairn:', 'red', sys.stderr)} {text}")


def show_warnings_once() -> None:
    """With no server, the log is standard error, and one fault can be logged for every file."""
    import logging

    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        known = record.getMessage() in seen
        seen.add(record.getMessage())
        return not known

    handler = logging.StreamHandler()
    handler.addFilter(is_new)
    logging.basicConfig(format="warning: %(message)s", handlers=[handler])


@contextmanager
def progress_line() -> Iterator[Callable[[int, int, str], None]]:
    """A `Progress` that keeps one line of a terminal up to date, and erases it at the end."""
    last_drawn = time.monotonic()
    drawn = 0

    def draw(text: str) -> None:
        nonlocal drawn
        print(f"\r{text.ljust(drawn)}\r", end="", file=sys.stderr, flush=True)
        drawn = len(text)

    def report(done: int, total: int, message: str) -> None:
        nonlocal last_drawn
        if sys.stderr.isatty() and time.monotonic() - last_drawn >= _PROGRESS_INTERVAL:
            last_drawn = time.monotonic()
            draw(_harmless(f"{message[:50]} {done:,}/{total:,}" if total else message, sys.stderr))

    try:
        yield report
    finally:
        if drawn:
            draw("")


def _tell(text: str) -> None:
    sys.stdout.flush()
    print(_harmless(text, sys.stderr), file=sys.stderr)


def _has_colour(stream: TextIO) -> bool:
    # Windows' own console prints the codes as text. Other terminals there set one of these.
    if os.name == "nt" and not any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM"))):
        return False
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _harmless(text: str, stream: TextIO) -> str:
    return _CONTROL.sub(lambda found: found[1] or "\ufffd", text) if stream.isatty() else text


def _width(text: str) -> int:
    from unicodedata import east_asian_width

    return sum(2 if east_asian_width(c) in "WF" else 1 for c in _STYLE_CODE.sub("", text))
