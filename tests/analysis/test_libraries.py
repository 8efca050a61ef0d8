"""Questions about names that are not spelt as a definition is: a library's, and a component's."""

import pytest

FILES = {
    "a.py": "import requests\ndef load():\n    return requests.get('x')\n",
    "b.py": (
        "from requests import get as fetch, post\n"
        "def save(cache):\n"
        "    fetch('x')\n"
        "    post('x')\n"
        "    cache.get('x')\n"
    ),
    "c.py": "import httpx\nhttpx.get('x')\n",
    "notes.md": "We call requests.get here.\n",
    "page.tsx": (
        "import React, { useEffect, useState } from 'react';\n"
        "export function Page() {\n"
        "  useEffect(() => {});\n"
        "  React.useEffect(() => {});\n"
        "  useState(1);\n"
        "}\n"
    ),
    "main.go": 'package main\nimport "net/http"\nfunc main() { http.Get("x") }\n',
}


def places(rows):
    return [f"{row['file']}:{row['line']}" for row in rows]


@pytest.mark.parametrize(
    ("name", "whole", "uses"),
    [
        ("requests.get", "requests.get", ["a.py:3", "b.py:3"]),
        ("requests", "requests", ["a.py:3", "b.py:3", "b.py:4"]),
        ("useEffect", "react.useEffect", ["page.tsx:3", "page.tsx:4"]),
        ("useState", "react.useState", ["page.tsx:5"]),
        ("http.Get", "net.http.Get", ["main.go:3"]),
    ],
)
def test_a_librarys_name_has_uses(project, name, whole, uses):
    impact = project.write(FILES).impact(name)
    assert (impact["symbol"]["name"], impact["symbol"]["kind"]) == (whole, "library")
    assert places(impact["callers"]) == uses


def test_imports_and_other_text_are_listed_apart(project):
    impact = project.write(FILES).impact("requests.get", limit=1)
    assert (impact["total_callers"], impact["next_offset"]) == (2, 1)
    assert places(impact["references"]) == ["b.py:1"]
    assert places(impact["mentions"]) == ["notes.md:1"]


def test_a_mention_says_what_kind_of_text_it_is_and_shows_the_name(project):
    more = {
        "d.py": "# requests.get is slow, and so is requests.get\nx = 'my.requests.get'\n",
        "long.md": "word " * 40 + "requests.get\n",
    }
    rows = project.write(FILES | more).impact("requests.get", section="mentions")["mentions"]
    kinds = [(row["file"], row["line"], row["kind"]) for row in rows]
    assert kinds == [("d.py", 1, "comment"), ("long.md", 1, "docs"), ("notes.md", 1, "docs")]
    assert all("requests.get" in row["text"] for row in rows)


def test_a_name_of_several_libraries_is_ambiguous(project):
    with pytest.raises(Exception, match=r"`httpx\.get`, `requests\.get`"):
        project.write(FILES).impact("get")


def test_a_name_that_is_defined_nowhere_is_no_librarys(project):
    with pytest.raises(Exception, match="Nothing is named"):
        project.write({"a.py": "vanished()\n"}).impact("vanished")


def test_a_component_and_its_props_go_by_the_files_name(project):
    menu = "<script setup>import Card from './Card.vue'</script>\n<template><Card size>"
    project.write({"Card.vue": "<script setup>defineProps(['size'])</script>", "Menu.vue": menu})
    project.write({"global.d.ts": "interface GlobalComponents { Card: unknown }"})
    assert places(project.impact("Card.size")["callers"]) == ["Menu.vue:2"]
    assert "Menu.vue:2" in places(project.impact("Card")["callers"])
