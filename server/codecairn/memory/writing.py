"""Making records from what a caller gave."""

import getpass
import os
import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from codecairn.base.errors import InvalidArgument, argument_name, for_reader
from codecairn.files.git import repository
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import RECORD_FORMAT, Record, RecordKind, stamp

Language = Literal["zh", "en"]
Label = Annotated[str, Meta(max_length=1000)]
Prose = Annotated[str, Meta(max_length=100_000)]

_DEFAULT_CATEGORY = {"zh": "开发", "en": "development"}
STOCK_ACTS = {"zh": "手动录入", "en": "Note"}
_LONGEST_DERIVED_ENTITY = 80
_HAN = re.compile("[\u3400-\u9fff]")
_KANA_OR_HANGUL = re.compile("[\u3040-\u30fa\uac00-\ud7af]")


class MemoItem(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    category: Annotated[
        Label, Meta(description="change, development, decision, refactor, pitfall or other")
    ] = ""
    entity: Annotated[Label, Meta(description="Function or class name")] = ""
    act: Annotated[Label, Meta(description="What was done")] = ""
    path: Annotated[Label, Meta(description="Relative file path")] = ""
    content: Annotated[Prose, Meta(description="Why")] = ""
    key: Label = ""
    value: Prose = ""

    @property
    def subject(self) -> str:
        """The code that it names, if any."""
        return self.entity.strip() or self.key.strip()


class Writer:
    """Makes the records of one call, which share their time, branch, commit and author."""

    def __init__(self, location: Location) -> None:
        found = repository(location.root)
        self.author = (found and found.author) or _login_name()
        self._location = location
        self._shared: dict[str, Any] = {
            "format": RECORD_FORMAT,
            "time": stamp(),
            "root": location.prefix,
            "author": self.author,
            "branch": found.branch if found else "",
            "commit": found.commit if found else "",
        }

    def record(self, kind: RecordKind, record_id: str, **fields: Any) -> Record:
        return Record(kind=kind, id=record_id, **self._shared, **fields)

    def memo(self, item: MemoItem, language: Language | None = None) -> Record:
        content = item.content if item.content.strip() else item.value
        if item.value.strip() and item.value != content:
            content += f"\n{item.key}: {item.value}" if item.key else f"\n{item.value}"
        language = language or _language_of(f"{item.act} {content}".strip() or item.subject)
        return self.record(
            "memo",
            f"m{os.urandom(6).hex()}",
            category=item.category.strip() or _DEFAULT_CATEGORY[language],
            entity=item.subject or opening_of(content),
            act=item.act.strip() or STOCK_ACTS[language],
            path=self._location.stored(item.path),
            content=content,
        )


def opening_of(content: str) -> str:
    """The entity of a memo that was given none."""
    return content.strip().partition("\n")[0].strip()[:_LONGEST_DERIVED_ENTITY]


def check_items(items: Sequence[MemoItem]) -> None:
    for at, item in enumerate(items):
        if not (item.subject or item.act.strip() or item.content.strip() or item.value.strip()):
            raise InvalidArgument(
                for_reader(
                    f"`items[{at}]` says nothing",
                    shell="The memo says nothing",
                    editor="The memo says nothing",
                ),
                f"Give it {argument_name('content')}; nothing was saved.",
            )


def revised(record: Record, action: str, **changes: Any) -> Record:
    """The next version of a record."""
    changes = {"format": RECORD_FORMAT, "reason": "", "revised_by": "", **changes}
    return replace(record, revision=record.revision + 1, revised=stamp(), action=action, **changes)


def _language_of(text: str) -> Language:
    """Chinese quotes many English names, so a Chinese character weighs as much as a word."""
    characters, words = len(_HAN.findall(text)), len(re.findall(r"[A-Za-z][\w./-]*", text, re.A))
    return "zh" if characters >= max(words, 1) and not _KANA_OR_HANGUL.search(text) else "en"


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return ""
