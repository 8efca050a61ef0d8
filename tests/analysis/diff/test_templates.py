"""Templates in the answers about a change: impact, flow, what breaks, and which tests to run."""

import pytest

from support.graphs import opened, snapshot
from support.projects import make_repository, write_files
from support.questions import asked

PAGE, ROW = "shop/templates/shop/page.html", "shop/templates/shop/row.html"
MODELS = "class Basket:\n    def total(self): ...\nclass Bill:\n    def total(self): ...\n"
VIEWS = """from shop.models import Basket, Bill
def show(request):
    return render(request, "shop/page.html", {"cart": Basket()})
"""
FILTERS = "register = template.Library()\n@register.filter\ndef money(value): ...\n"
DJANGO = {
    "shop/models.py": MODELS,
    "shop/views.py": VIEWS,
    "shop/templatetags/prices.py": FILTERS,
    "shop/urls.py": "from django.urls import path\nfrom shop import views\n"
    'urlpatterns = [path("cart/", views.show, name="cart")]\n',
    "tests/test_show.py": "from shop.views import show\ndef test_show(): show(None)\n",
    PAGE: '{% include "shop/row.html" %}\n<a href="{% url "cart" %}">\n',
    ROW: "{% load prices %}\n{{ cart.total }}\n{{ 1|money }}\n",
}
RAILS = {
    "app/models/story.rb": "class Story\n  def title; end\nend\n",
    "app/helpers/dates_helper.rb": "module DatesHelper\n  def ago(time); end\nend\n",
    "app/controllers/stories_controller.rb": "class StoriesController\n"
    "  def show\n    @one = Story.new\n  end\nend\n",
    "app/views/stories/show.html.erb": '<%= render "row" %>\n',
    "app/views/stories/_row.html.erb": "<%= @one.title %>\n<%= ago(1) %>\n",
}
BLADE = {
    "app/Shop.php": "<?php\nclass Book { function url() {} }\n"
    "function show(Book $b) { return view('books.show', ['item' => $b]); }\n",
    "resources/views/books/show.blade.php": "<p>\n{{ $item->url() }}\n@include('books.row')\n",
    "resources/views/books/row.blade.php": "<hr>\n",
}
TWIG = {
    "src/Blog.php": "<?php\nclass Post { function getTitle() {} }\n"
    "function show(Post $p) { return render('show.html.twig', ['item' => $p]); }\n",
    "templates/show.html.twig": "{{ item.title }}\n",
}
GO = {
    "main.go": "package main\ntype Data struct{ Name string }\n"
    'func list(d Data) { all.ExecuteTemplate(w, "list.html", d) }\n',
    "ui/list.html": '{{ .Name }}\n{{ template "cell" . }}\n',
    "ui/parts.html": '{{ define "cell" }}{{ end }}\n',
}
RAZOR = {
    "Shop.cs": "public class Cart { public int Sum { get; set; } }\n"
    "public class CartController { public object Index() { return View(); } }\n",
    "Views/Cart/Index.cshtml": "@model Cart\n@Model.Sum\n",
}
NOTEBOOK = {
    "prep.py": "def rinse(x): ...\n",
    "a.ipynb": '{"cells": [{"cell_type": "code", "source": [\n'
    '"from prep import *\\n",\n"rinse(1)"]}]}',
}

