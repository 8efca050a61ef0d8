"""Laravel's console commands."""

import re
from collections.abc import Iterator, Sequence

from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import method_of
from codecairn.frameworks.kit.sources import Source

_NAME = re.compile(r"\s*([a-z][\w:-]*)(?:\s|$)")


def _commands(sources: Sequence[Source], declared: Sequence[EntryPoint]) -> Iterator[EntryPoint]:
    for source in sources:
        for field in (s for s in source.file.symbols if s.name == "signature" and s.parent > 0):
            owner = source.file.symbols[field.parent]
            bases = source.sources.library_bases(owner)
            name = _NAME.match(source.sources.initialiser(field).text() or "")
            if name and any(base.endswith("Command") for base in bases):
                handler = method_of(source.sources, owner, "handle") or owner
                typed = f"artisan {name[1]}"
                yield EntryPoint(typed, "command", source.path, owner.line, handler, "laravel")


ARTISAN = Framework(
    name="artisan", family="php", hints=(r"protected \$signature\b",), commands=_commands
)
