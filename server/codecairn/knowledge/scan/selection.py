"""Which of a file's facts someone outside the repo might ask for.

A library's users call its definitions, so their comments and its structure matter. A service is
reached through its routes, settings and commands, so of its insides only the rules are kept.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec.structs import replace

from codecairn.facts.roles import role_by_place
from codecairn.knowledge.scan.application.code import Finding
from codecairn.knowledge.scan.reading import Reading
from codecairn.knowledge.values import Entry
from codecairn.knowledge.wording import listed

#: A repo is a service if it has this many routes, and one for every so many source files.
_FEWEST_ROUTES, _FILES_FOR_A_ROUTE = 10, 15
_RULE = re.compile(
    r"(?i)\b(?:must|never|cannot|at (?:most|least)|expires?|not allowed|rate.limit\w*|only (?:if|when)"
    r"|\d+ (?:seconds|minutes|hours|days))\b"
)


class Selection:
    def __init__(self, findings: Sequence[Finding], source_files: Collection[str]) -> None:
        self._covered = {definition for finding in findings for definition in finding.covers}
        self._routes: dict[tuple[str, str], list[str]] = defaultdict(list)
        served = 0
        for finding in findings:
            names = [f"{u.method} {u.path}" for u in finding.routes if u.relation == "serves"]
            served += 0 if role_by_place(finding.file) else len(names)
            for handler in finding.covers:
                self._routes[handler] += names[:1]
        self.is_service = served >= max(_FEWEST_ROUTES, len(source_files) / _FILES_FOR_A_ROUTE)

    def of_file(self, path: str, design: Iterable[Entry], reading: Reading) -> Iterator[Entry]:
        if self.is_service and role_by_place(path):
            return
        for entry in (*(() if self.is_service else design), *reading.documented):
            is_told = entry in reading.documented and (path, *entry.symbols) in self._covered
            if not is_told and (not self.is_service or _RULE.search(entry.summary + entry.detail)):
                yield entry
        for entry in reading.observed:
            about = path, "".join(entry.symbols)
            if routes := self._routes.get(about):
                yield replace(entry, detail=f"In {listed(routes, 2)}. {entry.detail}")
            elif about not in self._covered:
                yield entry
