"""Finds the file that an import spells out as a path."""

import posixpath

from codecairn.base.paths import folder_of, folders_above, join, shared_depth
from codecairn.languages.rules import Project


def relative_file(project: Project, path: str, written: str) -> str | None:
    """From the folder of the importing file."""
    found = posixpath.normpath(join(folder_of(path), written))
    return found if project.exists(found) else None


def nearby_file(project: Project, path: str, written: str) -> str | None:
    """On a search path that is not known: below a folder above `path`, else anywhere.

    Where several files are equally near, none is chosen.
    """
    for folder in folders_above(path):
        found = posixpath.normpath(join(folder, written))
        if found != path and project.exists(found):
            return found
    named = project.files_named(written.rpartition("/")[2])
    depths = {f: shared_depth(f, path) for f in named if f != path and f.endswith("/" + written)}
    nearest = [f for f, depth in depths.items() if depth == max(depths.values())]
    return nearest[0] if len(nearest) == 1 else None
