"""The names that Rails and Laravel derive from a resource's."""

import re

_SINGULARS = (
    (r"people$", "person"),
    (r"(news|series|species|status)$", r"\1"),
    (r"ies$", "y"),
    (r"(hel|hal|el|wol)ves$", r"\1f"),
    (r"(ss|sh|ch|x|status|alias)es$", r"\1"),
    (r"(?<!s)s$", ""),
)
_PLURALS = ((r"person$", "people"), (r"(?<![aeiou])y$", "ies"), (r"(ss|sh|ch|x|us)$", r"\1es"))


def singular(name: str) -> str:
    return _inflected(name, _SINGULARS) or name


def plural(name: str) -> str:
    return _inflected(name, _PLURALS) or name.removesuffix("s") + "s"


def _inflected(name: str, rules: tuple[tuple[str, str], ...]) -> str:
    return next((re.sub(old, new, name) for old, new in rules if re.search(old, name)), "")


def class_name(table: str) -> str:
    return singular(table).title().replace("_", "")


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", name).lower()
