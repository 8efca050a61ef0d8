"""Settings, translations and jobs, as questions meet them."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from codecairn.analysis.keys import handovers_of, settings_of
from codecairn.base.compression import decompress
from support.graphs import opened
from support.projects import make_repository, write_files

SECRET = "hunter2-correct-horse"
SHOP = {
    ".env.example": "PAGE_SIZE=20\n",
    "docker-compose.yml": "services:\n  web:\n    image: a\n    environment:\n      PAGE_SIZE: 5\n",
    "shop/settings.py": 'import os\nPAGE_SIZE = int(os.getenv("PAGE_SIZE", 20))\nUSE_TZ = True\n',
    "shop/views.py": (
        "import os\nfrom django.conf import settings\nfrom shop.tasks import mail\n"
        "def page():\n    mail.delay(os.environ['ONLY_READ'], settings.USE_TZ)\n"
        "    return settings.PAGE_SIZE\n"
    ),
    "shop/tasks.py": "import celery\n@celery.shared_task\ndef mail(to, zone): ...\n",
    "tests/test_views.py": "from shop.views import page\ndef test_page():\n    page()\n",
}
TEXTS = {
    "config/locales/en.yml": "en:\n  title: Title\n  cart:\n    empty: Nothing here\n",
    "config/locales/de.yml": "de:\n  title: Titel\n  cart:\n    empty: Nichts\n",
    "app/cart.rb": "def title\n t('cart.empty')\n t('cart.empty', default: '')\n t(:title)\nend\n",
}


def places(rows):
    return sorted(f"{row['file']}:{row['line']}" for row in rows)


@pytest.mark.parametrize("name", ["PAGE_SIZE", "setting:PAGE_SIZE", "docker-compose.yml:PAGE_SIZE"])
def test_a_setting_is_one_thing_with_all_its_reads_and_writes(project, name):
    impact = project.write(SHOP).impact(name)
    expected = [".env.example:1", "docker-compose.yml:5", "shop/settings.py:2", "shop/views.py:6"]
    assert places(impact["callers"]) == expected
    assert [row["name"] for row in impact["tests"]] == ["test_page"]
    assert impact["total_mentions"] == 0


def test_a_variable_that_is_only_read_can_be_asked_for(project):
    (row,) = project.write(SHOP).impact("ONLY_READ")["callers"]
    assert (row["name"], row["via"]) == ("page", "environment")
    assert project.search("ONLY_READ")[0] == "ONLY_READ"


def test_a_job_is_followed_from_its_producer(project):
    impact = project.write(SHOP).impact("mail")
    assert [(row["name"], row["via"]) for row in impact["callers"]] == [("page", "job")]
    assert [row["name"] for row in impact["tests"]] == ["test_page"]
    flow = str(project.call("flow_trace", symbol_name="page"))
    assert "shop/tasks.py" in flow
    assert "'via': 'job'" in flow


def test_a_translation_gives_way_to_code_and_is_defined_once(project):
    project.write(TEXTS)
    assert project.impact("title")["symbol"]["file"] == "app/cart.rb"
    assert places(project.impact("translation:title")["callers"]) == ["app/cart.rb:4"]
    assert project.search("cart.empty").count("cart.empty") == 1


@pytest.mark.parametrize(
    ("before", "after", "broken"),
    [
        (TEXTS, {"config/locales/en.yml": "en:\n  title: Title\n"}, ["app/cart.rb:2"]),
        (SHOP, {"shop/settings.py": ""}, ["shop/views.py:6"]),
        (SHOP, {".env.example": "", "docker-compose.yml": ""}, []),
        (SHOP, {"shop/tasks.py": ""}, ["shop/views.py:3", "shop/views.py:5"]),
    ],
)
def test_removing_a_key_breaks_the_uses_that_need_it(project, root, before, after, broken):
    make_repository(root, before)
    assert places(project.write(after).call("diff_impact").get("broken", [])) == broken


def test_a_change_to_configuration_is_never_passed_as_harmless(project, root):
    make_repository(root, {**SHOP, ".env": "TOKEN=one\n"})
    compose = SHOP["docker-compose.yml"].replace("image: a", "image: b")
    diff = project.write({".env": "TOKEN=two\n", "docker-compose.yml": compose}).call("diff_impact")
    assert sorted(row["file"] for row in diff["changed"]) == [".env", "docker-compose.yml"]
    assert "2 files not read as code" in " ".join(diff["risk_reasons"])


def test_a_secret_is_in_no_answer_and_is_never_saved(project, root):
    files = {
        ".env": f"API_TOKEN={SECRET}\n",
        "k8s/keys.yaml": f"kind: Secret\nstringData:\n  API_TOKEN: {SECRET}\n",
        "a.py": "import os\nos.environ['API_TOKEN']\n",
    }
    make_repository(root, files)
    project.write({".env": f"OTHER={SECRET}\nAPI_TOKEN={SECRET}\n"})
    answers = [project.impact("API_TOKEN"), project.call("diff_impact")]
    assert places(answers[0]["callers"]) == [".env:2", "a.py:2", "k8s/keys.yaml:3"]
    project.type(".env", f"API_TOKEN={SECRET}\nTYPED={SECRET}\n")
    answers += [project.call("read_symbol", symbol_name=name) for name in (*files, "TYPED")]
    answers.append(project.call("code_search", query="API_TOKEN"))
    assert SECRET not in str(answers)
    project.session.workspace().index.close()
    texts = []
    for database in Path(os.environ["CODECAIRN_HOME"]).rglob("indexes/*.db"):
        with closing(sqlite3.connect(database)) as saved:
            texts += [
                decompress(b)
                for row in saved.execute("SELECT head, body, text FROM facts")
                for b in row
            ]
    assert b"API_TOKEN" in b"".join(texts)
    assert SECRET.encode() not in b"".join(texts)


def test_settings_and_jobs_are_listed(root):
    write_files(root, SHOP)
    with opened(root) as index, index.on_disk() as view:
        settings = {setting.name: setting for setting in settings_of(view.graph)}
        jobs = [(h.kind, h.producer.name, h.consumer.name) for h in handovers_of(view.graph)]
    assert list(settings) == ["ONLY_READ", "PAGE_SIZE", "USE_TZ"]
    size = settings["PAGE_SIZE"]
    assert ([s.file for s in size.holders], len(size.reads)) == (["shop/settings.py"], 2)
    assert jobs == [("job", "page", "mail")]
