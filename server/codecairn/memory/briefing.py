"""What a new conversation should be told without asking: the project's rules and chief memos."""

from collections.abc import Iterable

from msgspec.structs import replace

from codecairn.analysis.search.english import FILLERS, REPORTING, content_words, stem, terms_of
from codecairn.base.wording import shortened
from codecairn.memory.categories import urgency_of
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.records import Record
from codecairn.memory.store.search import Query
from codecairn.memory.values import KnownFact

MOST_FACTS = 8
_MOST_MEMOS = 5
_MOST_RULES = 3
_MOST_SEARCHED = 20
_LONGEST_FACT = 400


def project_facts(facts: Iterable[KnownFact], task: str) -> list[KnownFact]:
    """The active facts on the whole project: those that share the task's words, then rules."""
    terms = set(map(stem, _keywords(task)))
    found = [fact for fact in facts if fact.status == "active" and fact.scope == "project"]
    shared = {fact: len(terms.intersection(terms_of(fact.text))) for fact in found}
    found.sort(key=lambda fact: (shared[fact] < 2, urgency_of(fact.type), -shared[fact]))
    return [replace(fact, text=shortened(fact.text, _LONGEST_FACT)) for fact in found]


def chief_memos(store: MemoStore, root: str, task: str) -> list[Record]:
    """The newest rules, then the memos with the task's words; with no task, the newest lessons."""

    def newest(topic: str, limit: int) -> list[Record]:
        return store.search(Query((), topic, root, limit))[0]

    if not task:
        others = [*newest("pitfall", _MOST_RULES), *newest("decision", _MOST_MEMOS)]
    elif keywords := _keywords(task):
        terms = set(map(stem, keywords))
        others = [
            record
            for record in store.search(Query(keywords, "", root, _MOST_SEARCHED))[0]
            if len(terms.intersection(terms_of(f"{record.entity} {record.act} {record.content}")))
            >= min(2, len(terms))
        ]
        others.sort(key=lambda record: urgency_of(record.category))
    else:
        others = []
    found = {record.id: record for record in (*newest("rule", _MOST_RULES), *others)}
    return list(found.values())[:_MOST_MEMOS]


def _keywords(task: str) -> list[str]:
    return sorted(set(content_words(task)) - FILLERS - REPORTING)
