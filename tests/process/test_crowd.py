"""Many clients at once, while the files or the server change under them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from support.clients import RawClient, kill_server, server_pid, wait_for
from support.projects import commit, git, make_repository

FILES = 2000


def version(name: str) -> dict[str, str]:
    text = "from base import shared\n\ndef {}():\n    shared()\n"
    return {f"p{n % 40}/m{n}.py": text.format(f"{name}_{n}") for n in range(FILES)}


def test_eight_agents_and_two_editors_ask_through_a_large_checkout(root):
    make_repository(root, {"base.py": "def shared(): ...\n", **version("before")})
    commit(root, version("after"))
    done = threading.Event()

    def keep_asking(client: RawClient) -> None:
        while True:
            if client.is_lsp:
                assert client.request("workspace/symbol", query="shared")
            else:
                assert client.call("code_search", query="shared")["matches"]
            if done.wait(0.1):
                return

    with ExitStack() as stack:
        modes = ["--mcp"] * 8 + ["--lsp"] * 2
        clients = [stack.enter_context(RawClient(mode, cwd=root)) for mode in modes]
        for client in clients:
            client.initialize()
        agent = clients[0]
        agent.call("index_status", wait=True)
        with ThreadPoolExecutor(len(clients)) as pool:
            askers = [pool.submit(keep_asking, client) for client in clients[1:]]
            try:
                git(root, "checkout", "--quiet", "HEAD~1")
                agent.call("index_status", wait=True)
            finally:
                done.set()
        assert [asker.exception() for asker in askers] == [None] * 9
        found = [agent.call("code_search", query="before_", scope=f"p{n}") for n in range(40)]
        assert sum(result["total"] for result in found) == FILES
        assert agent.call("code_impact", symbol_name="shared")["total_callers"] == FILES


def test_every_request_gets_exactly_one_reply_across_crashes():
    with RawClient() as client:
        client.initialize()
        asked = []
        for _ in range(2):
            pid = wait_for(server_pid)
            for turn in range(60):
                asked.append(client.begin("tools/call", name="check_update"))
                asked.append(client.begin("ping"))
                if turn == 30:
                    kill_server(pid)
            wait_for(lambda killed=pid: server_pid() not in (None, killed), "another server")
            replies = [client.reply_to(request) for request in asked]
            assert all("result" in reply for reply in replies[1::2])
            asked.clear()
        assert client.call("check_update")["status"] == "not_configured"
        assert client.passed_over == []
