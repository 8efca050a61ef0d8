"""TypeScript and JavaScript, also in Vue, Svelte and Astro files: one family, with one walker."""

from functools import partial

from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.typescript.components import scripts
from codecairn.languages.packs.typescript.components.handlers import ASTRO, SVELTE, VUE
from codecairn.languages.packs.typescript.handlers import TYPESCRIPT_HANDLERS
from codecairn.languages.packs.typescript.layout import LAYOUT
from codecairn.languages.packs.typescript.modules import JAVASCRIPT, ScriptRules
from codecairn.languages.packs.typescript.repairs import javascript_grammar, repaired
from codecairn.languages.packs.typescript.syntax_table import SYNTAX

_RULES = ScriptRules()
_CONVENTIONS = Conventions(
    ecosystem="npm",
    separator="/",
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
    walker=TYPESCRIPT_HANDLERS.walk,
    syntax=SYNTAX,
    rules=_RULES,
    layout=LAYOUT,
    grammar="javascript",
    choose_grammar=scripts.grammar_of,
)

PACKS = (
    _script(
        name="typescript",
        extensions=(".ts", ".mts", ".cts"),
        interpreters="deno|bun|tsx|ts-node",
        prepare=repaired,
    ),
    _script(name="tsx", extensions=(".tsx",), prepare=repaired),
    _script(
        name="javascript",
        extensions=JAVASCRIPT,
        interpreters="node|nodejs|zx",
        choose_grammar=javascript_grammar,
    ),
    _component(name="vue", extensions=(".vue",), prepare=scripts.vue_code, walk_written=VUE.walk),
    _component(
        name="svelte",
        extensions=(".svelte",),
        prepare=scripts.svelte_code,
        walk_written=SVELTE.walk,
    ),
    _component(
        name="astro",
        extensions=(".astro",),
        prepare=scripts.astro_code,
        walk_written=ASTRO.walk,
        grammar="tsx",
        choose_grammar=None,
    ),
)
