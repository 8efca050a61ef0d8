"""Hovers, lenses, diagnostics and code actions."""

from pathlib import Path
from typing import Any

import pytest
from lsprotocol import types
from markdown_it import MarkdownIt

from codecairn.base.markup import Markdown, Plain
from codecairn.lsp.hover import memo_line
from codecairn.memory.values import MemoRow
from support.clients import RawClient, wait_for
from support.editors import Editor, lsp_client
from support.projects import commit, make_repository, write_files

FILES = {
    "tax.py": "def rate(amount):\n    return amount * 2\n",
    "shop.py": "from tax import rate\ndef total():\n    return '😀', rate(1)\n",
    "tests/test_shop.py": "from shop import total\ndef test_total():\n    total()\n",
}
MEMO = {"category": "pitfall", "entity": "rate", "act": "Round", "path": "tax.py"}


def remember(editor: Editor, content: str) -> str:
    with RawClient("--mcp", cwd=editor.root) as agent:
        agent.initialize()
        return agent.call("memo", items=[MEMO | {"content": content}])["ids"][0]


def lenses(editor: Editor, path: str) -> dict[str, Any]:
    listed = editor.request(types.TEXT_DOCUMENT_CODE_LENS, **editor.document(path))
    commands = [editor.request(types.CODE_LENS_RESOLVE, **lens)["command"] for lens in listed]
    return {command["title"]: command for command in commands}


def test_a_hover_gives_the_last_real_change_as_text(root: Path) -> None:
    make_repository(root, FILES)
    commit(root, {"tax.py": FILES["tax.py"].replace("2", "3")}, "Raise [it](x) <b>")
    commit(root, {"tax.py": FILES["tax.py"].replace(" * 2", "*3")}, "Reformat")
    with lsp_client(root) as editor:

        def hover_with_history() -> str:
            """Any hover may go without it, if git is slow."""
            at = {"position": {"line": 0, "character": 5}, **editor.document("tax.py")}
            text = editor.request(types.TEXT_DOCUMENT_HOVER, **at)["contents"]["value"]
            return text if "Last change" in text else ""

        shown = MarkdownIt().render(wait_for(hover_with_history))
        assert "Last change: Raise [it](x) &lt;b&gt; (" in shown


def test_an_agents_memo_shows_in_hovers_and_lenses(root: Path) -> None:
    with lsp_client(make_repository(root, FILES), clientCommands=True, status=True) as editor:
        assert list(lenses(editor, "tax.py")) == ["1 caller", "1 test"]
        refreshes = editor.heard[types.WORKSPACE_CODE_LENS_REFRESH]
        wait_for(lambda: refreshes).clear()
        memo = remember(editor, "Round half to even")
        wait_for(lambda: refreshes and editor.heard["codecairn/memosChanged"])

        hover = editor.request(types.TEXT_DOCUMENT_HOVER, **editor.at("shop.py", "ra|te(1)"))
        assert editor.shown(editor.uri("shop.py"), hover["range"]) == "shop.py:3:rate"
        for part in (
            "rate(amount)",
            "(current",
            "Round half to even",
            "1 caller · 1 test",
            " risk",
        ):
            assert part in hover["contents"]["value"]

        found = lenses(editor, "tax.py")
        assert editor.places(found["1 caller"]["arguments"][2]) == ["shop.py:3:rate"]
        assert editor.places(found["1 test"]["arguments"][2]) == ["tests/test_shop.py:2:test_total"]
        assert found["1 memo"]["arguments"][0]["ids"] == [memo]
        (row,) = editor.request("codecairn/memos", **editor.document("tax.py"))["memos"]
        assert editor.shown(editor.uri("tax.py"), row["range"]) == "tax.py:1:rate"


@pytest.mark.parametrize(("act", "shown"), [("手动录入", ""), ("Note", ""), ("Round", "Round: ")])
def test_a_stock_act_is_not_shown(act: str, shown: str) -> None:
    fields = {"id": "m1", "timestamp": "", "state": "current", "symbol": "rate", "act": act}
    memo = MemoRow(**MEMO | fields, content="Half to even")
    assert memo_line(memo, Plain()).endswith(f"(current) {shown}Half to even")


