"""A flow goes on through a component's event, to the code that listens to it."""

import pytest

from support.questions import names

API = """export function store(a) { return fetch("/api/notes", { method: "POST" }) }
export function forget() {}
"""
SERVER = """from fastapi import FastAPI
app = FastAPI()
@app.post("/api/notes")
def create_note(db): db.execute("INSERT INTO notes VALUES (1)")
"""
PAGE = """<script>
import Editor from "./Editor.{}"
import {{ store, forget }} from "./api"
function onSave() {{ store(1) }}
function onClose() {{ forget() }}
</script>
"""
VUE_PAGE = PAGE.format("vue").replace("<script>", "<script setup>")
SVELTE_PAGE = PAGE.format("svelte")
VUE = """<script setup>
const emit = defineEmits(["save", "close"])
function click() { emit("save") }
</script>
<template><button @click="click" /></template>
"""
SVELTE = """<script>
import { createEventDispatcher } from "svelte"
const dispatch = createEventDispatcher()
function click() { dispatch("save") }
function leave() { dispatch("close") }
</script>
<button on:click={click} />
"""
RUNES = """<script>
let { onsave, onclose } = $props()
function click() { onsave() }
</script>
<button onclick={click} />
"""
APPLICATIONS = {
    "Vue": {
        "Editor.vue": VUE,
        "Page.vue": VUE_PAGE + '<template><Editor @save="onSave" @close="onClose" /></template>',
    },
    "Vue, through a component that passes it on": {
        "Inner.vue": VUE,
        "Editor.vue": '<script setup>\nimport Inner from "./Inner.vue"\n</script>\n'
        "<template><Inner @save=\"$emit('done')\" @close=\"$emit('close')\" /></template>",
        "Page.vue": VUE_PAGE
        + '<template><Editor @close="onClose()" v-on:done="\n() => onSave()" /></template>',
    },
    "Svelte": {
        "Editor.svelte": SVELTE,
        "Page.svelte": SVELTE_PAGE + "<Editor on:save={onSave} on:close={onClose} />",
    },
    "Svelte, through a component that passes it on": {
        "Inner.svelte": SVELTE,
        "Editor.svelte": '<script>\nimport Inner from "./Inner.svelte"\n</script>\n'
        "<Inner on:save on:close />",
        "Page.svelte": SVELTE_PAGE + "<Editor on:save={onSave} on:close={onClose} />",
    },
    "Svelte 5": {
        "Editor.svelte": RUNES,
        "Page.svelte": SVELTE_PAGE + "<Editor onsave={() => onSave()} onclose={onClose} />",
    },
}


@pytest.mark.parametrize("name", APPLICATIONS)
def test_from_a_click_to_the_database(project, name):
    app = project.write({**APPLICATIONS[name], "api.js": API, "server.py": SERVER})
    flow = app.call("flow_trace", symbol_name="click", mode="standard")
    assert names(flow["steps"])[-3:] == ["onSave", "store", "create_note"]
    assert "onClose" not in names(flow["steps"])
    assert "database" in [effect["effect"] for effect in flow["side_effects"]]
    path = app.call("flow_trace", symbol_name="click", to="create_note")
    assert names(path["steps"])[-3:] == ["onSave", "store", "create_note"]
    assert not any(row.get("text") for row in path["steps"] if row["name"] == "onSave")
    for start, is_reached in (("store", True), ("forget", False)):
        back = app.call("flow_trace", symbol_name=start, direction="backward")
        assert ("click" in names(back["steps"])) == is_reached
