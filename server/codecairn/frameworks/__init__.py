"""One module for each framework: its routes, its commands and its resolution rules.

A module here is found by its `Framework` value, so there is no list to add it to. `kit` holds
what they are written with.
"""

import importlib
import pkgutil
from functools import cache

from codecairn.frameworks.kit.framework import Framework
from codecairn.resolve.conventions import Convention


@cache
def all_frameworks() -> tuple[Framework, ...]:
    names = (found.name for found in pkgutil.iter_modules(__path__, f"{__name__}."))
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return tuple(dict.fromkeys(value for value in values if isinstance(value, Framework)))


def conventions_for(family: str) -> list[type[Convention]]:
    """The resolution rules for a family of languages."""
    return [rule for f in all_frameworks() if f.family == family for rule in f.conventions]
