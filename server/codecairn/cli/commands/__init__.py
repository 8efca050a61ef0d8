"""One module for each area of the command line, with a function `add_commands(commands)`.

A module imports the product inside its functions, so that `--help` and a question that the
running server answers stay quick.
"""

#: The commands of each module, so that running one imports no other.
AREAS = {
    "project": ("index", "status", "stop"),
    "context": ("context",),
    "code": ("search", "show", "impact", "export"),
    "flow": ("flow",),
    "map": ("map",),
    "diff": ("diff",),
    "history": ("history",),
    "rename": ("rename",),
    "unused": ("unused",),
    "memory": ("memo", "recall", "timeline"),
    "persona": ("persona",),
    "knowledge": ("kb",),
    "setup": ("setup",),
    "hook": ("hook",),
    "doctor": ("doctor",),
}
