"""Options, and editors that send what they should not."""

from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.clients import RawClient, wait_for
from support.editors import lsp_client
from support.projects import write_files

FILES = {"a.py": "def f():\n    f()\n"}


def test_features_are_switched_without_a_restart(root: Path) -> None:
    with lsp_client(write_files(root, FILES), navigation=False) as editor:
        where = editor.at("a.py", " |f()")
        assert "definitionProvider" not in editor.capabilities
        assert editor.request(types.TEXT_DOCUMENT_DEFINITION, **where) is None
        assert editor.request(types.TEXT_DOCUMENT_HOVER, **where)
        settings = {"codecairn": {"navigation": {"enabled": True}, "hover": False, "codeLens": 7}}
        editor.notify(types.WORKSPACE_DID_CHANGE_CONFIGURATION, settings=settings)
        (asked,) = wait_for(lambda: editor.heard[types.CLIENT_REGISTER_CAPABILITY])
        methods = [each["method"] for each in asked["registrations"]]
        assert methods == [types.TEXT_DOCUMENT_DEFINITION, types.WORKSPACE_SYMBOL]
        assert editor.request(types.TEXT_DOCUMENT_DEFINITION, **where)
        assert editor.request(types.TEXT_DOCUMENT_HOVER, **where) is None
        assert editor.request(types.TEXT_DOCUMENT_CODE_LENS, **editor.document("a.py"))


def test_an_extension_can_run_tools_and_name_the_symbol_at_the_cursor(root: Path) -> None:
    write_files(root, {"a.py": "def f(): ...\ndef g():\n    return f()\n"})
    with lsp_client(root) as editor:
        found = editor.request("codecairn/symbolAt", **editor.at("a.py", "return |f"))
        assert (found["symbol"]["name"], found["enclosing"]["name"]) == ("f", "g")
        arguments = {"symbol_name": found["symbol"]["symbolName"]}
        impact = editor.request("codecairn/tool", name="code_impact", arguments=arguments)
        assert impact["total_callers"] == 1
        with pytest.raises(JsonRpcException) as failure:
            editor.request("codecairn/tool", name="read_symbol", arguments={"symbol_name": "nope"})
        assert (failure.value.code, failure.value.data) == (-32803, {"code": "symbol_not_found"})
        with pytest.raises(JsonRpcException, match="no_project"):
            editor.request("codecairn/tool", name="index_status", root=str(root.parent))


def test_every_bad_request_is_answered_and_the_connection_goes_on(root: Path) -> None:
    with RawClient("--lsp", cwd=write_files(root, FILES)) as editor:

        def code(method: str, **params: object) -> int:
            return editor.reply_to(editor.begin(method, **params))["error"]["code"]

        assert code(types.WORKSPACE_SYMBOL, query="f") == -32002
        editor.request("initialize", capabilities={"general": 1}, initializationOptions=[])
        editor.notify("initialized")
        assert code("initialize") == -32600
        assert code("no/such") == -32601
        assert code(types.TEXT_DOCUMENT_HOVER, position="x") == -32602
        assert code("codecairn/memos", textDocument=3) == -32803
        assert code(types.WORKSPACE_EXECUTE_COMMAND, command="codecairn.memo.confirm") == -32803
        editor.notify(types.TEXT_DOCUMENT_DID_OPEN, textDocument=None)
        for uri in ("untitled:1", "file:///%00", "file://[", "", (root.parent / "b.py").as_uri()):
            item = {"uri": uri, "languageId": "", "version": 1, "text": "def g(): ..."}
            editor.notify(types.TEXT_DOCUMENT_DID_OPEN, textDocument=item)
            assert editor.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, textDocument=item) is None
        item |= {"uri": (root / "a.py").as_uri(), "text": "\ufeffs = '\ud83d'\ndef h(): ..."}
        editor.notify(types.TEXT_DOCUMENT_DID_OPEN, textDocument=item)
        flat = editor.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, textDocument=item)
        assert [(s["name"], s["location"]["uri"]) for s in flat] == [(n, item["uri"]) for n in "sh"]
        assert editor.request("shutdown") is None
        assert code(types.WORKSPACE_SYMBOL, query="f") == -32600
        editor.notify("exit")
        assert editor.process.wait() == 0
