"""The tools that open a project and report on it."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from codecairn.base.errors import InvalidFile, NoProject, OutsideProject, StorageFailed
from codecairn.base.paging import Limit, Offset, page
from codecairn.base.results import Result
from codecairn.files.paths import MAX_PATH_LENGTH, relative_path
from codecairn.files.settings import SETTINGS_FILE
from codecairn.knowledge.values import SourceState
from codecairn.memory.values import KnownFact, MemoBrief
from codecairn.tools.spec import Arguments, Tool
from codecairn.workspace import index_report, survey
from codecairn.workspace.agent_rules import RULES_FILE, keep_rules
from codecairn.workspace.index_report import FileProblem, Heartbeat, IndexRun
from codecairn.workspace.knowledge import knowledge_of
from codecairn.workspace.session import Session
from codecairn.workspace.updates import UpdateCheck, check_update

ProjectRoot = Annotated[
    str, Meta(description="Absolute path; default: this project", max_length=MAX_PATH_LENGTH)
]

#: As in MPM-Coding, these ask for the project to be detected.
_DETECT = ("", ".", "..", "/")
_SHOWN_EXTENSIONS = 15
_SHOWN_UNSAVED = 20


class InitializeArguments(Arguments, frozen=True, kw_only=True):
    project_root: ProjectRoot = ""
    force_full_index: Annotated[bool, Meta(description="Rebuild the index")] = False
    skip_rules: Annotated[bool, Meta(description="Leave AGENTS.md alone")] = False


class Initialized(Result, frozen=True, kw_only=True):
    project_root: str
    mode: Literal["auto", "full"]
    status: index_report.RunStatus
    tech_stack: survey.TechStack
    written: Annotated[tuple[str, ...], Meta(description="Files changed in the working tree")]
    known_facts: Annotated[tuple[KnownFact, ...], Meta(description="The project's rules")] = ()
    memos: Annotated[tuple[MemoBrief, ...], Meta(description="Rules, pitfalls, decisions")] = ()


class StatusArguments(Arguments, frozen=True, kw_only=True):
    project_root: ProjectRoot = ""
    path: Annotated[
        str,
        Meta(description="Relative; says why it is or is not indexed", max_length=4096),
    ] = ""
    wait: Annotated[bool, Meta(description="First finish indexing")] = False
    section: Literal["skipped", "partial"] = "skipped"
    limit: Limit = 10
    offset: Offset = 0


class Status(Result, frozen=True, kw_only=True):
    project_root: str
    index_status: IndexRun
    heartbeat: Heartbeat
    db_file_sizes: Annotated[dict[str, int], Meta(description="Bytes, by file name")]
    symbols: int
    editors: tuple[str, ...]
    agents: tuple[str, ...] = ()
    watching: str = ""
    unsaved_files: tuple[str, ...] = ()
    total_skipped: int = 0
    skipped: tuple[FileProblem, ...] = ()
    total_partial: int = 0
    partial: Annotated[tuple[FileProblem, ...], Meta(description="Only partly parsed")] = ()
    knowledge_sources: tuple[SourceState, ...] = ()
    explanation: Annotated[str, Meta(description="Why `path` is or is not indexed")] = ""


class LanguagesArguments(Arguments, frozen=True, kw_only=True):
    project_root: ProjectRoot = ""


class Languages(Result, frozen=True, kw_only=True):
    languages: tuple[survey.LanguageRow, ...]
    other_extensions: Annotated[dict[str, int], Meta(description="Files not parsed")]


class NoArguments(Arguments, frozen=True, kw_only=True):
    pass


def _initialize(session: Session, arguments: InitializeArguments) -> Initialized:
    named = _named(arguments.project_root)
    # A failure here must leave the connection where it was: a relay replays only successes.
    with session.visiting(named) as visited:
        wrote = not arguments.skip_rules and keep_rules(visited.root)
        workspace = session.bind(str(visited.root))
    index = workspace.index
    if arguments.force_full_index:
        index.rebuild()
    else:
        index.start()
    stack = survey.tech_stack(workspace.root, index.listing(), index.settings.extensions)
    briefing = workspace.memory.briefing()
    return Initialized(
        project_root=str(workspace.root),
        mode="full" if arguments.force_full_index else "auto",
        status=index_report.index_run(index.state, 0).status,
        tech_stack=stack,
        written=(RULES_FILE,) if wrote else (),
        known_facts=briefing.known_facts,
        memos=briefing.memos,
        notes=briefing.notes,
    )


def _status(session: Session, arguments: StatusArguments) -> Status:
    with session.visiting(_named(arguments.project_root)) as workspace:
        index = workspace.index
        path = relative_path(workspace.root, arguments.path) if arguments.path else None
        if arguments.wait:
            index.wait(session.progress)
        explanation = "" if path is None else index.explain(path)
        state, report = index.state, index.report()
        offsets = {"skipped": 0, "partial": 0, arguments.section: arguments.offset}
        pages = {
            name: page(index_report.file_problems(reasons), arguments.limit, offsets[name])
            for name, reasons in (("skipped", report.skipped), ("partial", report.partial))
        }
        idle = ["Any question starts the index."] if state.state == "idle" else []
        return Status(
            project_root=str(workspace.root),
            index_status=index_report.index_run(state, report.files),
            heartbeat=index_report.heartbeat(state),
            db_file_sizes=dict(report.db_sizes),
            symbols=report.symbols,
            editors=tuple(session.host.clients(workspace, "editor")),
            agents=tuple(session.host.clients(workspace, "agent")),
            watching=report.watching,
            unsaved_files=tuple(sorted(index.unsaved_paths())[:_SHOWN_UNSAVED]),
            total_skipped=len(report.skipped),
            skipped=pages["skipped"][0],
            total_partial=len(report.partial),
            partial=pages["partial"][0],
            knowledge_sources=tuple(knowledge_of(session).source_states()),
            explanation=explanation,
            notes=(*report.notes, *idle),
            next_offset=pages[arguments.section][1],
        )


def _languages(session: Session, arguments: LanguagesArguments) -> Languages:
    with session.visiting(_named(arguments.project_root)) as workspace:
        index = workspace.index
        rows, others = survey.language_support(index.listing(), index.settings.extensions)
    notes = [f"Error: {row.error}. Reinstall codecairn." for row in rows if row.error]
    if others:
        notes.append(
            f"To parse another extension as a known language, add to {SETTINGS_FILE} an "
            '[extensions] table with a line such as ".pyx" = "python".'
        )
    if len(others) > _SHOWN_EXTENSIONS:
        notes.append(f"{len(others) - _SHOWN_EXTENSIONS} rarer extensions are not shown.")
    shown = dict(others[:_SHOWN_EXTENSIONS])
    return Languages(languages=tuple(rows), other_extensions=shown, notes=tuple(notes))


def _named(project_root: str) -> str:
    return "" if project_root.strip() in _DETECT else project_root.strip()


TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="initialize_project",
        toolset="project",
        description=(
            "Choose this connection's project, detect its stack and index it. "
            "Optional, as any question starts the index. Writes a short rules block in AGENTS.md."
        ),
        arguments=InitializeArguments,
        result=Initialized,
        run=_initialize,
        errors=(NoProject, InvalidFile, OutsideProject, StorageFailed),
        read_only=False,
    ),
    Tool(
        name="index_status",
        toolset="project",
        description=(
            "Report indexing progress, editors, and files skipped or partly parsed. "
            "Use when an answer seems incomplete."
        ),
        arguments=StatusArguments,
        result=Status,
        run=_status,
        errors=(NoProject, OutsideProject, StorageFailed),
        sections=("skipped", "partial"),
    ),
    Tool(
        name="ensure_languages",
        toolset="project",
        description=(
            "List the project's languages, their support and whether each grammar "
            "loads. Use when one yields no symbols. Writes nothing."
        ),
        arguments=LanguagesArguments,
        result=Languages,
        run=_languages,
        errors=(NoProject,),
        sections=("languages",),
    ),
    Tool(
        name="check_update",
        toolset="project",
        description=(
            "Compare this version of codecairn with its latest GitHub release. "
            "Use only when the user asks. Installs nothing."
        ),
        arguments=NoArguments,
        result=UpdateCheck,
        run=lambda session, _: check_update(session.environment, knowledge_of(session).settings),
        open_world=True,
    ),
)
