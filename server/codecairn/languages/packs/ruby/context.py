"""The state that the handlers for Ruby share while they read one file."""

from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.symbols import Symbol
from codecairn.languages.walk.walker import Setup, Walker


class RubyWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: What `self` is.
        self.itself = UNKNOWN
        #: The fields defined so far, by their class's index, their name and their side.
        self.fields: dict[tuple[int, str, int], Symbol] = {}
        #: STATIC where `def` defines a method of the class itself.
        self.side = 0
