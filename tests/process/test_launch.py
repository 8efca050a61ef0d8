"""What a launch leaves undone, seen in a fresh interpreter."""

import subprocess
import sys
import time

from codecairn.files.watch.stamps import stamp_at
from support.clients import run_cli, wait_for

SDK = """
import sys
from codecairn.mcp import sdk
sdk._FOR_HTTP += {more}
sdk.load_sdk()
import codecairn.mcp.connection
print(sorted({{"mcp.client", "starlette", "uvicorn", "httpx2"}} & sys.modules.keys()))

from mcp import Client
from mcp.server import MCPServer
from mcp.server.lowlevel import server
import starlette.routing
assert type(server.Route("/", print)) is starlette.routing.Route
"""
SEARCH = """
import os, sys
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session
host = Host()
print([row.name for row in Session(host, cwd=os.getcwd()).code.search("total").matches])
print([name for name in ("python", "rust") if f"codecairn.languages.packs.{name}" in sys.modules])
host.close()
"""


def python(code, cwd=None):
    done = subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_sdk_comes_without_its_clients_and_http_until_they_are_used():
    done = python(SDK.format(more=()))
    assert (done.stdout, done.stderr) == ("[]\n", "")


def test_an_sdk_that_needs_what_was_put_off_is_imported_whole():
    done = python(SDK.format(more=("mcp.shared.context",)))
    assert "mcp.client" in done.stdout
    assert "imported whole" in done.stderr


def test_a_search_from_a_saved_index_imports_only_the_language_that_it_meets(root):
    (root / "cart.py").write_text("def total(): ...\n")
    (root / "words.po").write_text("")
    # A file that was read just after it was written is read again at the next start.
    wait_for(lambda: not stamp_at(root / "cart.py").is_racy(time.time_ns()))
    run_cli("index", cwd=root)
    assert python(SEARCH, root).stdout == "['total']\n['python']\n"
