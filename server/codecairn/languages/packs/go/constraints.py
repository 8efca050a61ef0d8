"""Whether Go builds a file by default on 64-bit Linux."""

import re

from codecairn.languages.platforms import holds
from codecairn.languages.vocabulary import word_set

_PLATFORMS = word_set(
    "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9"
    " solaris wasip1 windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64"
    " ppc64le riscv64 s390x sparc64 wasm"
)
_SET = frozenset(["linux", "unix", "amd64", "gc", "cgo"])


def platform_of(path: str) -> frozenset[str]:
    """The system and processor that a name such as `poll_linux_arm64.go` limits a file to."""
    words = path.rpartition("/")[2].removesuffix(".go").removesuffix("_test").split("_")[1:]
    if not words or words[-1] not in _PLATFORMS:
        return frozenset()
    return _PLATFORMS.intersection(words[-2:])


def is_usual_name(path: str) -> bool:
    return platform_of(path) <= _SET


def is_usual_header(header: str) -> bool:
    """`header` is the text above the package clause."""
    if line := re.search(r"^//go:build (.*)", header, re.MULTILINE):
        return holds(line[1], _is_set)
    lines = re.findall(r"^// ?\+build (.*)", header, re.MULTILINE)
    return all(holds("||".join(old.split()).replace(",", "&&"), _is_set) for old in lines)


def _is_set(tag: str) -> bool:
    return tag in _SET or tag.startswith("go1.")
