"""What the server tells an agent about itself."""

from collections.abc import Collection, Iterable

from codecairn.base.wording import shortened

MAX_CHARACTERS = 1999

_OPENING = "codecairn: a live index and memory of this project, fresh after every edit."
_ADVICE = {
    "project": "No set-up is needed; on no_project, call initialize_project(project_root).",
    "code": (
        "Prefer it to grep and reading files: code_search finds a definition, read_symbol shows "
        "it, project_map and flow_trace explain. Call code_impact before changing a symbol, and "
        "diff_impact afterwards for broken callers and tests to run."
    ),
    "memory": (
        "After a change or decision, record why with memo; when a problem seems familiar, "
        "try system_recall."
    ),
    "knowledge": (
        "search_codebase holds facts on behaviour, design and assumptions across repos: "
        "use keywords, batched with semicolons."
    ),
    "persona": (
        "An old persona(mode=list|activate|create|update|delete) call means list_personas, "
        "activate_persona, create_persona, update_persona or delete_persona."
    ),
}
#: The phrases that users of MPM-Coding type after "mpm".
_TRIGGERS = {
    "project": (
        "初始化/init: initialize_project",
        "索引状态/index status: index_status",
        "下载语法/ensure languages: ensure_languages",
        "更新/update: check_update",
    ),
    "code": (
        "地图/结构/map: project_map",
        "搜索/定位/符号/find: code_search",
        "影响/依赖/impact: code_impact",
        "流程/flow: flow_trace",
    ),
    "memory": (
        "记录/存档/memo: memo",
        "召回/历史/recall: system_recall",
        "时间线/timeline: open_timeline",
    ),
    "persona": ("人格/persona: list_personas, activate_persona",),
}


def instructions(toolsets: Collection[str], additions: Iterable[str]) -> str:
    """Names only the listed toolsets' tools. `additions` are cut if they do not fit."""
    lines = [_OPENING, *(advice for name, advice in _ADVICE.items() if name in toolsets)]
    if triggers := [each for name in _TRIGGERS if name in toolsets for each in _TRIGGERS[name]]:
        lines.append(f'The user may type "mpm" and a phrase. {"; ".join(triggers)}.')
    return shortened("\n".join([*lines, *additions]), MAX_CHARACTERS)
