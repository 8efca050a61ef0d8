"""Building, publishing, syncing and asking, against Azurite."""

import logging
import os
from contextvars import copy_context
from urllib.parse import unquote

import pytest
from azure.core.exceptions import ClientAuthenticationError

from codecairn.base.environment import adopt_environment
from codecairn.knowledge.publish.layering import Update, publish
from codecairn.knowledge.sync.remotes.azure import AzureContainer
from codecairn.knowledge.sync.remotes.azure_login import AzureLogin
from codecairn.knowledge.values import Contents
from support.azurite import running_azurite, write_az
from support.clients import mcp_client, run_cli, stop_any_server, wait_for
from support.github import Reply
from support.knowledge_files import APRIL, connect, foreign_file, module
from support.platforms import posix_only
from support.projects import files_holding, make_repository, write_files

clients = pytest.mark.clients


@pytest.fixture(scope="module")
def azurite(tmp_path_factory):
    with running_azurite(tmp_path_factory.mktemp("azurite")) as server:
        yield server


@pytest.fixture(autouse=True)
def az(tmp_path, monkeypatch):
    """Signs the stand-in `az` in for so many seconds. It starts signed out."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    write_az(folder, None)
    return lambda lifetime: write_az(folder, lifetime)


@pytest.fixture
def put(tmp_path):
    def upload(container, name, summary, **more):
        path = foreign_file(
            tmp_path / "made.db", name.removesuffix(".db"), module("m", summary, **more)
        )
        container.upload_blob(name, path.read_bytes(), overwrite=True)

    return upload


def sync(settings):
    with connect(**settings) as ask:
        (state,) = ask.knowledge.sync().sources
        return state, sorted(ask.found("fact"))


@clients
@pytest.mark.parametrize("way", ["sas", "login", "public"])
def test_from_a_clone_to_an_agent(azurite, az, root, home, way):
    container = azurite.container(public=way == "public")
    make_repository(root, {"pay.py": "MAX_RETRIES = 3\n"}, origin="git@example.invalid:t/shop.git")
    writing = azurite.settings(container, "" if way == "login" else azurite.sas(container, "rcw"))
    reading = azurite.settings(container, azurite.sas(container, "rl") if way == "sas" else "")
    az(3600 if way == "login" else None)
    for _ in range(2):
        done = run_cli("kb", "publish", cwd=root, env=writing)
        assert done.returncode == 0, done.stderr
    with mcp_client("--mcp-only", env=reading) as agent:
        (found,) = agent.call("search_codebase", query="retries")["facts"]
    assert (found["repo"], found["summary"]) == ("shop", "MAX_RETRIES is `3`")
    assert files_holding("sig=", home) == []


@clients
@pytest.mark.parametrize("order", [1, -1], ids=["signed in first", "signed out first"])
def test_clients_of_one_server_each_have_their_own_login(azurite, put, root, tmp_path, order):
    container = azurite.container()
    put(container, "a.db", "fact private")
    (signed_in := tmp_path / "signed-in").mkdir()
    write_az(signed_in, 3600)
    # Like the real one, this `az` finds its sign-in through the environment.
    (tmp_path / "bin/az").write_text('#!/bin/sh\nexec "$AZURE_CONFIG_DIR/az" "$@"\n')
    for folder, count in [(signed_in, 1), (tmp_path / "signed-out", 0)][::order]:
        own = azurite.settings(container) | {"AZURE_CONFIG_DIR": str(folder)}
        with mcp_client("--mcp", cwd=root, env=own) as agent:
            assert len(agent.call("search_codebase", query="fact")["facts"]) == count
    stop_any_server()


@pytest.mark.parametrize(
    ("output", "tenant", "token"),
    [
        ('{"accessToken": "%s", "expires_on": 9}', None, "mine"),
        ('{"accessToken": "%s", "expiresOn": "2026-01-01 10:00:00.000000"}', "a-1", "minea-1"),
        ('{"accessToken": "%s", "expires_on": 9}', "a&b", None),
        ("Sign in, %s", None, None),
        ('["%s"]', None, None),
        ('{"accessToken": "%s", "expires_on": [9]}', None, None),
    ],
)
@posix_only
def test_az_is_the_clients_and_runs_in_its_environment(tmp_path, output, tenant, token):
    own = write_files(tmp_path / "own", {"az": f"#!/bin/sh\nprintf '{output}' \"$WHO$8\"\n"})
    (own / "az").chmod(0o755)
    client = copy_context()
    client.run(adopt_environment, {"PATH": str(own), "WHO": "mine"})
    login = client.run(AzureLogin)
    if token:
        assert login.get_token(tenant_id=tenant).token == token
    else:
        with pytest.raises(ClientAuthenticationError, match=r"^`az` gave no token$"):
            login.get_token(tenant_id=tenant)


@clients
def test_a_refused_way_falls_through_to_the_next(azurite, az, put):
    private, public = azurite.container(), azurite.container(public=True)
    put(private, "a.db", "fact private")
    put(public, "a.db", "fact public")
    az(-60)
    assert sync(azurite.settings(public, azurite.sas(public, "rl", hours=-1)))[1] == ["fact public"]
    expired = azurite.settings(private, azurite.sas(private, "rl", hours=-1))
    state, facts = sync(expired)
    assert (state.state, facts) == ("unavailable", [])
    assert all(way in state.problem for way in ("the SAS", "`az login` token", "public access"))
    assert "sig=" not in state.problem
    az(3600)
    assert sync(expired)[1] == ["fact private"]


@clients
def test_odd_names_pages_and_bad_blobs(azurite, put, monkeypatch):
    container = azurite.container()
    for number, name in enumerate(["team/a.db", "b #1 100%.db", "库存.db"]):
        put(container, name, f"fact {number}")
    container.upload_blob("junk.db", b"junk")
    container.upload_blob("empty.db", b"")
    container.upload_blob("notes.txt", b"text")
    # The service pages at 5,000.
    listing = type(container).list_blobs
    monkeypatch.setattr(type(container), "list_blobs", lambda c: listing(c, results_per_page=2))
    state, facts = sync(azurite.settings(container, azurite.sas(container, "rl")))
    assert facts == ["fact 0", "fact 1", "fact 2"]
    assert "junk.db is not a knowledge base" in state.problem
    assert sync(azurite.settings(container))[1] == []


@clients
def test_only_a_changed_blob_is_fetched_again(azurite, put, monkeypatch):
    container = azurite.container(public=True)
    put(container, "a.db", "fact one")
    put(container, "b.db", "fact b")
    fetched, download = [], AzureContainer.download
    monkeypatch.setattr(
        AzureContainer, "download", lambda s, f, t: fetched.append(f.name) or download(s, f, t)
    )
    with connect(**azurite.settings(container), CODECAIRN_SYNC_SECONDS=0.1) as ask:
        assert len(ask.found("fact")) == 2
        put(container, "a.db", "fact two", at=APRIL)
        wait_for(lambda: ask.found("two"))
    assert fetched == ["a.db", "b.db", "a.db"]
    container.delete_container()
    state, facts = sync(azurite.settings(container))
    assert (state.state, facts) == ("cached", ["fact b", "fact two"])


@clients
@pytest.mark.parametrize("exists", [True, False])
def test_an_upload_never_overwrites_what_it_did_not_read(azurite, put, exists):
    container = azurite.container()
    settings = azurite.settings(container, azurite.sas(container, "rcwl"))
    if exists:
        put(container, "a.db", "fact first")
    rivals = ["fact rival"]

    class Overtaken(AzureContainer):
        def upload(self, *arguments):
            while rivals:
                put(container, "a.db", rivals.pop())
            super().upload(*arguments)

    with connect(**settings) as ask:
        store = Overtaken(container.url, ask.knowledge.settings)
    publish(store, "a.db", Update(Contents()), 1 << 20)
    assert sync(settings)[1] == ["fact rival"]


def test_a_sas_follows_no_redirect_and_appears_in_no_note(github):
    # Any loopback server will do for one that redirects, fails or throttles.
    settings = {"CODECAIRN_AZURE_URL": f"{github.urls['api']}/team/kb?sv=1&sig=hidden"}
    elsewhere = Reply(307, headers={"Location": f"{github.urls['objects']}/team/kb"})
    for reply, times, expected in (
        (elsewhere, 1, "unavailable"),
        (Reply(500), 3, "unavailable"),
        (Reply(429, headers={"Retry-After": "600"}), 1, "rate_limited"),
    ):
        github.fail("api", reply, times)
        state, _ = sync(settings)
        assert state.state == expected
        assert f"answered {reply.status}" in state.problem or expected == "rate_limited"
        assert "hidden" not in repr(state)
    assert (github.count("^api"), github.count("^objects")) == (5, 0)


@pytest.mark.parametrize(
    ("variable", "value", "sources"),
    [
        ("AZURE_URL", "{api}/team/kb?sv=1&spr=https,http&sig=hidden", 1),
        ("AZURE_URL", "{api}/team/kb?sig=hidden&spr=https,http,{api}/team/b?sig=hidden", 2),
        ("AZURE_URL", "{api}/team/kb&sig=hidden", 1),
        ("AZURE_URL", "{api}/team/kb,sv=1&sig=hidden", 2),
        ("AZURE_URL", "AccountName=team;AccountKey=hidden", 1),
        ("REPO", "{api}/team/kb?spr=https,http&sig=hidden", 1),
        ("REPO", "hidden", 1),
        ("DB_PATH", "absent.db,{api}/team/kb?spr=https,http&sig=hidden", 1),
    ],
)
def test_no_signature_is_shown_logged_or_stored(github, home, caplog, variable, value, sources):
    caplog.set_level(logging.DEBUG)
    # A header that does not parse makes urllib3 log the whole address as a warning.
    github.fail("api", Reply(403, headers={"Bad Header": "x"}), times=99)
    with connect(**{f"CODECAIRN_{variable}": value.format(api=github.urls["api"])}) as ask:
        synced = ask.knowledge.sync()
        told = [repr(synced), ask.notes(), repr(ask.knowledge.settings)]
    assert len(synced.sources) == sources
    assert "hidden" not in " ".join([*told, *map(str, home.rglob("*")), caplog.text])
    assert files_holding("hidden", home) == []
    if value.startswith("{api}/team/kb?sv") and variable == "AZURE_URL":
        assert "spr=https,http&sig=hidden" in unquote(github.seen[0].path)
