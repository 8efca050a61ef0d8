"""Uses that do not write the name of what a diff removes."""

import pytest

MODEL = "<?php\nuse Illuminate\\Database\\Eloquent\\Model;\nclass Post extends Model {{ {} }}\n"


@pytest.mark.parametrize(
    ("suffix", "owner", "member", "user"),
    [
        (
            "kt",
            "class Grid {{\n{}\n}}\n",
            "operator fun times(n: Int): Grid = this",
            "fun twice(grid: Grid) =\n    grid * 2\n",
        ),
        (
            "py",
            "class Grid:\n    size = 1\n    {}\n",
            "def __call__(self): ...",
            "from owner import Grid\ndef run(grid: Grid): grid()\n",
        ),
        (
            "rb",
            "class Job\n{}\nend\n",
            "def work; end",
            "class Mail < Job\n  def work; super; end\nend\n",
        ),
        (
            "php",
            MODEL,
            "function scopePublished($query) { return $query; }",
            "<?php\nfunction index() { return Post::published(); }\n",
        ),
    ],
)
def test_they_are_likely_broken(diff, suffix, owner, member, user):
    before = {f"owner.{suffix}": owner.format(member), f"user.{suffix}": user}
    result = diff(before, {f"owner.{suffix}": owner.format("")})
    rows = [(row["file"], row["line"], row["confidence"]) for row in result["broken"]]
    assert rows == [(f"user.{suffix}", 2, "likely")]


@pytest.mark.parametrize("name", ["__add__", "__init__"])
def test_a_note_names_a_removed_method_whose_uses_are_not_judged(diff, name):
    grid = "class Grid:\n    size = 1\n"
    user = "from grid import Grid\nGrid() + 1\n"
    before = {"grid.py": f"{grid}    def {name}(self, *rest): ...\n", "user.py": user}
    result = diff(before, {"grid.py": grid})
    assert not result["broken"]
    assert any(f"checked of `Grid.{name}`." in note for note in result["notes"])
    assert "without naming" not in str(diff(after={"grid.py": "\n"}).get("notes"))


def test_the_tests_of_a_removed_function_are_found_through_the_code_it_was_handed_to(diff):
    plugin = "from runner import Job\ndef cheer(): ...\nJob(cheer)\n"
    runner = """
        class Job:
            def __init__(self, work):
                self.work = work
            def run(self):
                self.work()
    """
    case = "from runner import Job\ndef test_it(job: Job):\n    job.run()\n"
    files = {"plugin.py": plugin, "runner.py": runner, "test_run.py": case}
    result = diff(files, {"plugin.py": "from runner import Job\n"})
    assert not result["broken"] and list(result["test_files"]) == ["test_run.py"]
