"""Syncing from, and publishing to, a release."""

import logging
import math
import time

import pytest

from codecairn.base.errors import InvalidFile, SourceUnavailable
from codecairn.knowledge.publish.building import choose_store, publish_file
from codecairn.knowledge.sync import library
from support.clients import wait_for
from support.github import Reply
from support.knowledge_files import APRIL, connect, foreign_file, module, sql
from support.projects import files_holding


@pytest.fixture
def data(tmp_path):
    def made(repo, *facts, module_id="SCAN:.", **more):
        path = tmp_path / "made.db"
        return foreign_file(path, repo, module(module_id, *facts, **more)).read_bytes()

    return made


def sync(github, **more):
    """One sync in a new connection: the source's state, and the facts to be found."""
    with connect(**github.settings | more) as ask:
        (state,) = ask.knowledge.sync().sources
        return state, sorted(ask.found("fact"))


@pytest.fixture
def publish(github, tmp_path, data):
    def send(module_id, summary, **more):
        path = tmp_path / "out/shop.db"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data("shop", summary, module_id=module_id))
        with connect(**github.settings | more) as ask:
            store = choose_store(ask.knowledge.settings, None, None, None)
            return publish_file(ask.knowledge, store, path)

    return send


@pytest.mark.parametrize("redirects", [True, False])
def test_pages_are_followed_and_the_token_stays_with_the_api(github, data, home, caplog, redirects):
    caplog.set_level(logging.DEBUG)
    github.largest_page, github.redirects = 2, redirects
    for number in range(5):
        github.put(f"r{number}.db", data(f"r{number}", f"fact {number}"))
    github.put("notes.txt", b"text")
    github.put("half.db", b"", state="starter")
    with connect(**github.settings) as ask:
        assert (len(ask.found("fact")), ask.notes()) == (5, "")
        (state,) = ask.knowledge.source_states()
    assert (state.source, state.state, state.files) == ("github:team/kb", "ok", 5)
    assert state.age_seconds is not None
    assert all(bool(seen.authorization) == (seen.host == "api") for seen in github.seen)
    assert files_holding(github.token, home) == [] and github.token not in caplog.text


def test_a_new_source_is_waited_for_beyond_its_first_file(github, data, monkeypatch):
    monkeypatch.setattr(library, "RESYNC_SECONDS", 0)
    for name in "ab":
        github.put(f"{name}.db", data(name, f"fact {name}"))
    reports = []

    def once_the_question_has_waited(normally):
        reports.clear()
        wait_for(lambda: len(reports) > 1)
        return normally()

    github.fail("objects", once_the_question_has_waited, after=1)
    with connect(**github.settings) as ask:
        _, notes = ask.knowledge.library.current(math.inf, lambda *report: reports.append(report))
        assert (notes, len(ask.found("fact"))) == ([], 2)


def test_an_unchanged_release_costs_only_304s(github, data):
    github.put("a.db", data("a", "fact a"))
    sync(github)
    github.seen.clear()
    assert sync(github)[1] == ["fact a"]
    assert [seen.status for seen in github.seen] == [304, 304]


def test_a_file_after_a_full_page_is_noticed(github, data):
    for number in range(100):
        github.put(f"{number}.txt", b"")
    sync(github)
    github.put("a.db", data("a", "fact a"))
    assert sync(github)[1] == ["fact a"]


def test_news_and_removals_need_no_restart(github, data):
    github.put("a.db", data("a", "fact one"))
    gone = github.put("b.db", data("b", "fact gone"))
    with connect(**github.settings, CODECAIRN_SYNC_SECONDS=0.1) as ask:
        assert len(ask.found("fact")) == 2
        github.assets.remove(gone)
        github.put("a.db", data("a", "fact two", at=APRIL))
        wait_for(lambda: ask.found("fact") == ["fact two"])


def test_a_renamed_repository_and_another_tag(github, data):
    github.tag = "kb/v2"
    github.put("a.db", data("a", "fact a"))
    assert "release `knowledge-base` exists" in sync(github)[0].problem
    assert sync(github, CODECAIRN_REPO="team/old-name", CODECAIRN_RELEASE_TAG="kb/v2")[1] == [
        "fact a"
    ]


