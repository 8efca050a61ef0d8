"""TypeScript and JavaScript, also in Vue and Svelte files: one family, with one walker."""

from functools import partial

from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.typescript import components
from codecairn.languages.packs.typescript.handlers import TYPESCRIPT_HANDLERS
from codecairn.languages.packs.typescript.layout import LAYOUT
from codecairn.languages.packs.typescript.modules import JAVASCRIPT, ScriptRules
from codecairn.languages.packs.typescript.repairs import javascript_grammar, repaired
from codecairn.languages.packs.typescript.syntax_table import SYNTAX

_RULES = ScriptRules()
_CONVENTIONS = Conventions(
    ecosystem="npm",
    not_a_library=r"node:.*|(?:assert|buffer|child_process|crypto|dns|events|fs|https?|net|os|path"
    r"|process|querystring|readline|stream|tls|url|util|worker_threads|zlib)(?:/.*)?|[./~#$].*|@/.*",
    library="(?:@[^/]*/)?[^/]*",
)

_script = partial(
    Pack,
    conventions=_CONVENTIONS,
    level=1,
    walker=TYPESCRIPT_HANDLERS.walk,
    syntax=SYNTAX,
    rules=_RULES,
    layout=LAYOUT,
)
_component = partial(
    Pack,
    conventions=_CONVENTIONS,
    level=2,
    walker=components.COMPONENT_HANDLERS.walk,
    syntax=SYNTAX,
    rules=_RULES,
    layout=LAYOUT,
    grammar="javascript",
    choose_grammar=components.grammar_of,
)

PACKS = (
    _script(name="typescript", extensions=(".ts", ".mts", ".cts"), prepare=repaired),
    _script(name="tsx", extensions=(".tsx",), prepare=repaired),
    _script(name="javascript", extensions=JAVASCRIPT, choose_grammar=javascript_grammar),
    _component(name="vue", extensions=(".vue",), prepare=components.vue_code),
    _component(name="svelte", extensions=(".svelte",), prepare=components.svelte_code),
)
