from collections.abc import Iterator

import pytest

from codecairn.knowledge import knowledge_base
from codecairn.knowledge.sync.remotes import base
from support.clients import PATIENCE
from support.github import GitHub


@pytest.fixture(autouse=True)
def prompt_retries(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(base, "RETRY_DELAYS", (0, 0))


@pytest.fixture(autouse=True)
def time_to_name_repos(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(knowledge_base, "_NAMING_SECONDS", PATIENCE)


@pytest.fixture
def github() -> Iterator[GitHub]:
    with GitHub(token="s3cret-token") as server:
        yield server
