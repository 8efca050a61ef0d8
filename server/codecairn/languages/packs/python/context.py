"""The state that the handlers for Python share while they read one file."""

from codecairn.facts.symbols import Site, Symbol
from codecairn.languages.walk.walker import Setup, Walker


class PythonWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.has_lambdas = b"lambda" in self.source
        #: The variables and fields defined so far, by their parent's index and their name.
        self.variables: dict[tuple[int, str], Symbol] = {}
        #: By a function's index and a name that it declares so, "global" or "nonlocal".
        self.outer_names: dict[tuple[int, str], str] = {}
        #: Keywords and strings whose `outer` call is not known yet.
        self.waiting_words: list[Site] = []
