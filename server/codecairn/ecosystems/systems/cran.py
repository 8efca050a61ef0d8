"""R's packages."""

import re

from codecairn.base.paths import folder_of
from codecairn.ecosystems.ecosystem import Ecosystem, Files


def package_folder(files: Files, package: str) -> str | None:
    for path in files.files_named("DESCRIPTION"):
        if package in re.findall(r"(?m)^Package:\s*(\S+)", files.manifest(path) or ""):
            return folder_of(path)
    return None


ECOSYSTEMS = (Ecosystem(manifests={}, indexed={"DESCRIPTION": str}),)
