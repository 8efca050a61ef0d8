"""Personas through their tools, their file and a real client."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from codecairn.base.errors import InvalidArgument, InvalidFile, NotFound
from support.clients import mcp_client, run_cli

FILE = ".mcp-config/personas.json"
FIELDS = {
    "display_name": "船长",
    "avatar": "⚓",
    "hard_directive": "Speak of the sea.",
    "aliases": ["Old Salt"],
    "style_must": ["Say aye"],
    "style_signature": ["Land ho"],
    "style_taboo": ["Mutiny"],
    "triggers": ["all aboard"],
}


def stored(project):
    return json.loads((project.root / FILE).read_bytes())


def names(project):
    return [row["name"] for row in project.call("list_personas")["personas"]]


def test_built_ins_answer_to_their_aliases_and_listing_writes_nothing(project):
    assert {"reviewer", "architect", "debugger", "zhuge", "trump", "doraemon"} < {*names(project)}
    assert list(project.root.iterdir()) == []
    for alias, name in {"孔明": "zhuge", "懂王": "trump", " WITCHER ": "geralt"}.items():
        result = project.call("activate_persona", name=alias)
        assert (result["persona_name"], result["source"]) == (name, "built-in")
        assert "tone only" in result["llm_instruction"]


def test_every_field_is_stored_and_used(project):
    project.call("create_persona", name="captain", **FIELDS)
    assert stored(project)["personas"] == [{"name": "captain", **FIELDS}]
    for asked in ("Captain", "船长", "old  salt", "All Aboard"):
        instruction = project.call("activate_persona", name=asked)["llm_instruction"]
        for text in ("sea", "Say aye", "Land ho", "Mutiny", "file in this repository"):
            assert text in instruction
    with pytest.raises(InvalidArgument, match="already"):
        project.call("create_persona", name="CAPTAIN")


def test_the_active_one_survives_a_restart_and_a_rename(project):
    project.call("create_persona", name="captain", **FIELDS)
    project.call("activate_persona", name="captain")
    project.call("update_persona", name="船长", new_name="admiral", avatar="", aliases=[])
    project.stop()
    assert project.call("list_personas")["active"] == "admiral"
    cleared = {"name": "admiral", **FIELDS, "avatar": "", "aliases": []}
    assert stored(project)["personas"] == [cleared]
    assert project.call("activate_persona", name="off")["type"] == "persona_deactivation"
    assert "active" not in project.call("list_personas")


def test_a_built_in_can_be_edited_deleted_and_made_again(project):
    project.call("activate_persona", name="trump")
    edited = project.call("update_persona", name="trump", avatar="!")["persona"]
    assert (edited["source"], edited["display_name"]) == ("repository", "特朗普")
    project.call("delete_persona", name="川普")
    assert "trump" not in names(project)
    with pytest.raises(NotFound):
        project.call("activate_persona", name="trump")
    project.call("create_persona", name="trump")
    assert "trump" in names(project)
    assert "active" not in project.call("list_personas")


def test_the_older_call_answers_in_every_mode(project):
    project.call("persona", mode="create", name="captain", **FIELDS)
    project.call("persona", mode="update", name="captain", avatar="", display_name="Skipper")
    assert stored(project)["personas"][0]["avatar"] == "⚓"
    result = project.call("persona", name="skipper")
    assert (result["type"], result["persona_display"]) == ("persona_activation", "Skipper")
    assert project.call("persona")["personas"][0]["active"]
    project.call("persona", mode="delete", name="captain")
    assert "captain" not in names(project)


def test_a_hand_written_file_keeps_its_form_and_unknown_keys(project):
    mine = {"name": "calm", "aliases": None, "triggers": "hush", "colour": "blue"}
    text = json.dumps({"team": "支付", "personas": [mine]}, indent=2).replace("\n", "\r\n")
    project.write({FILE: text.encode("utf-16")})
    assert project.call("activate_persona", name="hush")["source"] == "repository"
    project.call("update_persona", name="calm", avatar="~")
    assert stored(project) == {"team": "支付", "personas": [{**mine, "avatar": "~"}]}
    assert "\r\n" in (project.root / FILE).read_bytes().decode("utf-16")


@pytest.mark.parametrize("text", ['{"personas": [', "[]", '{"version": 2, "personas": []}'])
def test_a_file_that_cannot_be_read_is_reported_and_never_replaced(project, text):
    project.write({FILE: text})
    assert FILE in project.call("list_personas")["notes"][0]
    with pytest.raises(InvalidFile):
        project.call("create_persona", name="new")
    assert (project.root / FILE).read_text() == text


def test_writers_at_the_same_time_all_count(project):
    project.call("list_personas")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: project.call("create_persona", name=f"p{number}"), range(12)))
    assert len(stored(project)["personas"]) == 12


def test_each_persona_is_a_prompt(root):
    assert (
        run_cli("persona", "create", "captain", "--directive", "Say aye", cwd=root).returncode == 0
    )
    with mcp_client("--mcp-only", cwd=root) as agent:
        assert {"captain", "zhuge"} < {prompt.name for prompt in agent.do("list_prompts").prompts}
        assert "Say aye" in agent.do("get_prompt", "captain").messages[0].content.text
        assert agent.call("persona", name="captain")["persona_name"] == "captain"
    assert run_cli("persona", cwd=root).stdout.startswith("*  captain")
