"""Templates. Each is in the family of the language that renders it, and shares its rules."""

from dataclasses import replace

from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack, WalkTree
from codecairn.languages.packs import csharp, go, php, python, ruby
from codecairn.languages.packs.documents import HTML_LAYOUT, template_dialect
from codecairn.languages.packs.templates import blade, erb, go_template, jinja, razor

_PYTHON, _RUBY, _PHP = python.PACKS[0], ruby.PACKS[0], php.PACKS[0]
_MARKUP = Conventions(is_markup=True)


def _scanned(name: str, host: Pack, walker: WalkTree, *extensions: str) -> Pack:
    return Pack(
        name=name,
        conventions=_MARKUP,
        level=3,
        extensions=extensions,
        walker=walker,
        rules=host.rules,
        grammar=host.grammar or host.name,
        parsed=False,
        is_markup=True,
        is_template=True,
        layout=HTML_LAYOUT,
    )


def _embedded(name: str, host: Pack, walker: WalkTree, *extensions: str) -> Pack:
    """The host's grammar reads it."""
    pack = _scanned(name, host, walker, *extensions)
    return replace(pack, parsed=True, syntax=host.syntax, layout=host.layout, recover=False)


PACKS = (
    replace(
        _scanned("jinja", _PYTHON, jinja.read, ".jinja", ".jinja2", ".j2", ".djhtml"),
        paths=r"(?<![^/])templates/.*\.(?:txt|xml|eml)$",
        dialect=template_dialect,
    ),
    replace(_scanned("twig", _PHP, jinja.read_twig, ".twig"), getters=("get", "is", "has")),
    replace(
        _scanned("gotemplate", go.PACKS[0], go_template.read, ".gohtml", ".gotmpl", ".tmpl"),
        dialect=template_dialect,
    ),
    _scanned("razor", csharp.PACKS[0], razor.read, ".cshtml", ".razor"),
    replace(_embedded("erb", _RUBY, erb.HANDLERS.walk, ".erb", ".rhtml"), prepare=erb.code_only),
    _embedded("rubyview", _RUBY, erb.HANDLERS.walk, ".builder", ".jbuilder", ".rsb"),
    replace(
        _embedded("blade", _PHP, blade.HANDLERS.walk),
        paths=r"\.blade\.php$",
        prepare=blade.code_only,
    ),
)
