"""The tool that leads from a task to its code."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from codecairn.base.paging import Limit, Offset
from codecairn.tools.code_arguments import QUESTION_ERRORS
from codecairn.tools.spec import Arguments, Tool
from codecairn.tools.trimming import shortened_page
from codecairn.workspace.code.context import TaskContext
from codecairn.workspace.session import Session

_LIMIT = 10
#: In bytes, which leaves room for a note within 8,000 characters.
_ROOM = 7700
#: What gives way, in turn and how far.
_FLOORS = (
    ("tests", 3),
    ("memos", 4),
    ("known_facts", 6),
    ("matches", 5),
    ("memos", 2),
    ("known_facts", 2),
    ("tests", 0),
    ("memos", 0),
    ("known_facts", 0),
    ("matches", 1),
)
_FLOORS_OF_A_PAGE = (("tests", 2), ("memos", 3), ("known_facts", 5))


class ContextArguments(Arguments, frozen=True, kw_only=True):
    task: Annotated[str, Meta(max_length=2_000_000)]
    limit: Limit = _LIMIT
    offset: Offset = 0


def _context(session: Session, arguments: ContextArguments) -> TaskContext:
    limit, offset = arguments.limit, arguments.offset
    whole = session.code.context(arguments.task, limit, offset)
    is_page = limit > _LIMIT or offset > 0
    floors = _FLOORS_OF_A_PAGE if is_page else _FLOORS
    result = shortened_page(whole, floors, "matches", offset, is_asked_for=is_page, room=_ROOM)
    if (result.memos, result.known_facts) == (whole.memos, whole.known_facts):
        return result
    return replace(result, notes=(*result.notes, "Some memos or known facts were left out to fit."))


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="task_context",
        toolset="code",
        description=(
            "Use first on a task: give a sentence, whole issue, stack trace or test output. "
            "Ranks the code likely to change, with tests, memos and project rules."
        ),
        arguments=ContextArguments,
        result=TaskContext,
        run=_context,
        errors=QUESTION_ERRORS,
        sections=("matches", "tests", "memos", "known_facts"),
    ),
)
