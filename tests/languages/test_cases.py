import pytest

from support.cases import check, read_cases
from support.graphs import opened
from support.projects import write_files


@pytest.mark.parametrize("case", read_cases(), ids=lambda case: case.name)
def test_case(case, root):
    write_files(root, {path: text.encode() for path, text in case.files.items()})
    with opened(root) as index, index.on_disk() as view:
        assert not index.report().skipped
        check(case, view.graph)
