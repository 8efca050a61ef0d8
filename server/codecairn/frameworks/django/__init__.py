"""Django: its routes, its management commands and its ORM."""

import re
from collections.abc import Iterator, Sequence

from codecairn.frameworks.django.lookups import DjangoLookups
from codecairn.frameworks.django.models import DjangoModels
from codecairn.frameworks.django.orm import DjangoOrm
from codecairn.frameworks.django.routes import read_routes
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import method_of
from codecairn.frameworks.kit.sources import Source

_COMMAND_FILE = r"(?:^|/)management/commands/([^_/][^/]*)\.py$"


def _commands(sources: Sequence[Source], declared: Sequence[EntryPoint]) -> Iterator[EntryPoint]:
    for source in sources:
        file = re.search(_COMMAND_FILE, source.path)
        for command in source.sources.graph.children(source.file.symbols[0]) if file else ():
            if file and command.name == "Command":
                handler = method_of(source.sources, command, "handle")
                # A base's `handle` is shared by many commands, and says nothing of this one.
                handler = handler if handler and handler.file == source.path else command
                name = f"manage.py {file[1]}"
                yield EntryPoint(name, "command", source.path, command.line, handler, "django")


DJANGO = Framework(
    name="django",
    family="python",
    hints=(
        r"from django\.(?:conf\.)?urls import [^\n]*(?:path|url|\()",
        "urlpatterns",
        "rest_framework",
    ),
    paths=_COMMAND_FILE,
    read=read_routes,
    url_makers=("reverse", "reverse_lazy", "redirect", "resolve_url"),
    url_tag=r"\{%-?\s*url",
    commands=_commands,
    conventions=(
        DjangoOrm,
        DjangoModels,
        DjangoLookups,
    ),
)
