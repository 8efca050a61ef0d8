import re
from pathlib import Path

import pytest

from support.entry_points import CASES, files_of, listed
from support.questions import asked


@pytest.mark.parametrize("case", CASES, ids=lambda title: re.split("[:,]", title)[0])
def test_entry_points(root: Path, case: str) -> None:
    expected = CASES[case].partition("```entries\n")[2].partition("```")[0].splitlines()
    with asked(root) as project:
        assert listed(project.write(files_of(case))) == sorted(expected)


def test_half_written_files_are_read_as_far_as_they_go(root: Path) -> None:
    files = {
        f"p{n}/{p}": text for n, case in enumerate(CASES) for p, text in files_of(case).items()
    }
    counts = []
    with asked(root) as project:
        for share in (0.3, 0.45, 0.6, 0.75, 0.9, 1):
            project.write({path: text[: int(len(text) * share)] for path, text in files.items()})
            counts.append(len(listed(project)))
    assert counts[0] < counts[3] < counts[-1]
