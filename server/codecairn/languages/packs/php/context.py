"""The state that the handlers for PHP share while they read one file."""

from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.symbols import Symbol
from codecairn.languages.walk.walker import Setup, Walker


class PhpWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.namespace = ""
        #: What `use` declares, by kind and lower-case name.
        self.used: dict[tuple[str, str], str] = {}
        #: An instance of the class that the innermost one extends.
        self.base = UNKNOWN
        #: The fields defined so far, by their class's index and their name.
        self.fields: dict[tuple[int, str], Symbol] = {}
        #: The namespace or file that classes and functions belong to, wherever they are written.
        self.home = self.symbols[0]
