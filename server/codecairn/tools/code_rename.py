"""The tool that renames a definition."""

from typing import Annotated, Any, get_args

from msgspec import Meta
from msgspec.structs import asdict

from codecairn.base.errors import FileChanged, RenameRefused, StorageFailed
from codecairn.base.paging import Limit, Offset
from codecairn.tools.code_arguments import SYMBOL_ERRORS, SymbolName
from codecairn.tools.spec import Arguments, Tool
from codecairn.workspace.code.rename import Renaming, Section
from codecairn.workspace.session import Session


class RenameArguments(Arguments, frozen=True, kw_only=True):
    symbol_name: SymbolName
    new_name: Annotated[str, Meta(max_length=200)]
    apply: bool = False
    section: Section | None = None
    limit: Limit = 20
    offset: Offset = 0


def _rename(session: Session, arguments: RenameArguments) -> Renaming:
    return session.code.rename(**asdict(arguments))


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="rename_symbol",
        toolset="code",
        description=(
            "Rename a definition with its overrides, imports and linked uses, in templates too. "
            "Only plans, unless `apply` writes the files, all or none. `mentions` are left alone."
        ),
        arguments=RenameArguments,
        result=Renaming,
        run=_rename,
        errors=(*SYMBOL_ERRORS, RenameRefused, FileChanged, StorageFailed),
        sections=get_args(Section),
        read_only=False,
        destructive=True,
        idempotent=False,
    ),
)
