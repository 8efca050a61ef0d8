"""The state that the handlers for Go share while they read one file."""

from codecairn.languages.walk.walker import Setup, Walker


class GoWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: The flags that the file's build constraints give to its definitions.
        self.flags = 0
