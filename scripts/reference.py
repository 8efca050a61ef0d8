"""What the scripts that write reference pages have in common."""

import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from environment import CHECKOUT, PYTHON, become, ensure

DOCS = CHECKOUT / "docs"


def enter_environment() -> None:
    """Run the script again in the checkout's environment, unless codecairn can be imported."""
    if find_spec("codecairn") is None:
        ensure(dev=False)
        become(str(PYTHON), *sys.argv)


def row(*cells: str) -> str:
    escaped = (" ".join(cell.split()).replace("|", "\\|").replace("<", "\\<") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def publish(page: Path, lines: Iterable[str], *, check: bool) -> None:
    """Write the page or, with `check`, exit with a failure if it differs."""
    text = "\n".join(lines) + "\n"
    if not check:
        page.write_text(text, encoding="utf-8", newline="\n")
    elif not page.exists() or page.read_text(encoding="utf-8") != text:
        sys.exit(f"docs/{page.name} is stale. Run scripts/{Path(sys.argv[0]).name}.")
