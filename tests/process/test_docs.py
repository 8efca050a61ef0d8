"""The manual names every command, variable and stored place, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from codecairn.knowledge.settings import read_settings

CHECKOUT = Path(__file__).parents[2]
DOCS = CHECKOUT / "docs"
_NAME = r"[A-Z][A-Z_]*[A-Z]"
_VARIABLE = re.compile(
    rf'"((?:CODECAIRN|MPM_PROJECT|TESTIGO_RECALL|PR_IMPACT)_{_NAME})"'
    rf'|(?:environ(?:ment(?:\(\))?)?\.get|getenv|\bfolder)\("({_NAME})"'
)


class Asked(dict):
    """An empty environment that keeps each name that it is asked for."""

    def get(self, name, default=None):
        return self.setdefault(name, default)


@pytest.fixture(scope="module")
def source() -> str:
    return "".join(map(text_of, (CHECKOUT / "server").rglob("*.py")))


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def anchors(page: Path) -> set[str]:
    titles = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_the_command_reference_is_up_to_date():
    script = CHECKOUT / "scripts" / "write-command-reference"
    done = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_documented_variables_are_those_that_are_read(source):
    asked = Asked()
    read_settings(asked, Path.home())
    read = {one or other for one, other in _VARIABLE.findall(source)} | asked.keys()
    first_cells = re.findall(
        r"^\| ([^|]*) \| (?:client|server) ", text_of(DOCS / "commands.md"), re.M
    )
    documented = set(re.findall(_NAME, " ".join(first_cells)))
    assert read - documented == set()
    assert {name for name in documented - read if f'"{name}"' not in source} == set()


def test_every_place_in_the_per_user_folder_is_documented(source):
    made = set(re.findall(r'user_folder\("([\w-]+)"', source))
    assert made == set(re.findall(r"^\| `([\w-]+)/", text_of(DOCS / "formats.md"), re.MULTILINE))


def test_links_between_pages_lead_somewhere():
    broken = []
    for page in [*CHECKOUT.glob("README*.md"), *DOCS.glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text_of(page))
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([^)]*))?\)", prose):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []
