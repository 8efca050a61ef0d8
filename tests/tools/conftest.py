from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from codecairn.workspace.host import Host
from codecairn.workspace.session import Session


@pytest.fixture
def host() -> Iterator[Host]:
    with closing(Host()) as host:
        yield host


@pytest.fixture
def session(host: Host, root: Path) -> Iterator[Session]:
    with closing(Session(host, root, cwd=root)) as session:
        yield session
