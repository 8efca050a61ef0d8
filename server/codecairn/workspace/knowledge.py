"""Wires the knowledge base to a connection, and to its project's index and memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codecairn.knowledge.knowledge_base import KnowledgeBase
from codecairn.knowledge.naming import ProjectName
from codecairn.knowledge.settings import read_settings
from codecairn.workspace.session import Session

if TYPE_CHECKING:
    from codecairn.knowledge.project import ProjectKnowledge
    from codecairn.workspace.workspace import Workspace


def knowledge_of(session: Session) -> KnowledgeBase:
    return session.part(_open_knowledge_base)


def _open_knowledge_base(session: Session) -> KnowledgeBase:
    return KnowledgeBase(
        read_settings(session.environment, session.cwd),
        project=lambda: session.workspace().part(_open_project),
        project_name=lambda: session.workspace().part(_open_name).get(),
        # Each call has its own reporter, so it is looked up every time.
        progress=lambda done, total, message: session.progress(done, total, message),
    )


def _open_name(workspace: Workspace) -> ProjectName:
    return ProjectName(workspace.root)


def _open_project(workspace: Workspace) -> ProjectKnowledge:
    from codecairn.knowledge.project import ProjectKnowledge

    return ProjectKnowledge(workspace.index, lambda: workspace.memory)
