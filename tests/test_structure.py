"""What one language needs belongs to its pack, its ecosystem or its framework."""

import ast
from pathlib import Path

from codecairn.languages.registry import packs

SOURCE = Path(__file__).parents[1] / "server/codecairn"
#: These are also the names of formats that the product itself reads or writes.
FORMATS = {"html", "json", "markdown", "properties", "r"}
#: It repeats a stored digest exactly as the first release made it.
FROZEN = "memory/anchors/first_fingerprint.py"


def nodes(*, inside="", outside):
    for file in SOURCE.rglob("*.py"):
        path = file.relative_to(SOURCE).as_posix()
        if path.startswith(inside) and not path.startswith(outside):
            yield from ((path, node) for node in ast.walk(ast.parse(file.read_bytes())))


def is_language(node):
    return isinstance(node, ast.Constant) and node.value in packs() and node.value not in FORMATS


def test_shared_code_names_no_language():
    shared = nodes(outside=("languages/", "ecosystems/", "frameworks/", FROZEN))
    assert [(path, node.lineno) for path, node in shared if is_language(node)] == []


def test_the_kits_never_ask_which_language_they_have():
    kits = nodes(inside=("languages/", "frameworks/kit/"), outside="languages/packs/")
    asking = [
        (path, node.lineno)
        for path, node in kits
        if isinstance(node, ast.Compare | ast.MatchValue) and any(map(is_language, ast.walk(node)))
    ]
    assert asking == []
