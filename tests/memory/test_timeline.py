"""The timeline's file, and the page in a real browser."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from codecairn.base.errors import StorageFailed
from codecairn.memory.store.records import RECORD_FORMAT, Record, stamp
from support.clients import wait_for
from support.platforms import posix_only
from support.projects import commit, make_repository

MARKUP = '</script><!--<img src=x onerror="document.title=1"> {{script}} & \u2028 <b>新茶</b>'
RATE = "import math\ndef rate(net):\n    return net * 0.2\n"


def test_with_no_browser_the_file_is_still_written(project, monkeypatch):
    monkeypatch.delenv("BROWSER")
    monkeypatch.setattr(sys, "platform", "linux")
    project.memo(MARKUP)
    result = project.call("open_timeline")
    assert (result["file"], result["opened"]) == (
        str(project.root / "project_timeline.html"),
        False,
    )
    assert Path(result["file"]).read_text(encoding="utf-8").count("</script>") == 2
    with project.workspace.index.fresh() as view:
        assert not view.graph.files


@posix_only
def test_the_browser_is_given_the_page(project, monkeypatch, tmp_path):
    program = tmp_path / "browser"
    program.write_text('#!/bin/sh\necho "$1" > "$0.log"\n')
    program.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(program))
    log = tmp_path / "browser.log"
    assert not project.call("open_timeline", open_browser=False)["opened"]
    assert not log.exists()
    result = project.call("open_timeline")
    assert result["opened"]
    assert (
        wait_for(lambda: log.exists() and log.read_text().strip()) == Path(result["file"]).as_uri()
    )


@posix_only
def test_a_link_in_its_place_is_not_followed(project):
    project.write({"precious.txt": "keep"})
    (project.root / "project_timeline.html").symlink_to("precious.txt")
    with pytest.raises(StorageFailed, match="link"):
        project.call("open_timeline")
    assert (project.root / "precious.txt").read_text() == "keep"


@pytest.fixture(scope="module")
def browser():
    from support.browser import chromium

    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, project):
    """Opens the timeline, offline. Any script error or further request fails the test."""
    contexts, problems = [], []

    def opened(**options):
        contexts.append(browser.new_context(offline=True, **{"locale": "en-US", **options}))
        page = contexts[-1].new_page()
        address = Path(project.call("open_timeline", open_browser=False)["file"]).as_uri()
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.url == address or problems.append(request.url))
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def shop(project):
    make_repository(project.root, {"tax.py": RATE, "cart.py": "def total():\n    return 1\n"})
    project.memo("库存先预留", category="避坑", entity="total")
    project.memo("A fifth", category="decision", entity="rate")
    project.memo(MARKUP, category="pitfall", entity=MARKUP, act=MARKUP, path="<i>.py")
    commit(project.root, {"tax.py": RATE.replace("0.2", "0.25")}, "Raise the <b>rate</b>")


def contents(page):
    return page.locator(".memo .content").all_text_contents()


def dated(number, moment):
    text = f"Note {number} of many"
    return Record(
        format=RECORD_FORMAT,
        id=f"m{number}",
        kind="memo",
        time=moment,
        category="change",
        content=text,
    )


@pytest.mark.clients
def test_memos_stand_beside_commits_as_plain_text(shop, visit):
    page = visit()
    assert contents(page) == [MARKUP, "A fifth", "库存先预留"]
    assert page.locator(".day .commit > span").first.inner_text() == "Raise the <b>rate</b>"
    assert page.locator(".place").all_inner_texts() == ["<i>.py", "tax.py:2", "cart.py:1"]
    assert (page.locator("img").count(), page.title()) == (0, "project · timeline")


@pytest.mark.clients
def test_search_and_filters(shop, visit):
    page = visit()
    for narrow, expected in [
        (lambda: page.fill("#search", "库存"), ["库存先预留"]),
        (lambda: page.fill("#search", "<B> {{"), [MARKUP]),
        (lambda: page.click(".chip[data-topic=pitfall]"), [MARKUP, "库存先预留"]),
        (lambda: page.select_option("#file", "cart.py"), ["库存先预留"]),
        (lambda: page.click("text=tax.py:2"), ["A fifth"]),
        (lambda: page.select_option("#state", "changed"), ["A fifth"]),
        (lambda: page.locator("#chart button").first.click(), []),
    ]:
        narrow()
        assert contents(page) == expected
        assert page.is_visible("#empty") == (not expected)
        page.click("#clear")
        assert len(contents(page)) == 3


@pytest.mark.clients
def test_keyboard_and_themes(shop, visit):
    page = visit(color_scheme="dark")

    def background():
        return page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")

    dark = background()
    page.keyboard.type("jjjk")
    assert page.locator(":focus .content").inner_text() == "A fifth"
    page.keyboard.type("/fifth")
    assert (contents(page), background()) == (["A fifth"], dark)
    for key in ("Escape", "Enter", "t"):
        page.keyboard.press(key)
    assert len(contents(page)) == 3
    light = background()
    page.reload()
    assert background() == light != dark


@pytest.mark.clients
def test_an_empty_timeline_says_how_to_begin(visit):
    assert "codecairn memo add" in visit().inner_text("#empty")
    assert "还没有备忘" in visit(locale="zh-CN").inner_text("#empty")


@pytest.mark.clients
def test_days_are_the_readers(project, visit):
    project.memory.stores.writable().add([dated(1, "2026-03-09T16:30:12Z")])
    assert visit(timezone_id="Asia/Shanghai").inner_text(".day h2").startswith("Mar 10")
    assert visit(timezone_id="UTC").inner_text(".day h2").startswith("Mar 9")


@pytest.mark.clients
def test_ten_thousand_memos_are_drawn_as_they_are_reached(project, visit):
    start = datetime(2025, 1, 1, tzinfo=UTC)
    memos = (dated(n, stamp(start + timedelta(hours=n))) for n in range(10_000))
    project.memory.stores.writable().add(memos)
    page = visit()
    drawn = len(contents(page))
    assert 0 < drawn < 100
    page.keyboard.press("End")
    page.locator(".memo").nth(drawn).wait_for()
    page.fill("#search", "1234 many")
    assert contents(page) == ["Note 1234 of many"]
