"""Conventions of frameworks that hide callers from the language's own rules.

What a convention finds is labelled `likely`, by way of `framework`.
"""

from typing import TYPE_CHECKING

from codecairn.resolve.frameworks.base import Framework
from codecairn.resolve.frameworks.django_orm import DjangoOrm
from codecairn.resolve.frameworks.fixtures import PytestFixtures
from codecairn.resolve.frameworks.javascript import JavaScriptObjects

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_FRAMEWORKS: tuple[type[Framework], ...] = (DjangoOrm, PytestFixtures, JavaScriptObjects)


def for_family(resolver: "Resolver") -> list[Framework]:
    return [make(resolver) for make in _FRAMEWORKS if make.family == resolver.rules.family]
