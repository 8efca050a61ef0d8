"""The arguments and errors that the code tools share."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from codecairn.base.errors import (
    AmbiguousSymbol,
    IndexBuilding,
    NoProject,
    OutsideProject,
    SymbolNotFound,
)

SymbolName: TypeAlias = Annotated[
    str,
    Meta(description="name, Class.name, dotted.path, file:name or file:line", max_length=2000),
]
Scope: TypeAlias = Annotated[str, Meta(description="Relative path", max_length=2000)]

QUESTION_ERRORS = (NoProject, IndexBuilding, OutsideProject)
SYMBOL_ERRORS = (*QUESTION_ERRORS, SymbolNotFound, AmbiguousSymbol)
