"""Headless Neovim, set up with the snippet in the docs."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.clients import PATIENCE
from support.projects import make_repository

REPOSITORY = Path(__file__).parents[2]
FILES = {
    "tax.py": "def 税率(amount):\n    return amount\n",
    "main.py": 'from tax import 税率\ndef total():\n    print("😀 中文", 税率(1))\n',
}
ONLY_UTF16 = """
vim.lsp.config("codecairn", { capabilities = { general = { positionEncodings = { "utf-16" } } } })
"""


@pytest.mark.clients
@pytest.mark.parametrize(
    ("encoding", "extra"), [("utf-8", ""), ("utf-16", ONLY_UTF16)], ids=["8", "16"]
)
def test_neovim_gets_the_right_columns(root: Path, home: Path, encoding: str, extra: str) -> None:
    page = (REPOSITORY / "docs" / "language-server.md").read_text(encoding="utf-8")
    set_up = home / "init.lua"
    set_up.write_text("".join(re.findall("```lua\n(.*?)```", page, re.DOTALL)) + extra)
    neovim = REPOSITORY / ".clients" / "neovim" / "bin" / "nvim"
    done = subprocess.run(
        [neovim, "--headless", "-n", "-u", set_up, "-l", Path(__file__).with_name("neovim.lua")],
        cwd=make_repository(root, FILES),
        env={
            **os.environ,
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        },
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert "2 callers" in seen.pop("hover")
    assert seen == {
        "encoding": encoding,
        "hovered": "main.py:4:税率",
        "references": ["tax.py:1:税率", "main.py:1:税率", "main.py:3:税率", "main.py:4:税率"],
        "calls": ["total main.py:3:税率", "total main.py:4:税率"],
        "broken": ["税率", "税率"],
    }
