"""The state that the handlers for C and C++ share while they read one file."""

from codecairn.languages.packs.c.preprocessor import marks_in
from codecairn.languages.walk.walker import Setup, Walker


class CWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: Where the preprocessor noted that a default build takes, or leaves out, what follows.
        self.marks = marks_in(self.source)
        #: PRIVATE inside a namespace with no name.
        self.linkage = 0
        #: The type parameters that the next definition takes.
        self.pending_generics: tuple[str, ...] = ()
