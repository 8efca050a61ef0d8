"""Go modules and `go test`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codecairn.base.paths import folder_of, folders_above, join, name_of, step
from codecairn.base.words import word_set
from codecairn.ecosystems.ecosystem import Ecosystem, Files, Manifest
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.testing import (
    Definition,
    TestFile,
    TestStyle,
    Tree,
    argument,
    command,
    grouped,
)

#: The systems and processors that a file's name or build constraint can ask for.
PLATFORMS = word_set(
    """
    aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9
    solaris wasip1 windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64
    ppc64le riscv64 s390x sparc64 wasm
    """
)
#: Tags that the toolchain sets, and the one that nobody should.
_RESERVED_TAG = re.compile(r"unix|gc|gccgo|cgo|go1\.\d+|goexperiment\..*|race|[am]san|ignore")
_NAMED_IN_A_PACKAGE = 8


class Module(NamedTuple):
    path: str
    folder: str
    #: The build surely takes it from that folder.
    is_sure: bool


def module_around(files: Files, folder: str) -> str | None:
    """The folder of the nearest `go.mod`."""
    above = folders_above(join(folder, "_"))
    return next((f for f in above if files.manifest(join(f, "go.mod")) is not None), None)


def modules_for(files: Files, home: str | None) -> list[Module]:
    """The project's modules as the one in `home` sees them, the longest path first."""
    used, found = {home}, []
    if home is not None:
        manifests = [(home, files.manifest(join(home, "go.mod")))]
        for folder in folders_above(join(home, "_")):
            if (work := files.manifest(join(folder, "go.work"))) is not None:
                used.update(step(folder, words[0]) for words in _directives(work, "use"))
                manifests.insert(0, (folder, work))
                break
        for folder, text in manifests:
            local = (w for w in _directives(text, "replace") if w[-1].startswith("."))
            found += [Module(words[0], step(folder, words[-1]), True) for words in local]
    for path in files.files_named("go.mod"):
        for words in _directives(files.manifest(path), "module"):
            found.append(Module(words[0], folder_of(path), folder_of(path) in used))
    return sorted(found, key=lambda module: (-len(module.path), not module.is_sure))


def _directives(text: str | None, verb: str) -> Iterator[list[str]]:
    """The words after each use of a verb, whether on its line or in a bracketed block."""
    bare = re.sub(r'//.*|["`]', "", text or "").replace("=>", " => ").replace("\\", "/")
    for block, line in re.findall(rf"^[ \t]*{verb}\b[ \t]*(?:\(([^)]*)|(.*))", bare, re.MULTILINE):
        yield from filter(None, map(str.split, (block or line).split("\n")))


def _read(name: str, text: str) -> Manifest:
    required = [words[0] for words in _directives(text, "require")]
    for words in _directives(text, "replace"):
        targets = words[words.index("=>") + 1 :] if "=>" in words else []
        required += [target for target in targets[:1] if target[0] not in "./"]
    indirect = re.findall(r"(?<!\S)(\S+) v\S+[ \t]*// indirect", text)
    return Manifest([words[0] for words in _directives(text, "module")], required, "", indirect)


def _check_brackets(text: str) -> None:
    bare = re.sub(r"//.*", "", text)
    if bare.count("(") != bare.count(")"):
        raise ValueError("a bracket is not closed")


def _check_module(text: str) -> None:
    if text.strip() and not any(_directives(text, "module")):
        raise ValueError("no `module` line")
    _check_brackets(text)


def _is_case(function: Definition) -> bool:
    """`go test` runs no benchmark unless asked, and `TestMain` only surrounds the tests."""
    is_named = re.match(r"(?!TestMain$)(?:Test|Fuzz|Example)(?![a-z])", function.name)
    return bool(is_named) and function.path.endswith("_test.go")


def _commands(tree: Tree, manifest: str, files: Sequence[TestFile]) -> Iterator[str]:
    module = folder_of(manifest)
    groups = grouped(files, lambda path: (folder_of(path), _tags(tree.read(path))))
    for (package, tags), group in groups.items():
        words = ["go", "test", *(["-tags", tags] if tags else []), f"./{argument(package, module)}"]
        names = [name for file in group for name in file.names or [""]]
        # A suite's method is run by some test function, so the whole package runs for it.
        is_plain = all(re.fullmatch(r"\w+", n) for n in names) and not any(f.suites for f in group)
        if is_plain and len(names) <= _NAMED_IN_A_PACKAGE:
            words += ["-run", f"^({'|'.join(names)})$"]
        yield command(*words, folder=module)


def _tags(text: str) -> str:
    """The project's own build tags that a file asks for. Of alternatives, the first is taken."""
    header = re.split(r"(?m)^package\s", text, maxsplit=1)[0]
    lines = re.findall(r"(?m)^//go:build (.*)", header)
    lines = lines or [old.split()[0] for old in re.findall(r"(?m)^// ?\+build +(\S.*)", header)]
    wanted = re.sub(r"!\s*(?:\([^()]*\)|[\w.]+)", "", " ".join(lines))
    wanted = re.sub(r"\|\|[^()]*", "", wanted)
    tags = [tag for tag in re.findall(r"[\w.]+", wanted) if tag not in PLATFORMS]
    return ",".join(tag for tag in tags if not _RESERVED_TAG.fullmatch(tag))


def _library(folder: Candidate) -> Library | None:
    """A module with a program at its root is that program. One under `cmd` may be a sideline."""
    module = re.search(r"module\s+(\S+?)(?:/v\d+)?\s", folder.manifest_text)
    stems = ("main", "app", name_of(module[1]) if module else "")
    if any(re.search(r"^package main\b", folder.read(f"{s}.go"), re.MULTILINE) for s in stems):
        return None
    return Library(closed=r"(?:^|/)(?:internal|cmd)/")


ECOSYSTEMS = (
    Ecosystem(
        manifests={"go.mod": _read},
        registry="go",
        frameworks="gin echo fiber chi grpc gorm cobra testify",
        framework_pattern=r".*[/.]{}(?:/v\d+)?",
        indexed={"go.mod": _check_module, "go.work": _check_brackets},
        libraries={"go.mod": _library},
        languages=("go",),
        tests=TestStyle(files=r"_test\.go$", is_case=_is_case),
        runner=_commands,
    ),
)
