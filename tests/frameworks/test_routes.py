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


def test_routers_that_hold_each_other_and_long_chains_end(root: Path) -> None:
    chain = "".join(f".get('/{n}', h)" for n in range(300))
    text = f"""
        import {{ Hono }} from 'hono';
        function h() {{}}
        const a = b.route('/a', a), b = a.route('/b', b);
        const app = new Hono(){chain};
        """
    with asked(root) as project:
        assert len(listed(project.write({"app.ts": text}))) == 300


def test_routes_after_edits_equal_a_fresh_reading(root: Path) -> None:
    """Each file of each case is emptied, and then written again."""
    with asked(root) as project:
        for case in CASES:
            files = files_of(case)
            expected = listed(project.write(files))
            for path, text in files.items() if len(files) > 1 else ():
                listed(project.write({path: ""}))
                assert listed(project.write({path: text})) == expected, (case, path)
            project.write(dict.fromkeys(files))


@pytest.mark.parametrize(("count", "is_told"), [(100, False), (101, True)])
def test_a_router_with_more_prefixes_than_are_listed(root: Path, count: int, is_told: bool) -> None:
    lines = [
        "from fastapi import APIRouter, FastAPI",
        "app = FastAPI(); outer = APIRouter(); inner = APIRouter()",
        "@inner.get('/a')\ndef show(): ...",
        "outer.include_router(inner)",
        *(f"app.include_router(outer, prefix='/v{n}')" for n in range(count)),
    ]
    with asked(root) as project:
        project.write({"app.py": "\n".join(lines)})
        for answer in (
            project.call("flow_trace", symbol_name="show"),
            project.call("project_map"),
            project.impact("show"),
        ):
            assert ("too many ways" in " ".join(answer.get("notes", ()))) == is_told
