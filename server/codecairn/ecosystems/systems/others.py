"""Build systems that are only recognised, to describe a project's stack."""

import re

from codecairn.ecosystems import junit
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest, Reader, no_packages


def _requiring(pattern: str) -> Reader:
    return lambda _, text: Manifest(required=re.findall(pattern, text, re.IGNORECASE))


ECOSYSTEMS = (
    Ecosystem(
        manifests={"build.sbt": _requiring(r'"([\w.-]+)"\s*%')},
        frameworks=junit.FRAMEWORKS,
        framework_pattern=junit.FRAMEWORK_PATTERN,
    ),
    Ecosystem(manifests={"mix.exs": _requiring(r"\{:(\w+),")}, frameworks="phoenix ecto"),
    Ecosystem(
        manifests={"CMakeLists.txt": _requiring(r"find_package\(\s*(\w+)")},
        frameworks="qt boost gtest",
        framework_pattern=r"{}\d?",
    ),
    Ecosystem(
        manifests=dict.fromkeys(
            ["Package.swift", "meson.build", "Makefile", "Dockerfile"], no_packages
        )
    ),
)
