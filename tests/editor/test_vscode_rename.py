"""Rename in real VS Code: F2 in a template, beside TypeScript's own, and as a command."""

import pytest
from playwright.sync_api import expect

from support.clients import wait_for
from support.projects import make_repository
from support.vscode import PROGRAM, Window, vscode

pytestmark = [pytest.mark.clients, pytest.mark.timeout(600)]

FILES = {
    "app/models.py": "from django.db import models\nclass Check(models.Model):\n"
    "    def next_ping(self): ...\n",
    "app/views.py": "from django.shortcuts import render\nfrom app.models import Check\n"
    "def show(request):\n    return render(request, 'show.html', {'check': Check()})\n",
    "app/templates/show.html": "<p>{{ check.next_ping }}</p>\n",
    "notes.md": "See next_ping.\n",
    "cart.ts": "export function total(): number {\n  return 1;\n}\nconst x: string = total();\n",
}


def test_rename(home):
    root = make_repository(home / "app", FILES)

    def saved(path, text):
        return wait_for(lambda: text in (root / path).read_text(), f"{text} in {path}")

    with vscode(root, settings={"codecairn.path": str(PROGRAM)}) as window:
        expect(window.status).to_contain_text("files")
        preview = window.page.locator(".bulk-edit-panel")

        window.open("show.html", 1, 15)
        rename_with_f2(window, "next_ping", "due_at")
        expect(preview).to_contain_text("models.py")
        expect(preview).to_contain_text("notes.md")
        window.screenshot("rename")
        assert (root / "app/models.py").read_text() == FILES["app/models.py"]
        preview.get_by_role("button", name="Apply").click()
        saved("app/models.py", "def due_at(")
        saved("app/templates/show.html", "check.due_at }}")
        assert (root / "notes.md").read_text() == FILES["notes.md"]

        # TypeScript's server is up once it has marked the error. Its rename has no preview.
        window.open("cart.ts", 1, 18)
        expect(window.page.locator(".squiggly-error").first).to_be_visible()
        rename_with_f2(window, "total", "sum")
        expect(window.page.locator(".editor-instance .view-lines")).to_contain_text("= sum()")
        expect(preview).to_be_hidden()

        window.open("views.py", 2, 25)
        window.command("Rename Across the Application")
        window.answer("New name for Check", "Probe")
        expect(window.notice("a database table")).to_be_visible()
        window.command("Notifications: Clear All Notifications")
        preview.get_by_role("button", name="Apply").click()
        saved("app/models.py", "class Probe(")
        saved("app/views.py", "Probe()")


def rename_with_f2(window: Window, old: str, new: str) -> None:
    window.page.keyboard.press("F2")
    box = window.page.locator(".rename-box input")
    expect(box).to_have_value(old)
    box.fill(new)
    window.page.keyboard.press("Enter")
