import re
from pathlib import Path

import pytest

from support.cases import read_cases

PAGE = Path(__file__).with_name("runners.md")
CASES = read_cases(PAGE.name, PAGE.parent)
COMMANDS = re.findall(r"^```sh\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    ("case", "commands"), list(zip(CASES, COMMANDS, strict=True)), ids=[c.name for c in CASES]
)
def test_each_runner_gets_its_commands(diff, case, commands):
    path, text = next(iter(case.files.items()))
    result = diff(case.files, {path: text.replace("return 1", "return 2")})
    assert sorted(result["test_commands"]) == sorted(commands.splitlines())


def test_a_test_file_without_a_command_is_told(diff):
    library = "local M = {}\nfunction M.count() return 1 end\nreturn M\n"
    files = {"shop.lua": library, "shop_spec.lua": "local shop = require('shop')\nshop.count()\n"}
    result = diff(files, {"shop.lua": library.replace("return 1", "return 2")})
    assert result["test_commands"] == ()
    assert "No command is known for shop_spec.lua." in result["notes"]
