"""testigo-recall's six tools, and `record_facts`. What does the work is imported on first use."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from codecairn.base.errors import (
    IndexBuilding,
    InvalidArgument,
    InvalidFile,
    NoProject,
    OutsideProject,
    StorageFailed,
)
from codecairn.base.paging import Limit, Offset
from codecairn.base.results import Result
from codecairn.knowledge.values import Category, Filter
from codecairn.memory.values import NewKnowledge
from codecairn.tools import knowledge_answers as answers
from codecairn.tools.spec import (
    INSTRUCTIONS_ROOM,
    Arguments,
    Prompt,
    PromptArgument,
    Tool,
)
from codecairn.workspace.knowledge import knowledge_of
from codecairn.workspace.session import Session

# Instructions are trusted by the model, and a repo's name comes from an untrusted file.
_PLAIN_NAME = re.compile(r"[\w.@/+-]{1,60}")

_Repo = Annotated[str, Meta(max_length=300)]
_Confidence = Annotated[float, Meta(ge=0, le=1)]


class SearchArguments(Arguments, frozen=True, kw_only=True):
    query: Annotated[str, Meta(max_length=4000)]
    category: Category | None = None
    min_confidence: _Confidence = 0.0
    limit: Limit = 20
    repo_name: _Repo = ""
    offset: Offset = 0


class ModuleFactsArguments(Arguments, frozen=True, kw_only=True):
    module_id: Annotated[str, Meta(max_length=1000)]
    repo_name: _Repo = ""
    category: Category | None = None
    limit: Limit = 20
    offset: Offset = 0


class RecentArguments(Arguments, frozen=True, kw_only=True):
    category: Category | None = None
    limit: Limit = 10
    repo_name: _Repo = ""
    offset: Offset = 0


class ImpactArguments(Arguments, frozen=True, kw_only=True):
    component_name: Annotated[str, Meta(max_length=1000)]
    section: Literal["dependencies", "linked"] = "dependencies"
    limit: Limit = 30
    offset: Offset = 0


class ListArguments(Arguments, frozen=True, kw_only=True):
    repo_name: _Repo = ""
    limit: Limit = 50
    offset: Offset = 0


class RepoDependenciesArguments(Arguments, frozen=True, kw_only=True):
    repo_name: _Repo = ""
    direction: Literal["outgoing", "incoming", "both"] = "both"
    limit: Limit = 30
    offset: Offset = 0


class FactItem(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    category: Category
    summary: Annotated[str, Meta(max_length=300)]
    detail: Annotated[str, Meta(max_length=4000)] = ""
    confidence: _Confidence = 0.8
    source_files: Annotated[list[str], Meta(description="Root-relative", max_length=40)] = []
    symbols: Annotated[list[str], Meta(max_length=40)] = []


class RecordArguments(Arguments, frozen=True, kw_only=True):
    facts: Annotated[list[FactItem], Meta(min_length=1, max_length=100)]
    module_id: Annotated[str, Meta(description="Default: its file's folder", max_length=300)] = ""


class Recorded(Result, frozen=True, kw_only=True):
    ids: tuple[str, ...]


def _search(session: Session, given: SearchArguments) -> answers.Facts:
    query = _filled(given.query, "query")
    wanted = Filter(
        repo=given.repo_name.strip(), category=given.category or "", confidence=given.min_confidence
    )
    with knowledge_of(session).snapshot(wanted.repo) as known:
        return answers.search(known, query, wanted, given.limit, given.offset)


def _module_facts(session: Session, given: ModuleFactsArguments) -> answers.Facts:
    module_id = _filled(given.module_id, "module_id")
    wanted = Filter(repo=given.repo_name.strip(), category=given.category or "")
    with knowledge_of(session).snapshot(wanted.repo) as known:
        return answers.module_facts(known, module_id, wanted, given.limit, given.offset)


def _recent(session: Session, given: RecentArguments) -> answers.Facts:
    wanted = Filter(repo=given.repo_name.strip(), category=given.category or "")
    with knowledge_of(session).snapshot(wanted.repo) as known:
        return answers.recent_changes(known, wanted, given.limit, given.offset)


def _impact(session: Session, given: ImpactArguments) -> answers.Components:
    name = _filled(given.component_name, "component_name")
    with knowledge_of(session).snapshot() as known:
        return answers.impact(known, name, given.section, given.limit, given.offset)


def _list(session: Session, given: ListArguments) -> answers.Modules:
    repo = given.repo_name.strip()
    with knowledge_of(session).snapshot(repo) as known:
        return answers.modules(known, repo, given.limit, given.offset)


def _repo_dependencies(session: Session, given: RepoDependenciesArguments) -> answers.RepoEdges:
    repo = given.repo_name.strip()
    with knowledge_of(session).snapshot() as known:
        return answers.repo_dependencies(known, repo, given.direction, given.limit, given.offset)


def _record(session: Session, given: RecordArguments) -> Recorded:
    from codecairn.knowledge.recording import record_facts

    facts = [
        NewKnowledge(
            category=item.category,
            summary=item.summary,
            detail=item.detail,
            confidence=item.confidence,
            files=tuple(item.source_files),
            symbols=tuple(item.symbols),
        )
        for item in given.facts
    ]
    project, module_id = knowledge_of(session).project(), given.module_id.strip()
    ids, notes = record_facts(project.index, project.memory(), facts, module_id, session.progress)
    return Recorded(ids=tuple(ids), notes=tuple(notes))


def _filled(text: str, name: str) -> str:
    if not text.strip():
        raise InvalidArgument(f"`{name}` is blank", "Say what to look for.")
    return text.strip()


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="search_codebase",
        toolset="knowledge",
        description="Search facts on what the team's repos do, how they are built and what they "
        "assume, before reading files. Ask in plain words; `;` batches searches, and `limit` is "
        "for each.",
        arguments=SearchArguments,
        result=answers.Facts,
        run=_search,
        errors=(StorageFailed,),
        sections=("facts",),
    ),
    Tool(
        name="get_module_facts",
        toolset="knowledge",
        description="Read all facts of one module, such as SCAN:app/orders or PR-42, to learn a "
        "folder or a pull request without opening it.",
        arguments=ModuleFactsArguments,
        result=answers.Facts,
        run=_module_facts,
        errors=(StorageFailed,),
        sections=("facts",),
    ),
    Tool(
        name="get_recent_changes",
        toolset="knowledge",
        description="List the facts of the most recently changed modules and pull requests, "
        "newest first, to catch up on the team's repos.",
        arguments=RecentArguments,
        result=answers.Facts,
        run=_recent,
        errors=(StorageFailed,),
        sections=("facts",),
    ),
    Tool(
        name="get_component_impact",
        toolset="knowledge",
        description="Before changing a repo-relative file or folder, module, service or route, "
        "see what uses it and what it uses, across repos. `linked` has the other ends of its "
        "routes.",
        arguments=ImpactArguments,
        result=answers.Components,
        run=_impact,
        errors=(StorageFailed,),
        sections=("dependencies", "linked"),
    ),
    Tool(
        name="list_modules",
        toolset="knowledge",
        description="List the knowledge base's repos with their summaries, to choose one; or with "
        "repo_name, that repo's module ids.",
        arguments=ListArguments,
        result=answers.Modules,
        run=_list,
        errors=(StorageFailed,),
        sections=("repos", "modules"),
    ),
    Tool(
        name="get_repo_dependencies",
        toolset="knowledge",
        description="See which repos a repo uses (outgoing) and which use it (incoming), by "
        "manifests and imports. Without repo_name, every edge.",
        arguments=RepoDependenciesArguments,
        result=answers.RepoEdges,
        run=_repo_dependencies,
        errors=(StorageFailed,),
        sections=("dependencies",),
    ),
    Tool(
        name="record_facts",
        toolset="knowledge",
        description="Save what only reading the code could tell you to this project's knowledge "
        "base. Facts are stored with the memos, and flagged when their symbols or files change.",
        arguments=RecordArguments,
        result=Recorded,
        run=_record,
        errors=(NoProject, OutsideProject, IndexBuilding, InvalidFile, StorageFailed),
        read_only=False,
    ),
)


def instructions(session: Session) -> str:
    knowledge_of(session).start()
    return repo_catalogue(session, INSTRUCTIONS_ROOM - 100)


def repo_catalogue(session: Session, budget: int) -> str:
    """One sentence that names the repos, the open project first, in at most `budget` characters."""
    knowledge = knowledge_of(session)
    names = [name for name in knowledge.repo_names() if _PLAIN_NAME.fullmatch(name)]
    has_sources = knowledge.settings.has_sources
    for shown in range(min(len(names), budget // 3), 0, -1):
        more = f" and {len(names) - shown} more" if shown < len(names) else ""
        text = f"Repos in the knowledge base: {', '.join(names[:shown])}{more}"
        text += " (list_modules has the current list)." if has_sources else "."
        if len(text) <= budget:
            return text
    return "list_modules names the repos in the knowledge base."[:budget] if has_sources else ""


def prompts(session: Session) -> list[Prompt]:
    return [
        Prompt(
            name="learn_module",
            title="Learn a module",
            description="Read one folder of this project and record what the scanner cannot see.",
            arguments=(
                PromptArgument(
                    name="module_id",
                    description="A folder such as app/orders, or its id, SCAN:app/orders.",
                    required=True,
                ),
            ),
            render=_learn_module,
        )
    ]


def _learn_module(given: Mapping[str, str]) -> str:
    from msgspec.json import encode

    from codecairn.knowledge.query.listing import scan_module_id

    module_id = scan_module_id(given["module_id"][:300])
    module, folder = (encode(text).decode() for text in (module_id, module_id.partition(":")[2]))
    return f"""\
Add what is worth knowing about the module {module} to the knowledge base.

1. Call get_module_facts with module_id {module} and this project's repo_name, and page to the \
end. Repeat none of it. A fact whose `state` is changed or gone needs checking: record it again \
if it holds, or retract it with revise_memo.
2. Call project_map with scope {folder}. Read its entry points and central definitions with \
read_symbol, and follow the main paths with flow_trace.
3. Note what a colleague could learn only by reading:
   - behavior: what happens when, such as rules, the order of effects, and what a failure undoes;
   - design: how the parts work together, and why, where the code or its comments say why;
   - assumption: what the code relies on and never checks.
4. Call record_facts once, with module_id {module} and about 5 to 15 facts. Each has a summary \
that stands alone, a detail with the real values and names, and the source_files and symbols \
that show it, so that it is flagged when they change.

Give confidence 0.9 or more to what you saw in the code, and 0.7 or less to what you infer. Leave \
out what a name already says, guesses at intent, and every password, key or token."""
