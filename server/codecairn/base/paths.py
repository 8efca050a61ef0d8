"""Root-relative paths, written with "/". The root folder is the empty string."""

import posixpath


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def stem_of(path: str) -> str:
    """The name without folders and without any of its extensions."""
    return name_of(path).partition(".")[0]


def without_extension(path: str) -> str:
    return posixpath.splitext(path)[0]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def step(folder: str, relative: str) -> str:
    """Where a relative path, written with either slash, leads from a folder."""
    path = posixpath.normpath(join(folder, relative.replace("\\", "/") or "."))
    return "" if path == "." else path


def folders_above(path: str) -> list[str]:
    """From the folder that holds `path` up to the root."""
    folders = []
    while path:
        path = folder_of(path)
        folders.append(path)
    return folders


def shared_depth(path: str, other: str) -> int:
    """How many leading parts two paths have in common: the greater, the nearer they are."""
    depth = 0
    for mine, theirs in zip(path.split("/"), other.split("/"), strict=False):
        if mine != theirs:
            break
        depth += 1
    return depth
