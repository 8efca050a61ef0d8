"""Rename as a workspace edit."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.clients import wait_for
from support.editors import lsp_client
from support.projects import write_files

FILES = {
    "app/models.py": "from django.db import models\nclass Check(models.Model):\n"
    "    def next_ping(self): ...\n",
    "app/views.py": "from django.shortcuts import render\nfrom app.models import Check\n"
    "def show(request):\n    return render(request, 'show.html', {'check': Check()})\n",
    "app/templates/show.html": "<p>😀 {{ check.next_ping }}</p>\n",
    "notes.md": "See next_ping.\n",
}
PAGE, MODELS = "app/templates/show.html", "app/models.py"
PREVIEWS = {"workspaceEdit": {"documentChanges": True, "changeAnnotationSupport": {}}}


def test_a_template_renames_and_code_is_left_to_its_own_server(root):
    with lsp_client(write_files(root, FILES), workspace=PREVIEWS) as editor:
        in_code, in_page = editor.at(MODELS, "next|_ping"), editor.at(PAGE, "next|_ping")
        assert editor.request(types.TEXT_DOCUMENT_PREPARE_RENAME, **in_code) is None
        assert editor.request(types.TEXT_DOCUMENT_RENAME, newName="due", **in_code) is None
        prepared = editor.request(types.TEXT_DOCUMENT_PREPARE_RENAME, **in_page)
        assert editor.shown(editor.uri(PAGE), prepared["range"]) == f"{PAGE}:1:next_ping"
        editor.open(MODELS, "# unsaved\n" + FILES[MODELS])
        edit = editor.request(types.TEXT_DOCUMENT_RENAME, newName="due", **in_page)
        assert [
            (editor.shown(change["textDocument"]["uri"], each["range"]), each["newText"])
            for change in edit["documentChanges"]
            for each in change["edits"]
        ] == [(f"{MODELS}:4:next_ping", "due"), (f"{PAGE}:1:next_ping", "due")]
        assert edit["changeAnnotations"]["rename"]["needsConfirmation"]
        (told,) = wait_for(lambda: editor.heard[types.WINDOW_SHOW_MESSAGE])
        assert "1 mention left alone: notes.md:1." in told["message"]
    assert (root / PAGE).read_text(encoding="utf-8") == FILES[PAGE]


def test_in_code_when_asked_for_and_not_over_another_editors_edits(root):
    with lsp_client(write_files(root, FILES), renameInCode=True) as editor:
        asked = editor.at(MODELS, "next|_ping")
        edit = editor.request(types.TEXT_DOCUMENT_RENAME, newName="due", **asked)
        assert set(edit["changes"]) == {editor.uri(MODELS), editor.uri(PAGE)}
        with pytest.raises(JsonRpcException, match="reserved word"):
            editor.request(types.TEXT_DOCUMENT_RENAME, newName="pass", **asked)
        with lsp_client(root) as other:
            other.open(PAGE, "\n" + FILES[PAGE])
            other.settle()
            with pytest.raises(JsonRpcException, match="unsaved edits in another editor"):
                editor.request(types.TEXT_DOCUMENT_RENAME, newName="due", **asked)
