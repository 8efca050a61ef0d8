import pytest

VUE = """\
<script setup lang="ts">
defineProps<{ mainDish: string; size?: number }>();
const emit = defineEmits(["pick-up"]);
</script>
<template>{{ size }}</template>
"""
SVELTE = "<script>\n  export let size = 1;\n</script>\n"
FILES = {
    "Card.vue": VUE,
    "Menu.vue": """\
<script setup>import Card from "./Card.vue";</script>
<template>
  <Card
    :main-dish="a"
    @pick-up="b" />
  <Card v-bind="all" />
</template>
""",
    "Row.svelte": SVELTE,
    "List.svelte": '<script>import Row from "./Row.svelte";</script>\n<Row size={2} />\n',
}


@pytest.mark.parametrize(
    ("path", "old", "new", "place", "problem"),
    [
        ("Card.vue", "mainDish: ", "dish?: ", "Menu.vue:4", "`props.mainDish` is gone"),
        ("Card.vue", "pick-up", "taken", "Menu.vue:5", "`events.pick-up` is gone"),
        ("Card.vue", "; size?: number", "", "Card.vue:5", "`props.size` is gone"),
        ("Card.vue", "size?", "size", "Menu.vue:3", "`<Card>` lacks the required prop `size`"),
        ("Row.svelte", "export ", "", "List.svelte:2", "`size` is gone"),
        ("Row.svelte", "1", "1, id", "List.svelte:2", "`<Row>` lacks the required prop `id`"),
    ],
)
def test_a_changed_prop_or_event_breaks_its_users(diff, path, old, new, place, problem):
    result = diff(FILES, {path: FILES[path].replace(old, new, 1)})
    assert {f"{r['file']}:{r['line']}": r["problem"] for r in result["broken"]} == {place: problem}


@pytest.mark.parametrize(
    "script",
    [
        "withDefaults(defineProps<{ mainDish: string; size: number }>(), { size: 1 });",
        "const { size = 1 } = defineProps<{ mainDish: string; size: number }>();",
        "defineProps({ mainDish: { type: String, required: true }, size: Number });",
        "interface Props { mainDish: string; size?: number }; defineProps<Props>();",
    ],
)
def test_the_same_props_in_another_spelling_break_nothing(diff, script):
    assert not diff(FILES, {"Card.vue": VUE.replace(VUE.split("\n")[1], script)})["broken"]


def test_a_tag_that_is_replaced_by_a_librarys_breaks_nothing(diff):
    menu = FILES["Menu.vue"].replace('import Card from "./Card.vue";', "").replace("Card", "v-card")
    assert not diff(FILES, {"Menu.vue": menu})["broken"]


@pytest.mark.parametrize(
    ("options", "is_broken"),
    [
        ("setup() { const { title } = useTitle(); return { title }; }", False),
        ("setup() { return { ...toRefs(state) }; }", False),
        ("mixins: [titled]", False),
        ("data() { return { heading: 1 }; }", True),
    ],
)
def test_the_markup_breaks_only_if_nothing_may_supply_a_name(diff, options, is_broken):
    page = "<template>{{ title }}</template>\n<script>\nexport default { %s };\n</script>\n"
    files = {"Page.vue": page % "data() { return { title: 1 }; }"}
    assert bool(diff(files, {"Page.vue": page % options})["broken"]) == is_broken
