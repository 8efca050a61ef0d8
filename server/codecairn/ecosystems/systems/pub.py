"""Dart's packages."""

import re

from codecairn.base.paths import folder_of
from codecairn.ecosystems.ecosystem import Ecosystem, Files, Manifest


def package_folder(files: Files, package: str) -> str | None:
    for path in files.files_named("pubspec.yaml"):
        if package in _read(path, files.manifest(path) or "").published:
            return folder_of(path)
    return None


def _read(name: str, text: str) -> Manifest:
    published = re.findall(r"""(?m)^name:\s*["']?(\w+)""", text)
    return Manifest(published[:1], re.findall(r"(?m)^[ \t]+(\w+):", text))


ECOSYSTEMS = (
    Ecosystem(
        manifests={"pubspec.yaml": _read}, frameworks="flutter", indexed={"pubspec.yaml": str}
    ),
)
