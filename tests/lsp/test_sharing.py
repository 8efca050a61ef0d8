"""An editor and an agent, launched separately, see one index."""

from pathlib import Path

from lsprotocol import types

from support.clients import RawClient, mcp_client, wait_for
from support.editors import lsp_client
from support.projects import make_repository, write_files

SAVED = "def saved():\n    pass\n"
TYPED = SAVED + "def typed_only():\n    pass\n"


def found(agent: object, name: str) -> list[tuple[str, int, bool]]:
    matches = agent.call("code_search", query=name)["matches"]
    return [(m["file"], m["line"], m.get("unsaved", False)) for m in matches if m["name"] == name]


def test_unsaved_text_is_found_by_the_next_search_and_gone_after_close(root: Path) -> None:
    make_repository(root, {"a.py": SAVED})
    with lsp_client(root) as editor, mcp_client("--mcp", cwd=root) as agent:
        editor.open("a.py")
        editor.settle()
        assert found(agent, "saved") == [("a.py", 1, False)]
        for number in range(30):
            editor.type("a.py", f"{SAVED}def typed_{number}():\n    pass\n")
            editor.settle()
            assert found(agent, f"typed_{number}") == [("a.py", 3, True)]
        editor.close("a.py")
        editor.settle()
        assert found(agent, "typed_29") == []
        assert found(agent, "saved") == [("a.py", 1, False)]


def test_saving_an_agents_write_a_rename_and_leaving(root: Path) -> None:
    write_files(root, {"a.py": SAVED})
    with RawClient("--mcp", cwd=root) as agent:
        agent.initialize()
        with lsp_client(root) as editor:
            editor.open("a.py")
            editor.type("a.py", TYPED)
            write_files(root, {"a.py": TYPED})
            editor.notify(types.TEXT_DOCUMENT_DID_SAVE, **editor.document("a.py"))
            editor.settle()
            assert found(agent, "typed_only") == [("a.py", 3, False)]

            write_files(root, {"a.py": "def by_agent(): ...\n"})
            assert found(agent, "by_agent") == [("a.py", 1, False)]

            editor.type("a.py", "def by_agent(): pass\n")
            (root / "a.py").rename(root / "b.py")
            rename = {"oldUri": editor.uri("a.py"), "newUri": editor.uri("b.py")}
            editor.notify(types.WORKSPACE_DID_RENAME_FILES, files=[rename])
            editor.open("new/c.py", TYPED)
            editor.settle()
            assert found(agent, "by_agent") == [("b.py", 1, False)]
            assert found(agent, "typed_only") == [("new/c.py", 3, True)]
        assert found(agent, "typed_only") == []


def test_an_agent_at_the_top_level_sees_the_buffers_of_a_subfolder(root: Path) -> None:
    make_repository(root, {"api/a.py": SAVED})
    with lsp_client(root / "api") as editor, RawClient("--mcp", cwd=root / "api") as agent:
        editor.open("a.py", TYPED)
        editor.settle()
        agent.initialize()
        assert found(agent, "typed_only") == [("api/a.py", 3, True)]


def test_indexing_shows_as_progress_and_agents_show_in_the_status(root: Path) -> None:
    write_files(root, {"a.py": SAVED})
    with lsp_client(root, status=True) as editor, RawClient("--mcp", cwd=root) as agent:
        steps = editor.heard[types.PROGRESS]
        wait_for(lambda: steps and steps[-1]["value"]["kind"] == "end")
        assert steps[0]["value"]["title"] == "Indexing project"
        (created,) = editor.heard[types.WINDOW_WORK_DONE_PROGRESS_CREATE]
        assert {step["token"] for step in steps} == {created["token"]}
        agent.initialize("helper")
        agent.call("index_status")
        sent = editor.heard["codecairn/status"]
        wait_for(lambda: sent[-1]["projects"][0]["agents"] == ["helper"])
        project = sent[-1]["projects"][0]
        assert (project["state"], project["files"]) == ("ready", 1)
        assert project["editors"] == ["test editor"]


def test_workspace_folders_come_and_go(root: Path) -> None:
    write_files(root, {"one/a.py": "def shared_one(): ...", "two/b.py": "def shared_two(): ..."})
    with lsp_client(root / "one") as editor:

        def change(**event: list[str]) -> list[str]:
            folders = {
                key: [{"uri": (root / name).as_uri(), "name": name} for name in event.get(key, [])]
                for key in ("added", "removed")
            }
            editor.notify(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, event=folders)
            return [s["name"] for s in editor.request(types.WORKSPACE_SYMBOL, query="shared")]

        assert change(added=["two", "absent"]) == ["shared_one", "shared_two"]
        assert "is not a folder" in editor.heard[types.WINDOW_SHOW_MESSAGE][0]["message"]
        search = {"name": "code_search", "arguments": {"query": "shared"}}
        answer = editor.request("codecairn/tool", root=(root / "two/b.py").as_uri(), **search)
        assert [match["file"] for match in answer["matches"]] == ["b.py"]
        assert change(removed=["one"]) == ["shared_two"]
