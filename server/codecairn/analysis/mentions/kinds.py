"""What sort of place a name is written in."""

import re
from functools import lru_cache
from typing import Literal, get_args

from codecairn.analysis.roles import role_of
from codecairn.languages.notation import notation_of

Kind = Literal["code", "template", "config", "comment", "docs", "migration", "data", "generated"]

#: In the order that answers list them.
KINDS: tuple[Kind, ...] = get_args(Kind)
#: Where a name that is gone stops something from working.
LIVE_KINDS = frozenset(KINDS[:3])

_MIGRATION = re.compile(r"(?:^|/)(?:migrations?|migrate|alembic/versions)/", re.IGNORECASE)
_DATA = re.compile(
    r"(?:^|/)(?:fixtures?|testdata|cassettes|__snapshots__|locales?|translations|i18n)/"
    r"|[.-]lock\.\w+$"
)


@lru_cache(maxsize=16384)
def kind_of(path: str) -> Kind:
    """Of a file, outside its comments."""
    purpose, role = notation_of(path).purpose, role_of(path)
    if _MIGRATION.search(path) and purpose != "docs":
        return "migration"
    if role in ("vendored", "generated"):
        return "generated"
    if role == "docs" and purpose != "code":
        return "docs"
    return "data" if purpose == "config" and _DATA.search(path) else purpose
