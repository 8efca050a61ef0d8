"""A list that is cut for an editor says so."""

from pathlib import Path

from lsprotocol import types

from support.editors import lsp_client
from support.projects import write_files


def test_long_and_deep_lists(root: Path) -> None:
    many = "".join(f"def task{n}(): ...\n" for n in range(1005))
    deep = "".join(f"{' ' * n}class Level{n}:\n" for n in range(35)) + " " * 35 + "pass\n"
    with lsp_client(write_files(root, {"many.py": many, "deep.py": deep})) as editor:
        document = {"uri": (root / "many.py").as_uri()}
        last = editor.request(types.TEXT_DOCUMENT_CODE_LENS, textDocument=document)[-1]
        assert "the last 5 definitions" in last["command"]["title"]
        found = editor.request(types.WORKSPACE_SYMBOL, query="task")
        assert (len(found), found[-1]["containerName"]) == (200, "(more match)")
        document = {"uri": (root / "deep.py").as_uri()}
        outline = editor.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, textDocument=document)
        for symbol in outline:
            outline += symbol.get("children", ())
        assert len(outline) == 35
