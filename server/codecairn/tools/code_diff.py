"""The tool that says what the present changes disturb."""

from typing import Annotated, Any, get_args

from msgspec import Meta
from msgspec.structs import asdict

from codecairn.base.errors import GitFailed, IndexBuilding, NoProject
from codecairn.base.paging import Limit, Offset
from codecairn.tools.spec import Arguments, Tool
from codecairn.tools.trimming import shortened_page
from codecairn.workspace.code.diff import Diff, Section
from codecairn.workspace.knowledge import knowledge_of
from codecairn.workspace.session import Session

_LIMIT = 10
#: What gives way, in turn and how far, to keep an answer short.
_FLOORS = (
    ("test_files", 0),
    ("layout_only", 3),
    ("tests", 4),
    ("untested", 3),
    ("routes", 3),
    ("changed", 5),
    ("leftovers", 5),
    ("elsewhere", 5),
    ("broken", 5),
    ("unjudged", 3),
    ("tests", 2),
)


class DiffArguments(Arguments, frozen=True, kw_only=True):
    base: Annotated[str, Meta(description="Branch, tag or commit", max_length=500)] = "HEAD"
    saved_only: Annotated[bool, Meta(description="Ignore unsaved editor text")] = False
    section: Section | None = None
    limit: Limit = _LIMIT
    offset: Offset = 0


def _diff(session: Session, arguments: DiffArguments) -> Diff:
    whole = session.code.diff(**asdict(arguments), knowledge=knowledge_of(session))
    paged = arguments.section or "changed"
    is_asked_for = bool(arguments.section or arguments.offset or arguments.limit != _LIMIT)
    return shortened_page(whole, _FLOORS, paged, arguments.offset, is_asked_for=is_asked_for)


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="diff_impact",
        toolset="code",
        description=(
            "Use after editing, before a commit: what changed since `base`, calls now "
            "broken, leftover uses of removed names, affected routes, risk, "
            "and the tests to run."
        ),
        arguments=DiffArguments,
        result=Diff,
        run=_diff,
        errors=(NoProject, IndexBuilding, GitFailed),
        sections=get_args(Section),
    ),
)
