"""How comments and strings are written in a file, told by its name.

This serves files that have no grammar as well as those that do, so it goes by patterns alone.
"""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

Purpose = Literal["code", "template", "config", "docs", "data"]

_QUOTED = r'"(?:[^"\\\n]|\\(?s:.))*+"' + r"|'(?:[^'\\\n]|\\(?s:.))*+'"
_TRIPLE = r'"""(?s:.*?)"""' + r"|'''(?s:.*?)'''"
_BACKTICKS = r"`(?:[^`\\]|\\(?s:.))*+`"
_HASH = r"#(?<!\S#)(?![{\[]).*"
_SLASHES = r"//(?<![:\\]//).*|/\*(?s:.*?)(?:\*/|\Z)"
_IN_TEMPLATES = (
    r"<!--(?! ?ko )(?:(?!<%|\{[{%])(?s:.))*?-->|<%-? ?#(?s:.*?)%>|<%--(?s:.*?)--%>|\{#(?![a-z]+ ).*?#\}"
    r"|\{%-? *comment\b(?s:.*?)endcomment *-?%\}|\{\{(?:!|--|-? ?/\*)(?s:.*?)\}\}|@\*(?s:.*?)\*@"
    r"|//(?<!\S//) .*|/\*(?<!\S/\*)(?s:.*?)\*/"
)


class Notation(NamedTuple):
    purpose: Purpose
    comments: str = ""
    strings: str = ""
    #: A closing `?` or `!` is part of a name.
    has_marks: bool = False
    #: A string that stands alone is documentation.
    has_docstrings: bool = False

    @property
    def pattern(self) -> re.Pattern[bytes]:
        """Matches each comment and string. Only a string begins with a quote."""
        return _compiled("|".join(filter(None, (self.strings, self.comments))) or "(?!)")


_NOTATIONS = {
    "py pyi pyw pyx pxd bzl star": Notation(
        "code", "#.*", f"{_TRIPLE}|{_QUOTED}", has_docstrings=True
    ),
    "rb rake gemspec ru thor ex exs cr rakefile gemfile": Notation(
        "code", rf"{_HASH}|\n=begin(?s:.*?)\n=end", _QUOTED, has_marks=True
    ),
    "js jsx mjs cjs ts tsx mts cts go": Notation("code", _SLASHES, f"{_QUOTED}|{_BACKTICKS}"),
    "c h cpp cc cxx c++ cppm ixx cu ino hpp hh hxx h++ ipp inl tpp tcc cuh m mm cs csx java kt kts"
    " scala sc swift dart zig groovy gradle proto sol fs": Notation(
        "code", _SLASHES, f"{_TRIPLE}|{_QUOTED}"
    ),
    "rs": Notation("code", _SLASHES, r'"(?:[^"\\]|\\(?s:.))*+"' + r"|'\\?.'"),
    "php": Notation("code", f"{_SLASHES}|{_HASH}", _QUOTED),
    "sh bash zsh fish ps1 pl pm r jl coffee nix cmake mk makefile justfile": Notation(
        "code", _HASH, _QUOTED
    ),
    "sql lua hs elm": Notation("code", r"--.*|/\*(?s:.*?)\*/", _QUOTED),
    "ipynb bat cmd ml vb clj erl graphql gql prisma": Notation("code"),
    "html htm xhtml vue svelte astro jinja jinja2 j2 njk twig liquid hbs handlebars mustache ejs"
    " tmpl tpl gohtml templ jsp jspx ftl vm cshtml razor aspx ascx xaml phtml blade.php pug jade"
    " mako djhtml": Notation("template", _IN_TEMPLATES),
    "erb eex heex leex": Notation("template", _IN_TEMPLATES, has_marks=True),
    "haml slim": Notation("template", r"-#.*", has_marks=True),
    "builder jbuilder rabl rsb arb prawn": Notation("template", _HASH, has_marks=True),
    "yml yaml toml ini cfg conf properties env tf hcl tfvars dockerfile procfile service": Notation(
        "config", _HASH
    ),
    "json jsonc json5": Notation("config", r"//(?<!\S//).*"),
    "xml plist csproj props targets storyboard xib": Notation("config", r"<!--(?s:.*?)-->"),
    "md markdown mdx rst txt adoc rdoc org tex textile pod man readme changelog changes history"
    " news authors license pkg-info": Notation("docs"),
    "css scss sass less svg csv tsv jsonl ndjson po pot xlf xliff lock sum log map snap patch diff"
    " golden har": Notation("data"),
}
_BY_ENDING = {ending: kind for endings, kind in _NOTATIONS.items() for ending in endings.split()}
_OTHER = Notation("config", _HASH)


@lru_cache(maxsize=16384)
def notation_of(path: str) -> Notation:
    """By the file's last two extensions, its last, or the first part of its name."""
    parts = path.rpartition("/")[2].lower().split(".")
    endings = (".".join(parts[-2:]), parts[-1], *parts[-2:0:-1], parts[0])
    notation = next((_BY_ENDING[ending] for ending in endings if ending in _BY_ENDING), _OTHER)
    # A mail's text or a feed is a template too, if it is kept among them.
    if notation.purpose in ("docs", "config") and re.search("(?:^|/)templates/", path):
        return _BY_ENDING["html"] if notation.purpose == "docs" or parts[-1] == "xml" else notation
    return notation


@cache
def _compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())
