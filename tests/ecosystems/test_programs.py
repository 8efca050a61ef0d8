"""The console commands that manifests declare."""

from codecairn.ecosystems.registry import programs_in


def test_a_script_is_not_looked_for_in_a_folder_that_only_begins_alike():
    sources = {"api2/cli.py", "api/src/cli.py"}
    (found,) = programs_in("api/pyproject.toml", '[project.scripts]\nshop = "cli:main"', sources)
    assert found.path == "api/src/cli.py"
