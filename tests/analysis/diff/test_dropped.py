"""A new Laravel migration that drops or renames a column breaks the column's users."""

import pytest

MIGRATION = """<?php
return new class extends Migration {{
    public function up() {{ {} }}
    public function down() {{ {} }}
}};
"""
MODEL = """<?php
use Illuminate\\Database\\Eloquent\\Model;
{}
class Page extends Model {{ {} }}
class Book extends Model {{}}
"""
USER = """<?php
function show(Page $page, Book $book) {
    $page->title;
    Page::where('title', 'a');
    $page->body;
    $book->title;
}
"""
NEW = "database/migrations/2025_01_01_change.php"
DROP = "$table->dropColumn('title');"


def table(name, code, verb="table"):
    return f"Schema::{verb}('{name}', function ($table) {{ {code} }});"


def application(documented="", members=""):
    columns = "$table->string('title'); $table->text('body');"
    created = table("pages", columns, "create") + "\n" + table("books", columns, "create")
    return {
        "database/migrations/2024_01_01_create.php": MIGRATION.format(created, ""),
        "app/Page.php": MODEL.format(documented, members),
        "app/show.php": USER,
    }


def broken_lines(answer):
    return sorted(row["line"] for row in answer.get("broken", ()) if row["file"] == "app/show.php")


@pytest.mark.parametrize("documented", ["", "/** @property string $title */"])
@pytest.mark.parametrize(
    ("up", "down", "lines"),
    [
        (table("pages", DROP), table("pages", "$table->string('title');"), [3, 4]),
        (table("pages", "$table->renameColumn('title', 'name');"), "", [3, 4]),
        (table("pages", "$table->dropColumn(['title', 'body']);"), "", [3, 4, 5]),
        ("Schema::dropColumns('pages', ['body']);", "", [5]),
        (table("pages", DROP + "$table->text('title');"), "", []),
        (table("pages", "$table->dropIndex('title');"), table("pages", DROP), []),
    ],
)
def test_users_of_a_dropped_column(diff, documented, up, down, lines):
    assert broken_lines(diff(application(documented), {NEW: MIGRATION.format(up, down)})) == lines


@pytest.mark.parametrize("documented", ["", "/** @property string $title */"])
@pytest.mark.parametrize("accessor", ["getTitleAttribute()", "title(): Attribute"])
def test_an_accessor_can_stand_in_for_reads(diff, documented, accessor):
    model = MODEL.format(documented, f"function {accessor} {{}}")
    after = {NEW: MIGRATION.format(table("pages", DROP), ""), "app/Page.php": model}
    assert 3 not in broken_lines(diff(application(documented), after))
