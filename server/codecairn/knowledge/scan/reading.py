"""Everything that one file's text says by itself."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codecairn.analysis.entrypoints.catalogue import is_bundled
from codecairn.facts.files import File
from codecairn.facts.roles import is_marked_generated, is_test_path, role_by_place, role_of
from codecairn.facts.syntax import Kind
from codecairn.files.text import well_formed
from codecairn.index.syntax import syntaxes_of
from codecairn.knowledge.scan.documentation import documented_entries
from codecairn.knowledge.scan.environment import environment_entries
from codecairn.knowledge.scan.failures import failure_entries
from codecairn.knowledge.scan.limits import limit_entries
from codecairn.knowledge.scan.source import Source
from codecairn.knowledge.values import Entry

log = logging.getLogger(__name__)

# The first name after the keywords, as far as dots lead. An alias, `using A = B`, has none.
_IMPORTED = re.compile(r"^(?:[a-z()]+ +)+?(\w+(?:\.\w+)*)(?=::|\.\*|\.[_{]| as |\s*;|\s*$|\s*/)")


class Reading(NamedTuple):
    #: What its comments say.
    documented: tuple[Entry, ...] = ()
    #: What its code does.
    observed: tuple[Entry, ...] = ()
    #: The environment variables that it uses. A scan tells of these as settings.
    variables: tuple[Entry, ...] = ()
    #: What its import statements name, in a language whose conventions ask for that.
    imports: frozenset[str] = frozenset()
    #: Its opening comment.
    role: str = ""
    failed: bool = False


def is_product(path: str) -> bool:
    """Tests and other people's code say nothing about what this repo does."""
    if is_test_path(path) or role_by_place(path) in ("tests", "vendored", "generated"):
        return False
    # A name that is not valid Unicode could not be stored.
    return well_formed(path) == path


def is_inline_test(qualified: str) -> bool:
    """Rust keeps a file's tests in a module inside it."""
    return qualified.partition(".")[0] in ("tests", "test") and qualified != "test"


def read_files(files: Sequence[File]) -> Iterator[Reading]:
    """In their order."""
    wanted = [file for file in files if not _tells_nothing(file)]
    readings = dict(zip(wanted, map(_read, map(Source, wanted, syntaxes_of(wanted))), strict=True))
    return (readings.get(file, Reading()) for file in files)


def read_file(file: File) -> Reading:
    return next(read_files([file]))


def _read(source: Source) -> Reading:
    try:
        reading = Reading(imports=_imports(source))
        if source.conventions.is_markup or is_marked_generated(source.syntax.source):
            return reading
        reading = reading._replace(role=source.quote.prose(source.file.symbols[0].doc))
        limits = list(limit_entries(source))
        # A documented constant's comment is in the entry that gives its value.
        valued = {entry.symbols for entry in limits if entry.confidence > 0.9}
        documented = [
            entry
            for entry in documented_entries(source)
            if entry.category == "behavior" or entry.symbols not in valued
        ]
        observed: dict[tuple[str, str], Entry] = {}
        for entry in (*limits, *failure_entries(source)):
            # The same statement on another line adds nothing.
            observed.setdefault((entry.summary, entry.detail.rpartition("Line ")[0]), entry)
        return reading._replace(
            failed=source.lacks_tree,
            documented=_without_tests(documented),
            observed=_without_tests(observed.values()),
            variables=_without_tests(environment_entries(source)),
        )
    except Exception:
        log.exception("scanning %s for knowledge failed", source.file.path)
        return Reading(failed=True)


def _tells_nothing(file: File) -> bool:
    """Bundles, data, and prose such as release notes and agents' skills."""
    is_aside = role_of(file.path) in ("docs", "config", "locales", "assets", "data", "migrations")
    return is_aside or is_bundled(file)


def _imports(source: Source) -> frozenset[str]:
    kind, names = source.conventions.import_statement, set()
    for node in source.syntax.of_kind(Kind.OTHER) if kind else ():
        # One inside a function or an inline module may name anything that is in scope there.
        is_import = node.text == kind and not source.owner(node).index
        if is_import and (found := _IMPORTED.search(node.written)):
            names.add(found[1])
    return frozenset(names)


def _without_tests(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    return tuple(entry for entry in entries if not any(map(is_inline_test, entry.symbols)))
