from pathlib import Path

from support.editors import lsp_client
from support.projects import make_repository

CARD = """\
<script setup>
defineProps({ mainDish: String });
</script>
"""
MENU = """\
<script setup>import Card from "./Card.vue";</script>
<template>
  <Card main-dish="soup" />
</template>
"""


def test_an_attribute_leads_to_its_prop_and_is_marked_when_that_goes(root: Path) -> None:
    make_repository(root, {"Card.vue": CARD, "Menu.vue": MENU})
    with lsp_client(root) as editor:
        on_attribute = editor.at("Menu.vue", "main-di|sh")
        [prop] = editor.places(editor.request("textDocument/definition", **on_attribute))
        assert prop.startswith("Card.vue:2")
        on_prop, context = editor.at("Card.vue", "main|Dish"), {"includeDeclaration": False}
        [use] = editor.places(editor.request("textDocument/references", **on_prop, context=context))
        assert use.startswith("Menu.vue:3") and "main-dish" in use
        editor.open("Menu.vue")
        editor.open("Card.vue")
        editor.type("Card.vue", CARD.replace("mainDish", "dish"))
        [mark] = editor.diagnostics("Menu.vue", 1)
        assert mark["message"].startswith("`props.mainDish` is gone")
