"""Arguments, size limits and errors, shown on a tool made for the purpose."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct
from msgspec.json import encode

from codecairn.base.errors import CodecairnError, InvalidArgument
from codecairn.base.paging import Limit, Offset, page
from codecairn.base.results import Result
from codecairn.tools import calling
from codecairn.tools.arguments import read_arguments
from codecairn.tools.fitting import MAX_RESULT_BYTES
from codecairn.tools.schemas import schema_of
from codecairn.tools.spec import ZERO_IS_DEFAULT, Arguments, Tool


class Item(Struct, frozen=True):
    name: str
    size: Annotated[int, Meta(ge=0, le=9)] = 0


class Given(Arguments, frozen=True, kw_only=True):
    text: Annotated[str, Meta(description="Some text", max_length=20)] = ""
    flag: bool | None = None
    share: Annotated[float, Meta(ge=0, le=1)] = 0.0
    nodes: Annotated[int, Meta(ge=1, le=120, extra=ZERO_IS_DEFAULT)] = 40
    words: Annotated[list[str], Meta(max_length=3)] | None = None
    items: tuple[Item, ...] = ()
    section: Literal["left", "right"] = "left"
    limit: Limit = 100
    offset: Offset = 0


class Sides(Result, frozen=True, kw_only=True):
    left: tuple[str, ...] = ()
    right: tuple[str, ...] = ()


@pytest.fixture
def call(session, monkeypatch):
    def call(run, raw=None, *progress, **options):
        declared = {"arguments": Given, "result": Sides, "sections": ("left", "right")}
        tool = Tool(name="sides", toolset="code", description="", run=run, **declared)
        monkeypatch.setattr(calling, "find_tool", lambda _: tool)
        return calling.call_tool(session, "sides", raw or {}, *progress, **options)

    return call


@pytest.mark.parametrize(
    ("raw", "read"),
    [
        ({"limit": " 7 ", "share": "0.5", "flag": "False"}, Given(limit=7, share=0.5, flag=False)),
        ({"limit": 7.0, "section": " RIGHT"}, Given(limit=7, section="right")),
        ({"limit": None, "flag": None, "section": "", "offset": ""}, Given()),
        ({"words": '["a", "b"]', "text": '["a"]'}, Given(words=["a", "b"], text='["a"]')),
        ({"words": "a", "text": 12}, Given(words=["a"], text="12")),
        ({"words": ""}, Given(words=[])),
        ({"items": '[{"name": "a", "size": "2"}]'}, Given(items=(Item("a", 2),))),
        ({"items": {"name": "a"}}, Given(items=(Item("a"),))),
        ({"nodes": 0, "text": "a\ud800"}, Given(text="a\ufffd")),
    ],
)
def test_arguments_are_read_generously(raw, read):
    assert read_arguments(Given, raw) == (read, [])


def test_numbers_are_clamped_with_a_note():
    assert read_arguments(Given, {"share": -2, "limit": 10**400}) == (
        Given(limit=100),
        ["`share` was raised to its minimum, 0.", "`limit` was lowered to its maximum, 100."],
    )


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ({"txet": ""}, "Unknown argument `txet`. Use only: text, flag"),
        ({"items": [{"name": "a", "x": 1}]}, "Unknown argument `items[0].x`. Use only: name, size"),
        ({"items": [{}]}, "`items[0].name` is missing"),
        ({"section": "up"}, "Give one of left, right"),
        ({"limit": 1.5}, "a whole number"),
        ({"limit": True}, "a number"),
        ({"share": "nan"}, "a number"),
        ({"flag": "maybe"}, "true or false"),
        ({"text": ["a"]}, "a string"),
        ({"text": "a\0"}, "NUL"),
        ({"text": "a" * 21}, "at most 20 fit"),
        ({"words": list("abcd")}, "at most 3 fit"),
        ({"words": [None]}, "`words[0]` cannot be null"),
    ],
)
def test_wrong_arguments_say_what_is_right(raw, message):
    with pytest.raises(InvalidArgument) as caught:
        read_arguments(Given, raw)
    assert message in str(caught.value)


def test_optional_arguments_show_their_plain_type():
    properties = schema_of(Given)["properties"]
    assert properties["flag"] == {"type": "boolean"}
    assert properties["words"] == {"type": "array", "items": {"type": "string"}, "maxItems": 3}
    assert properties["nodes"] == {"type": "integer", "minimum": 1, "maximum": 120, "default": 40}
    assert properties["items"]["items"]["required"] == ["name"]


@pytest.mark.parametrize("section", ["left", "right"])
def test_following_next_offset_reaches_every_row_once(call, section):
    rows = [f"{number} " + "字" * (number * 37 % 400) for number in range(250)]

    def run(_, given):
        shown, next_offset = page(rows, given.limit, given.offset)
        sides = {"left": tuple(rows[:30]), "right": tuple(rows[:30]), given.section: shown}
        return Sides(next_offset=next_offset, **sides)

    seen, offset = [], 0
    while offset or not seen:
        result = call(run, {"section": section, "offset": offset})
        assert len(encode(result)) <= MAX_RESULT_BYTES
        assert any("to page it" in note for note in result.notes)
        seen += getattr(result, section)
        offset = result.next_offset
    assert seen == rows
    assert len(call(run, whole=True).left) == 100


def test_one_huge_row_is_shortened_and_paging_moves_on(call):
    result = call(lambda *_: Sides(left=("字" * 50_000, "next")))
    assert len(encode(result)) <= MAX_RESULT_BYTES
    assert result.left[0].endswith("字…") and result.next_offset == 1
    assert "shortened" in result.notes[-1]


def test_an_unexpected_exception_is_logged_and_coded(call, caplog):
    with pytest.raises(
        CodecairnError, match=r"^internal_error: sides failed .* KeyError"
    ) as caught:
        call(lambda *_: {}["a secret"])
    assert "a secret" in caplog.text and "a secret" not in str(caught.value)


def test_concurrent_calls_keep_their_progress_apart(call):
    together = threading.Barrier(2)
    heard = {"a": [], "b": []}

    def run(session, given):
        together.wait()
        session.progress(1, 1, given.text)
        together.wait()
        return Sides()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda n: call(run, {"text": n}, lambda *r: heard[n].append(r[2])), heard))
    assert heard == {"a": ["a"], "b": ["b"]}