def test_a_passing_failure_is_tried_again(github, data):
    github.put("a.db", data("a", "fact a"))
    github.fail("tags", Reply(502))
    github.fail("objects", lambda normally: normally()._replace(cut=True))
    state, facts = sync(github)
    assert (state.state, facts) == ("ok", ["fact a"])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda normally: normally()._replace(cut=True),
        lambda normally: normally()._replace(body=normally().body[:100]),
        lambda normally: normally()._replace(body=normally().body.replace(b"two", b"owt")),
        lambda normally: Reply(500),
    ],
    ids=["cut", "short", "altered", "500"],
)
def test_a_failed_download_leaves_the_cached_file_and_the_others(github, data, spoil):
    github.put("a.db", data("a", "fact one"))
    sync(github)
    asset = github.put("a.db", data("a", "fact two"))
    github.put("b.db", data("b", "fact b"))
    github.fail(f"objects GET /assets/{asset.id}", spoil, times=3)
    state, facts = sync(github)
    assert (state.state, facts) == ("cached", ["fact b", "fact one"])
    assert "a.db" in state.problem
    assert sync(github)[1] == ["fact b", "fact two"]


def test_a_bad_file_never_replaces_a_good_one_and_is_fetched_once(github, data):
    github.put("a.db", data("a", "fact one"))
    sync(github)
    github.put("a.db", data("a", "fact two")[:9000])
    github.put("big.db", bytes(300_000))
    for _ in range(2):
        state, facts = sync(github, CODECAIRN_KB_MAX_MB=0.2)
        assert facts == ["fact one"]
        assert "a.db is corrupt" in state.problem
        assert "big.db is too large" in state.problem
    assert github.count("objects") == 2


def test_the_cache_answers_offline(github, data):
    github.put("a.db", data("a", "fact a"))
    sync(github)
    github.__exit__()
    with connect(**github.settings) as ask:
        assert ask.found("fact") == ["fact a"]
        wait_for(lambda: "github:team/kb: the request to GitHub failed" in ask.notes())
        assert ask.knowledge.source_states()[0].state == "cached"


@pytest.mark.parametrize(
    "limit",
    [
        Reply(429, headers={"Retry-After": "600"}),
        lambda _: Reply(
            403,
            headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": f"{time.time() + 600:.0f}"},
        ),
        Reply(403, {"message": "You have exceeded a secondary rate limit"}),
    ],
)
def test_no_request_is_sent_during_a_rate_limit_even_after_a_restart(github, limit):
    github.fail("api", limit)
    for _ in range(2):
        with connect(**github.settings, CODECAIRN_REPO="team/kb,team/other") as ask:
            assert [s.state for s in ask.knowledge.sync().sources] == ["rate_limited"] * 2
    assert len(github.seen) == 1


def test_syncing_resumes_when_the_limit_ends(github, data):
    github.put("a.db", data("a", "fact a"))
    github.fail("api", Reply(429, headers={"Retry-After": "1"}))
    with connect(**github.settings) as ask:
        wait_for(lambda: ask.found("fact"))


def test_a_private_cache_is_shown_only_to_a_token_that_could_read_it(github, data):
    github.put("a.db", data("a", "fact a"))
    assert sync(github)[1] == ["fact a"]
    for token in ("", "wrong"):
        state, facts = sync(github, GITHUB_TOKEN=token)
        assert (state.state, facts) == ("unavailable", [])
    github.token = "rotated"
    assert sync(github)[1] == ["fact a"]
    assert github.count("objects") == 1


def test_a_next_page_on_another_host_gets_no_token(github):
    elsewhere = {"Link": f'<{github.urls["objects"]}/more>; rel="next"'}
    github.fail("7/assets", Reply(200, [], elsewhere))
    sync(github)
    assert [seen.authorization for seen in github.seen if seen.host == "objects"] == [""]


def test_mistyped_settings_are_explained(github):
    assert "owner/repo" in sync(github, CODECAIRN_REPO="kb")[0].problem
    assert "stray characters" in sync(github, GITHUB_TOKEN="a\nb")[0].problem
    github.fail("tags", Reply(200, b"<html>Sign in to the proxy"))
    assert "not one of GitHub's API" in sync(github)[0].problem


def test_publishing_creates_the_release_and_merges_with_it(github, publish):
    github.has_release = False
    publish("PR-1", "fact one")
    assert publish("PR-2", "fact two").facts == 2
    assert [asset.name for asset in github.assets] == ["shop.db"]
    assert sync(github)[1] == ["fact one", "fact two"]


def test_publishing_needs_a_token(github, publish):
    github.token = ""
    with pytest.raises(SourceUnavailable, match="write access"):
        publish("PR-1", "fact one")


