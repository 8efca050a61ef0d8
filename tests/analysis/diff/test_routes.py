import pytest

APP = """\
from flask import Flask, url_for
app = Flask(__name__)
@app.post("/api/recipes/duplicate")
def duplicate(): ...
@app.post("/api/recipes/<slug>")
def update(slug): ...
"""
FILES = {
    "app.py": APP,
    "links.py": 'from flask import url_for\ndef link(): return url_for("duplicate")\n',
    "web.ts": 'export const copy = () => fetch("/api/recipes/duplicate", { method: "POST" });\n',
}


def broken(result):
    return {row["file"]: row["problem"] for row in result["broken"]}


@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("/duplicate", "/copy", "POST /api/recipes/copy"),
        ("post", "put", "PUT /api/recipes/duplicate"),
        ("/api/recipes/d", "/recipes/d", "POST /recipes/duplicate"),
    ],
)
def test_a_changed_path_or_method_breaks_requests(diff, old, new, now):
    result = diff(FILES, {"app.py": APP.replace(old, new, 1)})
    problem = f"The route `POST /api/recipes/duplicate` is gone: it is now `{now}`"
    assert broken(result) == {"web.ts": problem}


def test_a_changed_name_breaks_only_those_that_use_it(diff):
    result = diff(FILES, {"app.py": APP.replace('duplicate")', 'duplicate", endpoint="copy")')})
    assert broken(result) == {"links.py": "The route `duplicate` is gone: it is now `copy`"}


def test_a_deleted_file_takes_its_routes_with_it(diff):
    assert broken(diff(FILES, {"app.py": None})).keys() == {"links.py", "web.ts"}


def test_clients_that_follow_and_tests_that_expect_a_refusal_are_not_broken(diff):
    changed = {path: text.replace("/duplicate", "/copy") for path, text in FILES.items()}
    changed["test_app.py"] = (
        "def test_gone(client):\n"
        "    assert client.post('/api/recipes/duplicate').status_code == 404\n"
    )
    assert not diff(FILES, changed)["broken"]


def test_a_renamed_parameter_breaks_nothing(diff):
    files = FILES | {"web.ts": "axios.post(`/api/recipes/${id}`);\n"}
    assert not diff(files, {"app.py": APP.replace("slug", "name")})["broken"]
