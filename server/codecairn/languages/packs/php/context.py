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
        self.fields: dict[tuple[int, str], Symbol] = {}
        self.home = self.symbols[0]
