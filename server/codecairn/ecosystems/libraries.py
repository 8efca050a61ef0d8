"""Whether a manifest makes its folder a library, whose public names other projects may use."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Library(NamedTuple):
    #: Found in the path, from the manifest's folder, of a file that others cannot import.
    closed: str = ""
    #: Others can import only the files that the manifest names, and what those pass on.
    has_front: bool = False


class Candidate(NamedTuple):
    """A folder with a manifest, which may be a library or an application."""

    manifest_text: str
    #: Gives the text of a file by its path from the folder, or "".
    read: Callable[[str], str]
    #: Whether the folder has a route, a command or a `main`.
    has_programs: bool

    def says(self, pattern: str) -> bool:
        """Whether the manifest holds this regular expression."""
        return re.search(pattern, self.manifest_text, re.MULTILINE) is not None


#: Gives None for an application.
LibraryReader = Callable[[Candidate], Library | None]
