"""The state that the handlers for C and C++ share while they read one file."""

import re

from codecairn.languages.packs.c.preprocessor import UNUSUAL_MARK, USUAL_MARK
from codecairn.languages.walk.walker import Setup, Walker


class CWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: Where the preprocessor noted that a default build takes, or leaves out, what follows.
        self.marks = [m.start() for m in re.finditer(USUAL_MARK + b"|" + UNUSUAL_MARK, self.source)]
        #: PRIVATE inside a namespace with no name.
        self.linkage = 0
        #: The type parameters that the next definition takes.
        self.pending_generics: tuple[str, ...] = ()
