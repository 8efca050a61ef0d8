"""The requests and notifications that an extension's views are built on."""

from lsprotocol import types

from support.clients import wait_for
from support.editors import lsp_client
from support.projects import write_files

CART = """\
class Cart:
    @property
    def total(self):
        return self._total

    @total.setter
    def total(self, value):
        self._total = value
"""


def tool(editor, name, **arguments):
    return editor.request("codecairn/tool", name=name, arguments=arguments)


def test_a_setter_takes_a_memo_and_is_found_again_after_it_moves(root):
    with lsp_client(write_files(root, {"a.py": CART}), status=True) as editor:
        editor.open("a.py")
        here = editor.request("codecairn/symbolAt", **editor.at("a.py", "= va|lue"))["enclosing"]
        item = {"entity": here["name"], "path": here["symbolName"], "content": "Set by the till"}
        assert tool(editor, "memo", items=[item])["anchors"][0]["line"] == 7

        wait_for(lambda: editor.heard["codecairn/indexChanged"]).clear()
        editor.type("a.py", f"\n\n{CART}")
        wait_for(lambda: editor.heard["codecairn/indexChanged"])
        moved = editor.request("codecairn/symbolAt", **editor.document("a.py"), key=here["key"])
        assert moved["symbol"]["symbolName"] == "a.py:9"


def test_a_symbols_name_means_it_alone_and_outlives_a_new_line(root):
    code = "class Till { open() {} }\nnew Till().open();\n"
    with lsp_client(write_files(root, {"a.js": code})) as editor:
        editor.open("a.js")
        found = editor.request("codecairn/symbolAt", **editor.at("a.js", "{ op|en"))["symbol"]
        editor.type("a.js", f"\n{code}")
        impact = tool(editor, "code_impact", symbol_name=found["symbolName"])
        assert (impact["symbol"]["name"], impact["total_callers"]) == ("Till.open", 1)


def test_a_long_memo_is_read_whole_and_the_timeline_writes_no_file(root):
    content = "a line 中\n" * 1200 + "the end"
    with lsp_client(write_files(root, {"a.py": CART})) as editor:
        (memo,) = tool(editor, "memo", items=[{"entity": "Cart", "content": content}])["ids"]
        assert editor.request("codecairn/memo", id=memo)["content"] == content
        assert "the end" in editor.request("codecairn/timeline", root=str(root))["html"]
    assert not list(root.glob("*.html"))


def test_undoing_a_retraction_leaves_a_changed_memo_changed(root):
    with lsp_client(write_files(root, {"a.py": "def rate(): return 1\n"})) as editor:
        (memo,) = tool(editor, "memo", items=[{"entity": "rate", "content": "One"}])["ids"]
        write_files(root, {"a.py": "def rate(): return 2\n"})
        editor.run({"command": "codecairn.memo.retract", "arguments": [{"id": memo}]})
        assert f"revise {memo} confirm" in editor.heard[types.WINDOW_SHOW_MESSAGE][0]["message"]
        back = editor.run({"command": "codecairn.memo.confirm", "arguments": [{"id": memo}]})
        assert back["memo"]["state"] == "changed"
        assert len(tool(editor, "system_recall", keywords="One")["memos"]) == 1
