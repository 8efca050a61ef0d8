"""The command line repeats some of the tools' lists, so that it starts without importing them."""

from typing import get_args

import pytest

from codecairn.analysis.impact import report
from codecairn.cli import parsing
from codecairn.cli.commands import code, diff, unused
from codecairn.tools.spec import Toolset
from codecairn.workspace.code import diff as diff_answers
from codecairn.workspace.code import unused as unused_answers


@pytest.mark.parametrize(
    ("offered", "accepted"),
    [
        (parsing._TOOLSETS, Toolset),
        (code._IMPACT_LISTS, report.Section),
        (diff._SECTIONS, diff_answers.Section),
        (unused._TITLES, unused_answers.Section),
    ],
)
def test_an_option_offers_what_its_tool_accepts(offered, accepted):
    assert set(offered) == set(get_args(accepted))
