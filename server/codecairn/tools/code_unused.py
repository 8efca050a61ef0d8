"""The tool that lists what nothing uses."""

from typing import Any, get_args

from codecairn.base.paging import Limit, Offset
from codecairn.tools.code_arguments import QUESTION_ERRORS, Scope
from codecairn.tools.spec import Arguments, Tool
from codecairn.tools.trimming import shortened_page
from codecairn.workspace.code.unused import Section, Unused
from codecairn.workspace.session import Session

_LIMIT = 20
_FLOORS = (("routes", 2), ("templates", 2), ("test_only", 2), ("unused", 8))


class UnusedArguments(Arguments, frozen=True, kw_only=True):
    scope: Scope = ""
    section: Section | None = None
    limit: Limit = _LIMIT
    offset: Offset = 0


def _unused(session: Session, arguments: UnusedArguments) -> Unused:
    section, limit, offset = arguments.section, arguments.limit, arguments.offset
    whole = session.code.unused(arguments.scope, section, limit, offset)
    is_asked_for = bool(section or offset) or limit != _LIMIT
    return shortened_page(whole, _FLOORS, section or "unused", offset, is_asked_for=is_asked_for)


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="find_unused",
        toolset="code",
        description=(
            "Use to find dead code: what nothing reaches, surest first. "
            "Check a row that is not `sure` before deleting."
        ),
        arguments=UnusedArguments,
        result=Unused,
        run=_unused,
        errors=QUESTION_ERRORS,
        sections=get_args(Section),
    ),
)
