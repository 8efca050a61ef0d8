"""How comments and strings are written in a file, told by its name.

This serves files that have no grammar as well as those that do, so it goes by patterns alone.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from codecairn.base.paths import name_of
from codecairn.facts.roles import role_by_kind


def _between(opening: str, closing: str) -> str:
    """What is never closed runs to the end, so that no text is read more than once."""
    return rf"{opening}(?s:.*?)(?:{closing}|\Z)"


_QUOTED = r'"(?:[^"\\\n]|\\(?s:.))*+"?' + r"|'(?:[^'\\\n]|\\(?s:.))*+'?"
_TRIPLE = _between('"{3}', '"{3}') + "|" + _between("'{3}", "'{3}")
_BACKTICKS = r"`(?:[^`\\]|\\(?s:.))*+`?"
_HASH = r"#(?<!\S#)(?![{\[]).*"
_STARS = _between(r"/\*", r"\*/")
_SLASHES = rf"//(?<![:\\]//).*|{_STARS}"
_IN_TEMPLATES = "|".join(
    (
        # A template's own code runs even inside an HTML comment.
        _between("<!--(?! ?ko )", r"-->|(?=<%|\{[{%])"),
        _between("<%-? ?#", "%>"),
        _between("<%--", "--%>"),
        _between(r"\{#(?![a-z]+ )", r"#\}|\n"),
        _between(r"\{%-? *comment\b", r"endcomment *-?%\}"),
        _between(r"\{\{(?:![ -]|--|-? ?/\*)", r"\}\}"),
        _between(r"@\*(?=\s)", r"\*@"),
        _between(r"/\*(?<!\S/\*)", r"\*/"),
        r"//(?<!\S//) .*",
    )
)


class Notation(NamedTuple):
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


_PROGRAMS = {
    "py pyi pyw pyx pxd bzl star": Notation("#.*", f"{_TRIPLE}|{_QUOTED}", has_docstrings=True),
    "rb rake gemspec ru thor ex exs cr rakefile gemfile": Notation(
        f"{_HASH}|" + _between("\n=begin", "\n=end"), _QUOTED, has_marks=True
    ),
    "js jsx mjs cjs ts tsx mts cts go": Notation(_SLASHES, f"{_QUOTED}|{_BACKTICKS}"),
    "c h cpp cc cxx c++ cppm ixx cu ino hpp hh hxx h++ ipp inl tpp tcc cuh m mm cs csx java kt kts"
    " scala sc swift dart zig groovy gradle proto sol fs": Notation(
        _SLASHES, f"{_TRIPLE}|{_QUOTED}"
    ),
    "rs": Notation(_SLASHES, r'"(?:[^"\\]|\\(?s:.))*+"?' + r"|'\\?.'"),
    "php": Notation(f"{_SLASHES}|{_HASH}", _QUOTED),
    "sh bash zsh fish ps1 pl pm r jl coffee nix cmake": Notation(_HASH, _QUOTED),
    "sql lua hs elm": Notation(f"--.*|{_STARS}", _QUOTED),
    "vue svelte astro": Notation(_IN_TEMPLATES),
    "ipynb bat cmd ml vb clj erl": Notation(),
}
_OTHERS = {
    "erb eex heex leex": Notation(_IN_TEMPLATES, has_marks=True),
    "haml slim": Notation(r"-#.*", has_marks=True),
    "builder jbuilder rabl rsb arb": Notation(_HASH, has_marks=True),
    "json jsonc json5": Notation(r"//(?<!\S//).*"),
    "blade.php xml plist csproj props targets": Notation(_IN_TEMPLATES),
}
_PROGRAM_ENDINGS = frozenset(ending for endings in _PROGRAMS for ending in endings.split())
_BY_ENDING = {
    ending: notation
    for endings, notation in (_PROGRAMS | _OTHERS).items()
    for ending in endings.split()
}


@lru_cache(maxsize=4096)
def notation_of(path: str) -> Notation:
    parts = _parts(path)
    if notation := _BY_ENDING.get(".".join(parts[-2:])) or _BY_ENDING.get(parts[-1]):
        return notation
    return Notation(_IN_TEMPLATES if role_by_kind(path) == "templates" else _HASH)


def is_program(path: str) -> bool:
    """Whether it is in a programming language, with or without a pack."""
    return _parts(path)[-1] in _PROGRAM_ENDINGS


def _parts(path: str) -> list[str]:
    return name_of(path).lower().split(".")


@cache
def _compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())
