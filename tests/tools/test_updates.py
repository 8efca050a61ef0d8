import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from codecairn.knowledge.settings import read_settings
from codecairn.workspace import updates


def check_update(environment):
    return updates.check_update(environment, read_settings(environment, Path()))


def release(tag):
    return 200, {}, json.dumps({"tag_name": tag, "html_url": "http://127.0.0.1/release"})


@pytest.mark.parametrize(
    ("reply", "status", "message"),
    [
        (release("v1.10.0"), "update_available", "latest release is 1.10.0"),
        (release("1.9"), "up_to_date", "This is 1.9.0"),
        (release("codecairn-1.2.0"), "up_to_date", "latest release is 1.2.0"),
        (release("nightly"), "no_release", "no version number"),
        ((404, {}, "{}"), "no_release", "no published release"),
        ((403, {"x-ratelimit-remaining": "0"}, "{}"), "rate_limited", "in a minute"),
        ((429, {"retry-after": "150"}, ""), "rate_limited", "in 3 minutes"),
        ((403, {}, "{}"), "unreachable", "answered 403"),
        ((200, {}, "<html>sign in</html>"), "unreachable", "not one of GitHub's API"),
    ],
)
def test_each_answer_of_github_gets_a_plain_one(monkeypatch, reply, status, message):
    monkeypatch.setattr("codecairn.workspace.updates.__version__", "1.9.0")
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, self.headers["Authorization"]))
            self.send_response(reply[0])
            for header in reply[1].items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply[2].encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        api = f"http://127.0.0.1:{server.server_port}/api/v3/"
        answer = check_update(
            {"GITHUB_API_URL": api, "CODECAIRN_UPDATE_REPO": " me/tool.js ", "GH_TOKEN": "unused"}
        )
    assert answer.status == status and message in answer.message
    assert requests == [("/api/v3/repos/me/tool.js/releases/latest", None)]


@pytest.mark.parametrize(
    ("repo", "api", "status"),
    [
        ("", "http://127.0.0.1:9", "not_configured"),
        ("me/..", "http://127.0.0.1:9", "not_configured"),
        ("me/tool", "http://127.0.0.1:9", "unreachable"),
        ("me/tool", "not a URL", "unreachable"),
    ],
)
def test_unset_and_offline(repo, api, status):
    assert check_update({"CODECAIRN_UPDATE_REPO": repo, "GITHUB_API_URL": api}).status == status
