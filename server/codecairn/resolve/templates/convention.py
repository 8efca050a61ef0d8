"""What a framework knows about its templates."""

from collections.abc import Sequence

from codecairn.facts.files import File
from codecairn.resolve.conventions import Convention
from codecairn.resolve.values import Value


class Views(Convention):
    def nearby(self, file: File) -> Sequence[str]:
        """The folders of templates in which a file looks for a NEARBY key, in order."""
        return ()

    def given(self, template: File, name: str, want: int) -> Value:
        """What a name means in a template, if nothing that renders it gives the name."""
        return None
