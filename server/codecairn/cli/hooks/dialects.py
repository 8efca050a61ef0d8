"""How each client registers a hook, and how it wants to be answered."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from codecairn.cli.setup.clients import folder

Moment = Literal["start", "edit"]
MOMENTS: tuple[Moment, ...] = ("start", "edit")
#: A hook gives up silently after this long. Its client is told to wait twice as long.
PATIENCE_SECONDS = 5


class Dialect(NamedTuple):
    user_file: Callable[[], Path]
    project_file: str
    #: The names of the tools that edit files, as a pattern.
    editors: str
    start: str = "SessionStart"
    edit: str = "PostToolUse"
    #: Whether hooks stand in groups that share a matcher.
    grouped: bool = True
    units_a_second: int = 1
    #: What else its file must hold.
    header: Mapping[str, Any] = {}
    #: The answer's field for the text, if it is not the usual one.
    context_field: str = ""
    next_step: str = ""

    def event(self, moment: Moment) -> str:
        return self.start if moment == "start" else self.edit

    def file(self, command: Callable[[Moment], str]) -> dict[str, Any]:
        """What a file with only our hooks would hold."""
        timeout = 2 * PATIENCE_SECONDS * self.units_a_second
        events = {}
        for moment in MOMENTS:
            hook = {"type": "command", "command": command(moment), "timeout": timeout}
            matcher = {"matcher": self.editors} if moment == "edit" and self.editors else {}
            events[self.event(moment)] = [matcher | ({"hooks": [hook]} if self.grouped else hook)]
        return {**self.header, "hooks": events}

    def answer(self, moment: Moment, text: str) -> dict[str, Any]:
        if self.context_field:
            return {self.context_field: text}
        output = {"hookEventName": self.event(moment), "additionalContext": text}
        return {"hookSpecificOutput": output}


DIALECTS = {
    "claude-code": Dialect(
        lambda: folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json",
        ".claude/settings.json",
        "Edit|Write|MultiEdit|NotebookEdit",
    ),
    "codex": Dialect(
        lambda: folder("CODEX_HOME", ".codex") / "hooks.json",
        ".codex/hooks.json",
        "apply_patch",
        next_step="Codex runs a hook once you have trusted it under /hooks.",
    ),
    "cursor": Dialect(
        lambda: Path.home() / ".cursor/hooks.json",
        ".cursor/hooks.json",
        "Write|Delete",
        start="sessionStart",
        edit="postToolUse",
        grouped=False,
        header={"version": 1},
        context_field="additional_context",
    ),
    "gemini-cli": Dialect(
        lambda: folder("GEMINI_CLI_HOME") / ".gemini/settings.json",
        ".gemini/settings.json",
        "write_file|replace",
        edit="AfterTool",
        units_a_second=1000,
    ),
    # VS Code ignores matchers, and runs a hook after every tool.
    "vscode": Dialect(
        lambda: Path.home() / ".copilot/hooks/codecairn.json",
        ".github/hooks/codecairn.json",
        "",
        grouped=False,
    ),
}
