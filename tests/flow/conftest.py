from collections.abc import Iterator
from pathlib import Path

import pytest

from support.questions import Project, asked


@pytest.fixture
def project(root: Path) -> Iterator[Project]:
    with asked(root) as opened:
        yield opened
