"""The errors that users see. Each says what happened and what to do next.

What to do next depends on who is reading: an agent calls tools, a person in a shell runs commands,
and a person in an editor can do neither. Errors and notes choose their words with `for_reader`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ClassVar, Literal

Reader = Literal["agent", "shell", "editor"]

_reader: ContextVar[Reader] = ContextVar("reader", default="agent")


def for_reader(agent: str, *, shell: str, editor: str) -> str:
    """The wording for whoever asked the question that this thread is answering.

    Call it while answering. Text that is stored, or made at import time, has no one reader, and
    should name no tool, argument or option.
    """
    return {"agent": agent, "shell": shell, "editor": editor}[_reader.get()]


def argument_name(name: str) -> str:
    """A tool's argument or field: `new_name` to an agent, and "new name" to a person."""
    words = name.rpartition(".")[2].replace("_", " ")
    return for_reader(f"`{name}`", shell=words, editor=words)


@contextmanager
def read_by(reader: Reader) -> Iterator[None]:
    """Word the errors and notes made in this block for `reader`."""
    token = _reader.set(reader)
    try:
        yield
    finally:
        _reader.reset(token)


class CodecairnError(Exception):
    """A failure with a stable code, shown as `code: what happened. What to do next.`"""

    code: ClassVar[str] = "internal_error"

    def __init__(self, what: str, next_step: str) -> None:
        super().__init__(what, next_step)
        self.what = what
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.code}: {self.what.rstrip('.')}. {self.next_step}".rstrip()


class NoProject(CodecairnError):
    code = "no_project"


class IndexBuilding(CodecairnError):
    code = "index_building"


class SymbolNotFound(CodecairnError):
    code = "symbol_not_found"


class AmbiguousSymbol(CodecairnError):
    code = "ambiguous_symbol"


class InvalidArgument(CodecairnError):
    code = "invalid_argument"


class OutsideProject(CodecairnError):
    code = "outside_project"


class SourceUnavailable(CodecairnError):
    code = "source_unavailable"


class NotFound(CodecairnError):
    """A memo, persona, module or other named thing that is not a symbol is missing."""

    code = "not_found"


class InvalidFile(CodecairnError):
    """A file that people edit, or that another version wrote, cannot be used as it is."""

    code = "invalid_file"


class StorageFailed(CodecairnError):
    code = "storage_failed"


class GitFailed(CodecairnError):
    code = "git_failed"


class RenameRefused(CodecairnError):
    """The rename would change what the code means."""

    code = "rename_refused"


class FileChanged(CodecairnError):
    """A file that is to be written differs from what was read, on disk or in an editor."""

    code = "file_changed"
