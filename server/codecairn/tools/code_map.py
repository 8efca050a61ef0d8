"""`project_map`."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from codecairn.base.paging import Offset
from codecairn.tools.code_arguments import QUESTION_ERRORS, Scope
from codecairn.tools.spec import Arguments, Tool
from codecairn.tools.trimming import shortened_page
from codecairn.workspace.code.map import ProjectMap, Section
from codecairn.workspace.session import Session

#: What gives way, in turn and how far, to keep a map short.
_FLOORS = (
    ("symbols", 9),
    ("entry_points", 5),
    ("packages", 10),
    ("symbols", 6),
    ("entry_points", 3),
    ("packages", 5),
    ("symbols", 3),
    ("folders", 10),
)


class MapArguments(Arguments, frozen=True, kw_only=True):
    level: Literal["symbols", "structure"] = "symbols"
    scope: Scope = ""
    section: Section | None = None
    limit: Annotated[int, Meta(ge=1, le=100)] | None = None
    offset: Offset = 0


def _map(session: Session, arguments: MapArguments) -> ProjectMap:
    scope, section, limit, offset = (
        arguments.scope,
        arguments.section,
        arguments.limit,
        arguments.offset,
    )
    if arguments.level == "structure" or section == "folders":
        section, whole = "folders", session.code.folders(scope, limit, offset)
    else:
        whole = session.code.map(scope, section, limit, offset)
    return shortened_page(
        whole, _FLOORS, section or "symbols", offset, is_asked_for=limit is not None
    )


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="project_map",
        toolset="code",
        description=(
            "Use first in unfamiliar code. `symbols`: stack, entry points, main packages and "
            "central definitions. `structure`: folders with size, language and role, "
            "at once."
        ),
        arguments=MapArguments,
        result=ProjectMap,
        run=_map,
        errors=QUESTION_ERRORS,
        sections=get_args(Section),
    ),
)
