"""Everything that one file's text says by itself."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

from codecairn.facts.files import File
from codecairn.facts.roles import is_marked_generated, is_test_path, role_by_place
from codecairn.files.text import well_formed
from codecairn.knowledge.scan.code import Code
from codecairn.knowledge.scan.documentation import documented_entries
from codecairn.knowledge.scan.failures import failure_facts
from codecairn.knowledge.scan.requests import requested_paths
from codecairn.knowledge.scan.values import environment_facts, limit_facts
from codecairn.knowledge.values import Entry

log = logging.getLogger(__name__)

_MARKUP_LANGUAGES = ("html", "css", "scss")
_LONGEST_TEXT = 1_000_000


class Reading(NamedTuple):
    #: What its comments say.
    documented: tuple[Entry, ...] = ()
    #: What its code does.
    observed: tuple[Entry, ...] = ()
    #: The lines and URL paths of its requests.
    requests: tuple[tuple[int, str], ...] = ()


def is_product(path: str) -> bool:
    """Tests and other people's code say nothing about what this repo does."""
    if is_test_path(path) or role_by_place(path) in ("tests", "vendored", "generated"):
        return False
    # A name that is not valid Unicode could not be stored.
    return well_formed(path) == path


def is_inline_test(qualified: str) -> bool:
    """Rust keeps a file's tests in a module inside it."""
    return qualified.partition(".")[0] in ("tests", "test") and qualified != "test"


def read_file(file: File) -> Reading:
    text = file.text
    is_written = len(text) <= _LONGEST_TEXT and not is_marked_generated(text.encode())
    if not is_written or file.language in _MARKUP_LANGUAGES:
        return Reading()
    try:
        code = Code(file)
        limits = list(limit_facts(code))
        # A documented constant's comment is in the fact that gives its value.
        valued = {entry.symbols for entry in limits if entry.confidence > 0.9}
        documented = [
            entry
            for entry in documented_entries(code)
            if entry.category == "behavior" or entry.symbols not in valued
        ]
        observed: dict[tuple[str, str], Entry] = {}
        for entry in (*limits, *environment_facts(code), *failure_facts(code)):
            # The same statement on another line adds nothing.
            observed.setdefault((entry.summary, entry.detail.rpartition("Line ")[0]), entry)
        return Reading(
            _without_tests(documented),
            _without_tests(observed.values()),
            tuple(requested_paths(code)),
        )
    except Exception:
        log.exception("scanning %s for facts failed", file.path)
        return Reading()


def _without_tests(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if not any(map(is_inline_test, entry.symbols)))