@pytest.mark.parametrize(
    ("step", "after", "times"),
    [("uploads", 0, 9), ("PATCH", 0, 9), ("PATCH", 1, 3), ("PATCH", 1, 9), ("objects", 0, 3)],
)
def test_a_failed_publication_leaves_the_previous_file_usable(github, publish, step, after, times):
    publish("PR-1", "fact one")
    github.fail(step, Reply(502), times, after)
    with pytest.raises(SourceUnavailable, match="was not published"):
        publish("PR-2", "fact two")
    github.faults.clear()
    assert sync(github)[1] == ["fact one"]
    publish("PR-3", "fact three")
    assert sync(github)[1] == ["fact one", "fact three"]
    assert [asset.name for asset in github.assets] == ["shop.db"]


@pytest.mark.parametrize("step", ["objects", "uploads", "PATCH"])
def test_a_publisher_who_comes_between_loses_nothing(github, publish, data, step):
    publish("PR-1", "fact one")

    def rival_first(normally):
        github.put("shop.db", data("shop", "fact rival", module_id="PR-2"))
        return normally()

    github.fail(step, rival_first)
    publish("PR-3", "fact three")
    assert sync(github)[1] == ["fact rival", "fact three"]
    assert [asset.name for asset in github.assets] == ["shop.db"]


def test_a_corrupt_or_newer_published_file_is_not_written_over(github, publish, tmp_path):
    publish("PR-1", "fact one")
    newer = tmp_path / "newer.db"
    newer.write_bytes(github.data("shop.db"))
    sql(newer, "UPDATE codecairn_meta SET value = '99'")
    for content, words in ((b"junk", "left as it is"), (newer.read_bytes(), "Upgrade codecairn")):
        github.put("shop.db", content)
        with pytest.raises(InvalidFile, match=words):
            publish("PR-2", "fact two")
        assert github.data("shop.db") == content
    assert sync(github)[1] == ["fact one"]


@pytest.mark.parametrize("step", ["uploads", "PATCH"])
def test_the_reason_for_a_422_is_shown(github, publish, step):
    publish("PR-1", "fact one")
    causes = [{"code": "custom", "message": f"rule violations for {github.token} at /x?sig=abc"}]
    github.fail(step, Reply(422, {"message": "Validation Failed", "errors": causes}), times=9)
    with pytest.raises(
        SourceUnavailable, match=r"422 \(Validation Failed; rule violations for at\)"
    ):
        publish("PR-2", "fact two")
    assert sync(github)[1] == ["fact one"]


def tags(github):
    return [edition["tag_name"] for edition in github.editions.values()]


@pytest.mark.parametrize("exists", [True, False])
def test_with_immutable_releases_each_version_has_its_own(github, publish, data, exists):
    github.immutable, github.has_release = True, exists
    if exists:
        github.put("shop.db", data("shop", "fact before", module_id="PR-0"))
    publish("PR-1", "fact one")
    publish("PR-2", "fact two")
    assert tags(github) == ["knowledge-base--shop-db--2"]
    assert sync(github)[1] == ["fact before"] * exists + ["fact one", "fact two"]
    github.editions.clear()
    publish("PR-3", "fact three")
    assert sync(github)[1] == ["fact before"] * exists + ["fact three"]


@pytest.mark.parametrize("step", ["POST /repos/team/kb/releases$", "uploads", "PATCH"])
def test_a_failure_or_a_rival_loses_no_immutable_file(github, publish, step):
    github.immutable = True
    publish("PR-1", "fact one")
    github.fail(step, Reply(502), times=3)
    with pytest.raises(SourceUnavailable, match="was not published"):
        publish("PR-2", "fact two")
    assert (sync(github)[1], len(tags(github))) == (["fact one"], 1)
    github.fail(step, lambda normally: publish("PR-3", "fact rival") and normally())
    publish("PR-4", "fact two")
    assert (sync(github)[1], len(tags(github))) == (["fact one", "fact rival", "fact two"], 1)


def test_the_proxy_is_the_connections_own(github, data, monkeypatch):
    # The stand-in answers a request for a whole address too, so it serves as the proxy.
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    monkeypatch.setenv("no_proxy", "")
    github.put("a.db", data("a", "fact a"))
    github.redirects = False
    assert sync(github, HTTP_PROXY=github.urls["api"])[1] == ["fact a"]
    assert all(seen.path.startswith("http://") for seen in github.seen)
    assert sync(github, HTTP_PROXY="127.0.0.1:9", NO_PROXY="127.0.0.1")[0].state == "ok"
