"""Names for the scopes that symbols are members of. Files that name one space share it."""

from typing import Final

#: The name of a wildcard import.
WILDCARD: Final = "*"
#: The name of a call in a type's body that may define methods for the type.
MACRO_USE: Final = "<macro>"
#: As an extension's name: it adds to every type.
ANY_TYPE: Final = "*"
#: The hidden type that holds a component's props. Its `parameters` are the required ones. At the
#: site of a component's tag, `call` is a record of the props given, if they are all known.
PROPS: Final = "<props>"


def file_space(path: str) -> str:
    """What a file offers to those that import it."""
    return "f:" + path


def private_space(path: str) -> str:
    return "p:" + path


def folder_space(path: str) -> str:
    """A folder that can be imported. In Go it holds a package; in Python only submodules."""
    return "d:" + path


def namespace(family: str, dotted: str = "") -> str:
    """A package or namespace that any file may add to. The empty one is global."""
    return ">".join(["n:" + family, *filter(None, dotted.split("."))])


def prelude_space(family: str) -> str:
    return "l:" + family


def key_space(name: str = "") -> str:
    """Keys that any file may define. Without a name, the keys of every such space."""
    return "k:" + name


def inside(space: str, name: str) -> str:
    """The members of the type or namespace `name`."""
    return f"{space}>{name}"


def path_of(space: str) -> str | None:
    """The path in a file's or a folder's space."""
    return space[2:] if space[0] in "fpd" and ">" not in space else None
