"""Gathering files into `SCAN:` modules, one a folder, and saying how the modules fit together."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from codecairn.base.wording import listed
from codecairn.facts.files import File
from codecairn.knowledge.query.listing import scan_module_id
from codecairn.knowledge.redaction import redact_address
from codecairn.knowledge.scan.application.code import Finding
from codecairn.knowledge.scan.documentation import DOCUMENTED, sentences_of
from codecairn.knowledge.scan.outline import Outline, Use
from codecairn.knowledge.scan.reading import Reading
from codecairn.knowledge.scan.selection import Selection
from codecairn.knowledge.scan.source import conventions_of
from codecairn.knowledge.values import SCANNED, Dependency, Entry, Part
from codecairn.knowledge.wording import shorten

T = TypeVar("T", str, Use)

_SUBTYPING = {
    "interface": "is extended or implemented by",
    "trait": "is extended or implemented by",
}
_KINDS = {
    "ui": r"\.(?:vue|svelte|[jt]sx|html|s?css)$",
    "config": r"(?:^|/)(?:config|settings)\b",
    "data": r"(?:^|/)(?:models?|migrations|schemas?|db)\b",
    "infra": r"(?:^|/)(?:deploy|infra|scripts)/",
    "docs": r"\.(?:md|markdown)$",
}


class Scanned(NamedTuple):
    outline: Outline
    reading: Reading


def module_of(path: str) -> str:
    return scan_module_id(posixpath.dirname(path))


def count_routes(findings: Iterable[Finding]) -> int:
    return sum(use.relation == "serves" for finding in findings for use in finding.routes)


def assemble(repo: str, files: Mapping[str, Scanned], findings: Sequence[Finding]) -> list[Part]:
    """The modules, by id, with no time set."""
    members: dict[str, list[str]] = defaultdict(list)
    added: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        added[finding.file].append(finding)
    for path in sorted(files.keys() | added.keys()):
        members[module_of(path)].append(path)
    design = _Design(files)
    selection = Selection(findings, {path: each.outline.file for path, each in files.items()})
    parts = []
    for module_id, paths in sorted(members.items()):
        code = [path for path in paths if path in files]
        entries = [] if selection.is_service else [*design.of_module(module_id, code)]
        links: set[Dependency] = set()
        for path in paths:
            entries += selection.of_findings(added[path])
            if path in files:
                entries += selection.of_file(path, design.of_file(path), files[path].reading)
                links.update(_dependencies(files, path, design.foreign[path], added[path]))
        serves = any(link.relation == "serves" for link in links)
        part = Part(
            repo=repo,
            module_id=module_id,
            origin=SCANNED,
            timestamp="",
            files=tuple(paths),
            kinds=("api",) * serves + kinds_of(paths),
            entries=tuple(dict.fromkeys(entries)),
            dependencies=tuple(sorted(links)),
        )
        if part.entries or part.dependencies:
            parts.append(part)
    return parts


def kinds_of(paths: Iterable[str]) -> tuple[str, ...]:
    kinds = {
        next((kind for kind, pattern in _KINDS.items() if re.search(pattern, p)), "business-logic")
        for p in paths
    }
    return tuple(sorted(kinds))


def foreign_imports(files: Mapping[str, Scanned]) -> dict[str, set[str]]:
    """By path, the imports of other people's code."""
    namespaces = {scanned.outline.namespace for scanned in files.values()} - {""}
    modules = {
        posixpath.splitext(part)[0]
        for path, (outline, _) in files.items()
        if conventions_of(outline.file).imports_own_modules
        for part in path.split("/")
    }

    def foreign(outline: Outline, reading: Reading) -> Iterator[str]:
        conventions = conventions_of(outline.file)
        for name in outline.unresolved | reading.imports:
            is_own = any(name.rsplit(".", depth)[0] in namespaces for depth in range(3))
            if conventions.imports_own_modules:
                is_own = name in modules or any(s.name == name for s in outline.file.symbols)
            if name and not is_own and not re.fullmatch(conventions.not_a_library, name):
                yield redact_address(name)

    return {path: set(foreign(*scanned)) for path, scanned in files.items()}


def _library_of(file: File, imported: str) -> str:
    """The library that an import belongs to, as nearly as its spelling tells."""
    return found[0] if (found := re.match(conventions_of(file).library, imported)) else imported