#: The files, the one that changes, its old and new text or else None, and the lines that break.
CHANGES = {
    "a member": (DJANGO, "shop/models.py", ("total", "sum"), [f"{ROW}:2"]),
    "a filter": (DJANGO, "shop/templatetags/prices.py", ("money", "cash"), [f"{ROW}:3"]),
    "a route's name": (DJANGO, "shop/urls.py", ('"cart"', '"bag"'), [f"{PAGE}:2"]),
    "a view's template": (DJANGO, PAGE, None, ["shop/views.py:3"]),
    "an included template": (DJANGO, ROW, None, [f"{PAGE}:1"]),
    "an include that goes": (DJANGO, PAGE, ("include", "firstof"), []),
    "a Ruby method": (
        *(RAILS, "app/models/story.rb", ("title", "name"), ["app/views/stories/_row.html.erb:1"]),
    ),
    "a helper's parameters": (
        *(RAILS, "app/helpers/dates_helper.rb", ("time", "time, zone")),
        ["app/views/stories/_row.html.erb:2"],
    ),
    "a partial": (
        *(RAILS, "app/views/stories/_row.html.erb", None, ["app/views/stories/show.html.erb:1"]),
    ),
    "an action's view": (
        *(RAILS, "app/views/stories/show.html.erb", None),
        ["app/controllers/stories_controller.rb:2"],
    ),
    "the name of a filter": (
        *(DJANGO, "shop/templatetags/prices.py", ("filter", "filter('cash')"), [f"{ROW}:3"]),
    ),
    "a PHP method": (
        *(BLADE, "app/Shop.php", ("url", "link"), ["resources/views/books/show.blade.php:2"]),
    ),
    "a Blade include": (
        *(BLADE, "resources/views/books/row.blade.php", None),
        ["resources/views/books/show.blade.php:3"],
    ),
    "a getter": (TWIG, "src/Blog.php", ("getTitle", "getName"), ["templates/show.html.twig:1"]),
    "a Go field": (GO, "main.go", ("Name", "Title"), ["ui/list.html:1"]),
    "a Go template": (GO, "ui/list.html", None, ["main.go:3"]),
    "a Go part": (GO, "ui/parts.html", ("cell", "box"), ["ui/list.html:2"]),
    "a C# property": (RAZOR, "Shop.cs", ("Sum", "Total"), ["Views/Cart/Index.cshtml:2"]),
    "a Razor view": (RAZOR, "Views/Cart/Index.cshtml", None, ["Shop.cs:2"]),
    "a notebook's call": (NOTEBOOK, "prep.py", ("(x)", "(x, y)"), ["a.ipynb:3"]),
}


def places(rows):
    return [f"{row['file']}:{row['line']}" for row in rows]


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_breaks_the_lines_that_need_it(root, diff, name):
    files, path, edit, broken = CHANGES[name]
    make_repository(root, files)
    if edit is None:
        (root / path).rename((root / path).with_name("other" + "".join((root / path).suffixes)))
    result = diff(None, {path: files[path].replace(*edit, 1)} if edit else {})
    assert places(result["broken"]) == broken
    assert not result["leftovers"]


def test_an_action_that_answers_for_itself_needs_no_view(root, diff):
    make_repository(root, RAILS)
    (root / "app/views/stories/show.html.erb").unlink()
    path = "app/controllers/stories_controller.rb"
    assert not diff(None, {path: RAILS[path].replace("@one =", "render json:")})["broken"]


def test_impact_flow_and_tests_go_through_templates(root, diff):
    make_repository(root, DJANGO)
    with asked(root) as project:
        impact = project.impact("Basket.total")
        assert places(impact["callers"]) == [f"{ROW}:2"]
        assert [test["name"] for test in impact["tests"]] == ["test_show"]
        assert places(project.impact(PAGE)["callers"]) == ["shop/views.py:3"]
        assert f"{PAGE}:2" in places(project.impact("GET /cart/")["callers"])
        steps = project.call("flow_trace", symbol_name="show")["steps"]
        assert [s["name"] for s in steps] == [
            "show",
            "page.html",
            "row.html",
            "Basket.total",
            "money",
        ]
    assert [test["name"] for test in diff(None, {ROW: "{{ 2 }}"})["tests"]] == ["test_show"]


def test_the_graph_after_edits_is_that_of_a_fresh_build(root, tmp_path, monkeypatch):
    edits = [
        {"shop/views.py": VIEWS.replace("Basket()", "Bill()")},
        {PAGE: "<p>No marks are left.</p>"},
        {PAGE: '{% extends "base.html" %}{% block a %}{% include "shop/row.html" %}{% endblock %}'},
        {"templates/base.html": "{% block a %}{% endblock %}"},
        {"shop/templatetags/prices.py": FILTERS.replace("filter", "filter('cash')")},
        {"shop/templates/base.html": "{% block b %}{% endblock %}"},
        {"shop/views.py": VIEWS.replace("page", "row")},
        {"app/views/stories/show.html.erb": '<%= render "row", ago: Story.new %>'},
        {"app/models/story.rb": "class Tale\n  def title; end\nend\n"},
        {"ui/parts.html": '{{ define "cell" }}{{ .Name }}{{ end }}'},
        {"ui/list.html": '{{ template "cell" .Name }}'},
    ]
    write_files(root, DJANGO | RAILS | GO)
    with opened(root) as index:
        for number, edit in enumerate(edits):
            with index.on_disk():
                write_files(root, edit)
            with index.on_disk() as view:
                edited = snapshot(view.graph)
            monkeypatch.setenv("CODECAIRN_HOME", str(tmp_path / f"fresh{number}"))
            with opened(root) as fresh, fresh.on_disk() as view:
                assert edited == snapshot(view.graph), edit
