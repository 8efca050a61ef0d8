"""Which of a file's facts someone outside the repo might ask for.

A library's users call its definitions, so their comments and its structure matter. A service is
reached through its routes, settings and commands, so of its insides only the rules are kept.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from codecairn.base.wording import listed
from codecairn.facts.files import File
from codecairn.facts.roles import role_by_place, role_of
from codecairn.knowledge.scan.application.code import Finding
from codecairn.knowledge.scan.reading import Reading
from codecairn.knowledge.values import Entry
from codecairn.resolve.spaces import rules_of

#: A repo is a service if it has this many routes, and one for every so many source files.
_FEWEST_ROUTES, _FILES_FOR_A_ROUTE = 10, 15
#: In a comment, the words of a rule.
_RULE = re.compile(
    r"(?i)\b(?:never|at (?:most|least)|expires?|not allowed|rate.limit\w*"
    r"|\d+ (?:seconds|minutes|hours|days))\b"
)
#: What is said of a check that is for the programmer, and of a failure that is only passed on.
_INNER = re.compile(r" asserts `| at once when | panics\b|` fails\b| is caught\b|HTTP 500")
_FAILURE = re.compile(r" (?:can )?(?:raises?|throws?|returns?|signals?|fails?|answers?|aborts?) ")
#: An error with no condition or no type of its own, which is seldom a rule.
_UNNAMED = re.compile(r" can \w+ | (?:an error|Error|Exception) (?:when|unless) ")
_NOT_FOUND = re.compile(r"404|NotFound")


class Selection:
    def __init__(self, findings: Sequence[Finding], files: Mapping[str, File]) -> None:
        self._files = files
        self._covered = {definition for finding in findings for definition in finding.covers}
        self._routes: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._serving: set[str] = set()
        served = 0
        for finding in findings:
            names = [f"{u.method} {u.path}" for u in finding.routes if u.relation == "serves"]
            if names and finding.file in files and not role_by_place(finding.file):
                served += len(names)
                self._serving.add(rules_of(files[finding.file]).family)
            for handler in finding.covers if names else ():
                self._routes[handler].append(names[0])
        sources = sum(role_of(path) == "source" for path in files)
        self.is_service = served >= max(_FEWEST_ROUTES, sources / _FILES_FOR_A_ROUTE)

    def of_findings(self, findings: Iterable[Finding]) -> Iterator[Entry]:
        for each in findings:
            if each.entry and not (each.is_inner and self._is_aside(each.file)):
                yield each.entry

    def of_file(self, path: str, design: Iterable[Entry], reading: Reading) -> Iterator[Entry]:
        if self._is_aside(path):
            return
        yield from () if self.is_service else design
        for entry in reading.documented:
            is_asked = not self.is_service or _RULE.search(f"{entry.summary} {entry.detail}")
            if is_asked and (path, *entry.symbols) not in self._covered:
                yield entry
        for entry in reading.observed:
            name = "".join(entry.symbols)
            routes = self._routes.get((path, name))
            if self.is_service and not _is_a_rule(entry, is_in_handler=bool(routes)):
                continue
            if routes:
                yield replace(entry, detail=f"In {listed(routes, 2)}. {entry.detail}")
            elif not self._is_told(path, name, entry):
                yield entry

    def _is_aside(self, path: str) -> bool:
        """A service's scripts, and its pages' code in another language."""
        is_foreign = path in self._files and rules_of(self._files[path]).family not in self._serving
        return self.is_service and (is_foreign or bool(role_by_place(path)))

    def _is_told(self, path: str, name: str, entry: Entry) -> bool:
        """Whether it is a value that a setting's or a model's fact gives."""
        names = {(path, name), (path, name.rpartition(".")[0])}
        is_declared = entry.summary.startswith(
            (f"{name} passes `", f"{name} is ", f"{name} starts")
        )
        return is_declared and not self._covered.isdisjoint(names)


def _is_a_rule(entry: Entry, *, is_in_handler: bool) -> bool:
    """Whether it tells a caller what is allowed. A route's own fact has its `not found`."""
    if _INNER.search(entry.summary):
        return False
    if not _FAILURE.search(entry.summary):
        # Of the limits, those with a name of their own.
        is_marker = re.search(r"`-?[01]`$", entry.summary)
        return (
            entry.confidence > 0.9 and not is_marker and "A parameter's default" not in entry.detail
        )
    has_message = '"' in entry.detail.partition("After `")[0] or ': "' in entry.summary
    if is_in_handler:
        return not _NOT_FOUND.search(entry.summary) and (has_message or "…" not in entry.summary)
    return has_message and not _UNNAMED.search(entry.summary)
