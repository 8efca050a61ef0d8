import pytest

from support.questions import names, size

LONG_CLASS = '"""Jobs."""\nclass Big:\n    """Does much."""\n    limit = 1\n' + "".join(
    f"    def step{n}(self, value):\n" + "        value += 1\n" * 12 for n in range(50)
)


def test_source_has_its_decorators_and_keeps_odd_line_breaks(project):
    text = "x = 1\r\n\x0c\r\n@wrap\r\ndef f():\r\n    return 'é\u2028'\r\ny = 2\r\n"
    result = project.write({"a.py": text.encode("utf-16")}).call("read_symbol", symbol_name="f")
    assert result["source"] == "@wrap\ndef f():\n    return 'é\u2028'"
    assert (result["start_line"], result["symbol"]["line"], result["memos"]) == (3, 4, [])


@pytest.mark.parametrize(
    ("encoding", "doc"),
    [("cp1250", "Zwraca łączną wartość zamówienia."), ("cp1253", "Υπολογίζει τον φόρο.")],
)
def test_source_in_a_legacy_encoding_comes_back_intact(project, encoding, doc):
    text = f'def total():\n    """{doc}"""'
    project.write({"a.py": text.encode(encoding)})
    assert project.call("read_symbol", symbol_name="total")["source"] == text


def test_unsaved_source(project):
    project.write({"a.py": "def f(): ...\n"}).type("a.py", "\ndef f(new): ...\n")
    result = project.call("read_symbol", symbol_name="f")
    assert (result["source"], result["symbol"]["unsaved"]) == ("def f(new): ...", True)


def test_a_long_class_or_file_is_outlined(project):
    result = project.write({"a.py": LONG_CLASS}).call("read_symbol", symbol_name="Big")
    assert result["source"] == 'class Big:\n    """Does much."""'
    assert result["outline"][0]["signature"] == "def step0(self, value)"
    assert size(result) < 4000
    rest = project.call("read_symbol", symbol_name="Big", offset=result["next_offset"])
    assert len(result["outline"] + rest["outline"]) == result["total_outline"] == 51
    assert names(project.call("read_symbol", symbol_name="a.py")["outline"]) == ["Big"]


def test_long_source_is_paged_without_loss(project):
    project.write({"a.py": LONG_CLASS})
    pages, offset = [], 0
    while offset is not None:
        result = project.call("read_symbol", symbol_name="a.py", full=True, offset=offset)
        assert result["start_line"] == offset + 1
        pages.append(result["source"])
        offset = result.get("next_offset")
    assert len(pages) > 1 and "\n".join(pages) + "\n" == LONG_CLASS


def test_one_huge_line_is_cut_and_says_so(project):
    project.write({"a.py": "x = 1\n" * 500 + f"DATA = '{'字' * 4000}'\n"})
    result = project.call("read_symbol", symbol_name="DATA")
    assert result["source"].endswith("…") and "too long" in result["notes"][0]


def test_a_doc_above_and_methods_outside_are_shown(project):
    source = "package a\n\n// Box holds.\ntype Box struct{}\n\nfunc (b *Box) Open() {}\n"
    result = project.write({"a.go": source}).call("read_symbol", symbol_name="Box")
    assert result["symbol"]["doc"] == "Box holds."
    assert names(result["outline"]) == ["Box.Open"]


def test_memos_come_with_source_and_impact(project):
    project.write({"a.py": "def f(): ...\n"})
    item = {"category": "pitfall", "entity": "f", "act": "note", "path": "a.py", "content": "Slow."}
    project.call("memo", items=[item])
    for tool in ("read_symbol", "code_impact"):
        assert [m["content"] for m in project.call(tool, symbol_name="f")["memos"]] == ["Slow."]