def test_lenses_open_their_lists_over_standard_messages(root: Path) -> None:
    with lsp_client(make_repository(root, FILES)) as editor:
        remember(editor, "See [this](command:quit)")
        found = lenses(editor, "tax.py")
        editor.run(found["1 caller"])
        (shown,) = editor.heard[types.WINDOW_SHOW_DOCUMENT]
        assert editor.shown(shown["uri"], shown["selection"]) == "shop.py:3:rate"
        editor.run(found["1 memo"])
        assert "See [this] (command:quit)" in editor.heard[types.WINDOW_SHOW_MESSAGE][0]["message"]


@pytest.mark.parametrize(
    "text",
    [
        "[run](command:workbench.action.quit) ![x](http://127.0.0.1/x.png) [a][b]",
        "<img src=x onerror=y> <http://127.0.0.1> &lt; \\<b>",
        "a\n\n# heading\n```\n| a | b |\n---",
        "*a* __b__ ``c`` ~~d~~ snake_case _e_",
        "`a``[b](command:c)",
    ],
)
def test_users_text_renders_as_itself(text: str) -> None:
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(f"- x {Markdown().text(text)}")
    (inline,) = [token for token in tokens if token.type == "inline"]
    assert [(t.type, t.content) for t in inline.children] == [
        ("text", f"x {' '.join(text.split())}")
    ]


def test_bare_addresses_and_fences_are_disarmed() -> None:
    assert Markdown().text("http://a www.a a@b.c") == r"http\://a www\.a a\@b.c"
    assert Markdown().text("\\`a[0]` [") == r"\\`a[0]` \["
    (fence,) = MarkdownIt().parse(Markdown().code("```", "python"))
    assert fence.content == "```\n"


@pytest.mark.parametrize("make", [make_repository, write_files])
def test_broken_calls_are_marked_in_unopened_files_until_mended(root: Path, make: Any) -> None:
    with lsp_client(make(root, FILES)) as editor:
        editor.open("tax.py")
        lenses(editor, "tax.py")
        editor.type("tax.py", "amount, region)", replacing="amount)")
        (problem,) = editor.diagnostics("shop.py", 1)
        assert editor.shown(editor.uri("shop.py"), problem["range"]) == "shop.py:3:rate"
        assert "region" in problem["message"]
        editor.type("tax.py", "region=None", replacing="region")
        editor.diagnostics("shop.py", 0)
        editor.type("tax.py", "def other(): ...\n")
        assert editor.diagnostics("shop.py", 1)[0]["code"] == "broken-call"
        editor.close("tax.py")
        editor.diagnostics("shop.py", 0)


def test_saved_changes_are_judged_against_head(root: Path) -> None:
    make_repository(root, FILES)
    write_files(root, {"tax.py": "def rate():\n    return 2\n"})
    with lsp_client(root) as editor:
        editor.diagnostics("shop.py", 1)
        for is_on in (False, True):
            settings = {"codecairn": {"diagnostics": is_on}}
            editor.notify(types.WORKSPACE_DID_CHANGE_CONFIGURATION, settings=settings)
            editor.diagnostics("shop.py", int(is_on))
        commit(root)
        editor.diagnostics("shop.py", 0)


@pytest.mark.parametrize(
    ("verb", "left"), [("Confirm", ["Doubles"]), ("Revise", ["Triples"]), ("Retract", [])]
)
def test_a_memo_on_changed_code_is_hinted_until_settled(
    root: Path, verb: str, left: list[str]
) -> None:
    with lsp_client(make_repository(root, FILES)) as editor:
        remember(editor, "Doubles")
        write_files(root, {"tax.py": FILES["tax.py"].replace("2", "3")})
        editor.open("tax.py")
        (hint,) = editor.diagnostics("tax.py", 1)
        assert (hint["severity"], hint["code"]) == (4, "memo-changed")
        assert "1 memo (1 to review)" in lenses(editor, "tax.py")
        asked = {"range": hint["range"], "context": {"diagnostics": [hint]}}
        actions = editor.request(
            types.TEXT_DOCUMENT_CODE_ACTION, **editor.document("tax.py"), **asked
        )
        (command,) = [a["command"] for a in actions if a["title"] == f"{verb} memo: Doubles"]
        command["arguments"][0]["content"] = "Triples"
        editor.run(command)
        editor.diagnostics("tax.py", 0)
        rows = editor.request("codecairn/memos", **editor.document("tax.py"))["memos"]
        assert [(row["content"], row["state"]) for row in rows] == [(t, "current") for t in left]