class _Design:
    def __init__(self, files: Mapping[str, Scanned]) -> None:
        self._files = files
        self.foreign = foreign_imports(files)
        self._module = {path: module_of(path) for path in files}
        #: By module, each definition's number of using files in other modules.
        self._interface: dict[str, Counter[Use]] = defaultdict(Counter)
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        self._used_by: dict[str, Counter[str]] = defaultdict(Counter)
        self._subtypes: dict[str, dict[tuple[str, str], list[Use]]] = defaultdict(dict)
        for path, (outline, _) in sorted(files.items()):
            here = self._module[path]
            across = [use for use in outline.uses if self._module.get(use.file, here) != here]
            for use in across:
                self._interface[self._module[use.file]][use] += bool(use.name)
            for there in {self._module[use.file] for use in across}:
                self._uses[here][there] += 1
                self._used_by[there][here] += 1
            for name, base, kind in outline.subtypes:
                self._subtypes[base.file].setdefault((base.name, kind), []).append(Use(path, name))

    def of_module(self, module_id: str, paths: list[str]) -> Iterator[Entry]:
        name = _folder_name(module_id)
        offered = [use for use, count in _commonest(self._interface[module_id]) if count]
        if offered:
            names = list(dict.fromkeys(use.name for use in offered))
            users = [_folder_name(user) for user, _ in _commonest(self._used_by[module_id])]
            yield Entry(
                "design",
                shorten(f"Other modules use {name} through {listed(names, 5)}", 200),
                (f"Next most used: {listed(names[5:], 10)}. " if names[5:] else "")
                + f"Used by {listed(users, 8)}.",
                0.9,
                source_files=tuple(dict.fromkeys(use.file for use in offered[:5])),
                symbols=tuple(names[:5]),
            )
        inner = [_folder_name(used) for used, _ in _commonest(self._uses[module_id])]
        libraries = Counter(
            library
            for path in paths
            for library in {
                _library_of(self._files[path].outline.file, imported)
                for imported in self.foreign[path]
            }
        )
        outer = [library for library, _ in _commonest(libraries)]
        if inner or outer:
            foremost = [*inner[:3], *outer[:2], *inner[3:], *outer[2:]]
            is_more = len(foremost) > 5 or bool(inner and outer)
            lists = [("In this repo", inner), ("From outside it", outer)]
            yield Entry(
                "design",
                shorten(f"Code in {name} depends on {listed(foremost, 5)}", 200),
                " ".join(
                    f"{where}: {listed(names, 12)}." for where, names in lists if names and is_more
                ),
                0.9,
                source_files=tuple(p for p in paths if self._reaches_out(p))[:5],
            )

    def of_file(self, path: str) -> Iterator[Entry]:
        conventions = conventions_of(self._files[path].outline.file)
        sentences = sentences_of(self._files[path].reading.role)
        if len(" ".join(sentences).split()) >= 5 or not "".join(sentences).isascii():
            is_package = posixpath.basename(path) in conventions.package_files
            subject = _folder_name(self._module[path]) if is_package else path
            summary = shorten(f"Role of {subject}: {sentences[0].rstrip('.')}", 200)
            yield Entry("design", summary, " ".join(sentences[1:]), DOCUMENTED, "scan", (path,))
        for (base, kind), below in sorted(self._subtypes[path].items()):
            named = (f"{u.name} ({u.file})" if u.name == base else u.name for u in below)
            names = list(dict.fromkeys(named))
            verb = _SUBTYPING.get(kind, "is the base of")
            if conventions.embeds:
                verb = "is embedded in"
            places = list(dict.fromkeys(use.file for use in below))
            more = f"Also {listed(names[5:], 15)}. " if names[5:] else ""
            yield Entry(
                "design",
                shorten(f"{base} {verb} {listed(names, 5)}", 200),
                f"{more}Defined in {listed(places, 4)}.",
                0.95,
                source_files=(path,),
                symbols=tuple(dict.fromkeys([base, *(use.name for use in below[:3])])),
            )

    def _reaches_out(self, path: str) -> bool:
        here = self._module[path]
        uses = self._files[path].outline.uses
        return bool(self.foreign[path]) or any(self._module.get(u.file, here) != here for u in uses)


def _dependencies(
    files: Mapping[str, Scanned], path: str, libraries: set[str], findings: list[Finding]
) -> Iterator[Dependency]:
    outline = files[path].outline
    folder, name = posixpath.split(path)
    component = posixpath.splitext(name)[0]
    if conventions_of(outline.file).imports_folders:
        component = folder or outline.file.package or "."
    for used in {use.file for use in outline.uses} & files.keys():
        target = files[used].outline.import_name or posixpath.splitext(used)[0]
        relation = "imports" if used in outline.imported else "uses"
        yield Dependency(component, target, relation, path, used)
    yield from (Dependency(component, name, "imports", path) for name in libraries)
    for relation, method, route, line in (use for each in findings for use in each.routes):
        yield Dependency(component, route, relation, path, method=method, line=line)


def _folder_name(module_id: str) -> str:
    folder = module_id.removeprefix("SCAN:")
    return "the root folder" if folder == "." else folder


def _commonest(counts: Counter[T]) -> list[tuple[T, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
