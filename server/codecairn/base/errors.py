"""The errors that users see. Each says what happened and what to do next."""

from typing import ClassVar


class CodecairnError(Exception):
    """A failure with a stable code, shown as `code: what happened. What to do next.`"""

    code: ClassVar[str] = "internal_error"

    def __init__(self, what: str, next_step: str) -> None:
        super().__init__(what, next_step)
        self.what = what
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.code}: {self.what.rstrip('.')}. {self.next_step}"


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
