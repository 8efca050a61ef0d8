"""Whether Go builds a file by default on 64-bit Linux."""

import re

from codecairn.base.paths import name_of
from codecairn.ecosystems.systems.go import PLATFORMS
from codecairn.languages.platforms import holds

#: The build tags that hold by default.
_SET = frozenset(["linux", "unix", "amd64", "gc", "cgo"])


def platform_of(path: str) -> frozenset[str]:
    """The system and processor that a name such as `poll_linux_arm64.go` limits a file to."""
    words = name_of(path).removesuffix(".go").removesuffix("_test").split("_")[1:]
    if not words or words[-1] not in PLATFORMS:
        return frozenset()
    return PLATFORMS.intersection(words[-2:])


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
