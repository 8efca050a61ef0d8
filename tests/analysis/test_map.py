from support.questions import names, size

SHOP = {
    "pyproject.toml": '[project]\ndependencies = ["flask"]\n',
    "shop/__init__.py": "",
    "shop/db/__init__.py": '"""Talks to the database. Nothing else does."""\n',
    "shop/db/rows.py": "class Row:\n    def save(self): ...\n\n\ndef _unused(): ...\n",
    "shop/web/__init__.py": '"""Copyright Someone."""\n',
    "shop/web/README.md": "# Web\n\nServes pages.\n",
    "shop/web/views.py": "from shop.db.rows import Row\ndef show():\n    Row().save()\n",
    "shop/jobs/mail.py": "from shop.db.rows import Row\ndef send():\n    Row()\n",
    **{f"shop/locale/l{n}/formats.py": "DATE = 1\ndef fmt(): ...\n" for n in range(20)},
    **{f"tests/test_{n}.py": "class Case:\n    def test(self): ...\n" for n in range(20)},
    "docs/guide/index.rst": "Hello",
}


def by_path(rows):
    return {row["path"]: row for row in rows}


def test_packages_and_central_definitions(project):
    result = project.write(SHOP).call("project_map")
    packages = by_path(result["packages"])
    assert result["stack"]["frameworks"] == ["flask"]
    assert packages["shop/web"]["about"] == "Serves pages. Defines show."
    assert packages["shop/web"]["depends_on"][0].startswith("shop/db")
    assert not any("locale" in path or "tests" in path for path in packages)
    assert (result["symbols"][0]["name"], result["symbols"][0]["signature"]) == ("Row", "class Row")
    assert "Case" not in names(result["symbols"])


def test_a_package_is_described_by_its_own_doc(project):
    more = {f"shop/web/v{n}.py": f"def view{n}(): ...\n" for n in range(3)}
    packages = by_path(project.write(SHOP | more).call("project_map")["packages"])
    assert packages["shop/db"]["about"].startswith("Talks to the database. Defines Row")


def test_scope_deepens_even_into_tests(project):
    project.write(SHOP)
    result = project.call("project_map", scope="shop/db/rows.py")
    assert names(result["symbols"]) == ["Row", "_unused", "Row.save"]
    assert project.call("project_map", scope="shop/web")["packages"][0]["depends_on"] == ["shop/db"]
    assert "Case" in names(project.call("project_map", scope="tests")["symbols"])
    assert "No source" in project.call("project_map", scope="docs")["notes"][0]


def test_structure(project):
    folders = by_path(project.write(SHOP).call("project_map", level="structure")["folders"])
    assert folders["."]["files"] == len(SHOP)
    assert folders["shop/jobs"] == {
        "path": "shop/jobs",
        "files": 1,
        "bytes": len(SHOP["shop/jobs/mail.py"]),
        "role": "source",
        "language": "python",
    }
    roles = [folders[path]["role"] for path in ("tests", "docs/guide", "shop/locale")]
    assert roles == ["tests", "docs", "locales"]


def test_a_package_named_example_is_source(project):
    project.write({"src/main/java/com/example/A.java": "package com.example; class A {}"})
    folders = project.call("project_map", level="structure")["folders"]
    assert [(row["path"], row["role"]) for row in folders[1:]] == [
        ("src/main/java/com/example", "source")
    ]


def test_a_wide_project_fits_and_pages(project):
    name = "a_package_with_quite_a_long_name"
    project.write({f"{name}{n}/{name}.py": f"class {name}{n}: ...\n" for n in range(150)})
    for level, section in (("structure", "folders"), ("symbols", "packages")):
        assert size(project.call("project_map", level=level)) < 4000
        paths, offset = [], 0
        while offset is not None:
            result = project.call("project_map", level=level, section=section, offset=offset)
            paths += [row["path"] for row in result[section]]
            offset = result.get("next_offset")
        assert len(paths) == len(set(paths)) == result[f"total_{section}"] >= 150


def test_the_map_follows_edits_while_ranks_are_kept(project):
    project.write(SHOP).call("project_map")
    project.write({"shop/jobs/mail.py": None, "shop/pay/card.py": "def charge(): ...\n"})
    found = names(project.call("project_map")["symbols"])
    assert "charge" in found and "send" not in found


def test_an_empty_project(project):
    for level in ("symbols", "structure"):
        assert project.call("project_map", level=level)["total_files"] == 0


def test_entry_points_of_the_project_come_before_those_of_its_examples(project):
    main = "package main\n\nfunc main() {}\n"
    project.write({"examples/a/main.go": main, "server/main.go": main})
    entries = project.call("project_map")["entry_points"]
    assert [row["file"] for row in entries] == ["server/main.go", "examples/a/main.go"]
    assert project.call("project_map", scope="server")["total_entry_points"] == 1
