"""Finds the tools, prompts and instructions that the toolset modules declare."""

import logging
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType
from typing import Any, get_args

from codecairn.base.errors import CodecairnError, NotFound
from codecairn.tools.spec import INSTRUCTIONS_ROOM, Prompt, Tool, Toolset
from codecairn.workspace.session import Session

TOOLSETS: tuple[str, ...] = get_args(Toolset)

log = logging.getLogger(__name__)


def all_tools(toolsets: Iterable[str] = TOOLSETS) -> Iterator[Tool[Any, Any]]:
    """Unlisted ones too. A toolset is imported only when the iteration reaches it."""
    for module in _modules(toolsets):
        yield from module.TOOLS


def find_tool(name: str) -> Tool[Any, Any]:
    for tool in all_tools():
        if tool.name == name:
            return tool
    names = [tool.name for tool in all_tools() if tool.listed]
    near = get_close_matches(name[:100], names) or names
    raise NotFound(f"There is no tool named {name[:100]!r}", f"Use one of: {', '.join(near)}.")


def all_prompts(session: Session, toolsets: Iterable[str] = TOOLSETS) -> list[Prompt]:
    return [prompt for found in _ask_hooks("prompts", session, toolsets) for prompt in found]


def toolset_instructions(session: Session, toolsets: Iterable[str] = TOOLSETS) -> list[str]:
    texts = _ask_hooks("instructions", session, toolsets)
    return [text[:INSTRUCTIONS_ROOM] for text in texts if text]


def _ask_hooks(name: str, session: Session, toolsets: Iterable[str]) -> Iterator[Any]:
    """One toolset's failure costs only its own part: the handshake must go on."""
    for module in _modules(toolsets):
        if hook := getattr(module, name, None):
            try:
                yield hook(session)
            except CodecairnError as error:
                log.info("no %s from %s: %s", name, module.__name__, error)
            except Exception:
                log.exception("%s.%s failed", module.__name__, name)


def _modules(toolsets: Iterable[str]) -> Iterator[ModuleType]:
    wanted = set(toolsets)
    for toolset in TOOLSETS:
        if toolset in wanted:
            yield import_module(f"{__package__}.{toolset}")
