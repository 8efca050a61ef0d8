import pytest

from codecairn.base.errors import NoProject
from codecairn.tools.calling import call_tool
from codecairn.workspace.session import Session
from support.platforms import posix_only
from support.projects import make_repository, write_files


@posix_only
def test_one_workspace_serves_every_spelling_of_a_root(host, root, tmp_path):
    make_repository(root, {"src/a.py": ""})
    (tmp_path / "link").symlink_to(root)
    sessions = [
        Session(host, tmp_path / "link"),
        Session(host, cwd=root / "src"),
        Session(host, environment={"MPM_PROJECT_ROOT": str(root)}, cwd=tmp_path),
        Session(host, root, {"CODECAIRN_ROOT": str(tmp_path)}),
    ]
    assert {session.workspace() for session in sessions} == {sessions[0].workspace()}
    assert sessions[0].workspace().root == root


def test_a_homeless_session_follows_the_only_editor(host, home, root, tmp_path):
    session = Session(host, cwd=home)
    with pytest.raises(NoProject, match="never indexed"):
        session.workspace()
    editor = host.attach(root, "editor")
    assert session.workspace() is editor.workspace
    other = host.attach(write_files(tmp_path / "other", {}), "editor")
    with pytest.raises(NoProject, match="several open"):
        session.workspace()
    editor.close()
    assert session.workspace() is other.workspace


def test_a_wrong_root_is_never_replaced_by_the_editors(host, root):
    host.attach(root, "editor")
    with pytest.raises(NoProject, match="is not a folder"):
        Session(host, root / "missing").workspace()


def test_binding_moves_one_session_and_a_refusal_moves_none(host, session, home, root, tmp_path):
    other = write_files(tmp_path.resolve() / "other", {})
    first, neighbour = session.workspace(), Session(host, root, name="neighbour")
    assert neighbour.workspace() is first
    with pytest.raises(NoProject):
        session.bind(str(home))
    assert session.workspace() is first
    assert session.bind(str(other)).root == session.workspace().root == other
    assert host.clients(first, "agent") == ["neighbour"]


def test_clients_are_announced_and_only_unheld_workspaces_are_dropped(host, session, root):
    editor = host.attach(root, "editor", "vim")
    workspace, seen = editor.workspace, []
    workspace.subscribe(lambda event: seen.append((event, host.clients(workspace, "agent"))))
    session.workspace()
    session.introduce("claude")
    session.close()
    assert seen == [("clients", ["agent"]), ("clients", ["claude"]), ("clients", [])]

    closed = []
    workspace.part(lambda _: type("Part", (), {"close": lambda _: closed.append(True)})())
    host.drop_idle(0)
    editor.close()
    host.drop_idle(1000)
    assert closed == []
    host.drop_idle(0)
    assert closed == [True]
    assert host.attach(root, "editor").workspace is not workspace


def test_a_shell_question_waits_for_the_whole_index(host, root, monkeypatch):
    monkeypatch.setattr("codecairn.index.live.PATIENCE_SECONDS", 0)
    write_files(root, {f"m{n}.py": "def twin(): ...\n" for n in range(60)})
    found = call_tool(Session(host, root, kind="shell"), "code_search", {"query": "twin"})
    assert (found.total, found.notes) == (60, ())
