from pathlib import Path
from typing import Any

import pytest
from lsprotocol import types

from support.editors import Editor, lsp_client
from support.platforms import posix_only
from support.projects import write_files

FILES = {
    "shop/tax.py": """
        RATE = 0.2
        class Tax:
            def apply(self, amount):
                return amount
        class 增值税(Tax):
            def __init__(self):
                self.factor = RATE
            def apply(self, amount):
                return amount * self.factor
        def rate(RATE=1):
            return RATE
    """,
    "main.py": """
        from shop.tax import Tax, rate as vat\r
        # A form feed \x0c and a separator \u2028 end no line.\r
        def total(tax: Tax):\r
            return "😀中文", vat(), "é", tax.apply(vat())\r
    """,
}


def locations(editor: Editor, method: str, path: str, around: str, **more: Any) -> list[str]:
    return editor.places(editor.request(method, **editor.at(path, around), **more))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8", "utf-32"])
def test_columns_are_right_in_each_encoding(root: Path, encoding: str) -> None:
    with lsp_client(write_files(root, FILES), encoding) as editor:
        assert editor.capabilities["positionEncoding"] == encoding
        editor.open("main.py")
        editor.type("main.py", '"🎉🎉é"', replacing='"é"')
        for around in ("tax.|apply", "tax.apply|"):
            found = locations(editor, types.TEXT_DOCUMENT_DEFINITION, "main.py", around)
            assert found == ["shop/tax.py:3:apply"]
        context = {"includeDeclaration": True}
        assert locations(
            editor, types.TEXT_DOCUMENT_REFERENCES, "shop/tax.py", "def r|ate", context=context
        ) == ["shop/tax.py:10:rate", "main.py:1:rate", "main.py:4:vat", "main.py:4:vat"]
        found = locations(editor, types.TEXT_DOCUMENT_IMPLEMENTATION, "shop/tax.py", "class |Tax")
        assert found == ["shop/tax.py:5:增值税"]


def test_definitions_of_values_types_and_what_has_none(root: Path) -> None:
    with lsp_client(write_files(root, FILES)) as editor:

        def definition(path: str, around: str) -> list[str]:
            return locations(editor, types.TEXT_DOCUMENT_DEFINITION, path, around)

        assert definition("main.py", "tax: T|ax") == ["shop/tax.py:2:Tax"]
        assert definition("shop/tax.py", "= RA|TE") == ["shop/tax.py:1:RATE"]
        assert definition("shop/tax.py", "* self.|factor") == ["shop/tax.py:7:factor"]
        assert definition("shop/tax.py", "return RA|TE") == []
        assert definition("main.py", "ret|urn") == []
        beyond = editor.document("main.py") | {"position": {"line": 999, "character": 999}}
        assert editor.request(types.TEXT_DOCUMENT_DEFINITION, **beyond) == []


def test_references_include_reads_and_annotations(root: Path) -> None:
    with lsp_client(write_files(root, FILES)) as editor:

        def references(around: str) -> list[str]:
            method, context = types.TEXT_DOCUMENT_REFERENCES, {"includeDeclaration": False}
            return locations(editor, method, "shop/tax.py", around, context=context)

        assert references("RA|TE = 0.2") == ["shop/tax.py:7:RATE"]
        assert references("self.|factor = ") == ["shop/tax.py:9:factor"]
        assert references("class |Tax") == ["main.py:1:Tax", "main.py:3:Tax", "shop/tax.py:5:Tax"]


def test_the_call_hierarchy_follows_a_definition_that_moves(root: Path) -> None:
    with lsp_client(write_files(root, FILES)) as editor:
        prepare = types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY
        (item,) = editor.request(prepare, **editor.at("main.py", " v|at()"))
        editor.open("shop/tax.py")
        editor.type("shop/tax.py", "\n\nRATE", replacing="RATE")
        (call,) = editor.request(types.CALL_HIERARCHY_INCOMING_CALLS, item=item)
        caller = call["from"]
        assert editor.shown(caller["uri"], caller["selectionRange"]) == "main.py:3:total"
        assert [editor.shown(caller["uri"], r) for r in call["fromRanges"]] == ["main.py:4:vat"] * 2
        calls = editor.request(types.CALL_HIERARCHY_OUTGOING_CALLS, item=caller)
        assert [call["to"]["name"] for call in calls] == ["rate", "apply"]


def test_document_and_workspace_symbols(root: Path) -> None:
    with lsp_client(write_files(root, FILES)) as editor:
        outline = editor.request(
            types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, **editor.document("shop/tax.py")
        )
        assert {s["name"]: sorted(c["name"] for c in s["children"]) for s in outline} == {
            "RATE": [],
            "Tax": ["apply"],
            "增值税": ["__init__", "apply", "factor"],
            "rate": [],
        }
        assert outline[1]["range"]["end"] == {"line": 3, "character": 21}
        matches = editor.request(types.WORKSPACE_SYMBOL, query="apply")
        assert [match["containerName"] for match in matches] == ["Tax", "增值税"]
        assert len(editor.request(types.WORKSPACE_SYMBOL, query="")) == 9
        assert editor.request(types.WORKSPACE_SYMBOL, query="../../x.py:\0") == []


@posix_only
def test_a_folder_opened_through_a_link_keeps_its_spelling(root: Path, tmp_path: Path) -> None:
    link = tmp_path / "a link 中"
    link.symlink_to(write_files(root, FILES))
    with lsp_client(link) as editor:
        editor.open("main.py")
        found = locations(editor, types.TEXT_DOCUMENT_DEFINITION, "main.py", " v|at()")
        assert found == ["shop/tax.py:10:rate"]
