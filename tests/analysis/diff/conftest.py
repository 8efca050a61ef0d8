import pytest
from msgspec import to_builtins

from codecairn.tools.calling import call_tool
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session
from support.projects import make_repository, write_files


@pytest.fixture
def session(root):
    host = Host()
    yield Session(host, root, environment={})
    host.close()


@pytest.fixture
def diff(root, session):
    """Commits `before`, writes `after`, and asks."""

    def ask(before=None, after=None, **arguments):
        if before is not None:
            make_repository(root, before)
        write_files(root, after or {})
        return to_builtins(call_tool(session, "diff_impact", arguments))

    return ask
