"""The categories that mean the same in Chinese and English, and which of them matter most."""

_SPELLINGS = {
    "change": ("修改", "变更", "變更", "changes", "modify", "modification", "edit", "update"),
    "development": ("开发", "開發", "dev", "develop", "feature"),
    "decision": ("决策", "決策", "决定", "decisions"),
    "refactor": ("重构", "重構", "refactoring"),
    "pitfall": ("避坑", "踩坑", "pitfalls", "gotcha"),
    "fix": ("修复", "修復", "bugfix"),
    "rule": ("铁律", "鐵律", "rules"),
    "success_pattern": ("经验", "經驗"),
    "todo": ("待办", "待辦", "to-do"),
}
_TOPICS = {spelling: topic for topic, spellings in _SPELLINGS.items() for spelling in spellings}
_URGENCY = {"pitfall": 0, "rule": 0, "decision": 1, "success_pattern": 2}


def topic_of(category: str) -> str:
    """One name for all spellings of a category. An unusual category is its own topic."""
    folded = category.strip().casefold()
    return _TOPICS.get(folded, folded)


def urgency_of(category: str) -> int:
    """Lower for what someone about to change the code should read first."""
    return _URGENCY.get(topic_of(category), 3)
