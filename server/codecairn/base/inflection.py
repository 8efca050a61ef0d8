"""The names that Rails and Laravel derive from a resource's."""

import re

from codecairn.base.words import word_set

_UNCOUNTABLE = word_set(
    "data equipment fish information media metadata money news series sheep species"
)
#: The last words that the patterns below would get wrong, each with its plural.
_PLURAL_OF = {word: word for word in _UNCOUNTABLE} | {
    "alias": "aliases",
    "analysis": "analyses",
    "bus": "buses",
    "child": "children",
    "diagnosis": "diagnoses",
    "index": "indices",
    "knife": "knives",
    "life": "lives",
    "man": "men",
    "matrix": "matrices",
    "movie": "movies",
    "quiz": "quizzes",
    "synopsis": "synopses",
    "thesis": "theses",
    "vertex": "vertices",
    "wife": "wives",
    "woman": "women",
}
_SINGULAR_OF = {word: one for one, many in _PLURAL_OF.items() for word in (one, many)}
_SINGULARS = (
    (r"people$", "person"),
    (r"status$", "status"),
    (r"ies$", "y"),
    (r"(hal|el|wol)ves$", r"\1f"),
    (r"(ss|sh|ch|x|status)es$", r"\1"),
    (r"(?<!s)s$", ""),
)
_PLURALS = (
    (r"person$", "people"),
    (r"(?<![aeiou])y$", "ies"),
    (r"lf$", "lves"),
    (r"(ss|sh|ch|x|us)$", r"\1es"),
)


def singular(name: str) -> str:
    return _irregular(name, _SINGULAR_OF) or _inflected(name, _SINGULARS) or name


def plural(name: str) -> str:
    return (
        _irregular(name, _PLURAL_OF) or _inflected(name, _PLURALS) or name.removesuffix("s") + "s"
    )


def _irregular(name: str, forms: dict[str, str]) -> str:
    start, joint, last = name.rpartition("_")
    return start + joint + forms[last] if last in forms else ""


def _inflected(name: str, rules: tuple[tuple[str, str], ...]) -> str:
    return next((re.sub(old, new, name) for old, new in rules if re.search(old, name)), "")


def class_name(table: str) -> str:
    return singular(table).title().replace("_", "")


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).lower()
