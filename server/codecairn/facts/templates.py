"""How templates, and the code that renders them, are written down in facts.

A site whose term is a `Key` in TEMPLATES names a template. The key is the template's path from a
folder of templates, with or without its extensions.

What the template is given there is a rendering: a hidden symbol in RENDERINGS. Its type is a
`Record` of the given names, and of the special names below.
"""

from typing import Final

from codecairn.base.paths import stem_of
from codecairn.facts import expressions as op
from codecairn.facts.spaces import key_space

TEMPLATES: Final = key_space("template")
RENDERINGS: Final = key_space("rendering")
FILTERS: Final = key_space("template filter")
TAGS: Final = key_space("template tag")
FUNCTIONS: Final = key_space("template function")
#: The names that a template gives to its own parts, by which others render them.
PARTS: Final = key_space("template part")

#: The `via` of a link to a template, a filter or a tag.
VIA: Final = "template"

#: Starts a key that is looked for beside the template, or in the folder of the controller.
NEARBY: Final = "./"
#: Starts a key that may be in any folder.
ANYWHERE: Final = "**/"
#: Starts the specifier of a `Module` that is a template. Nothing after it means the file itself.
IMPORTED: Final = "template "

#: What a template is given. A name that it does not define is a member of this.
GIVEN: Final = op.Name("", 0)

# Special names in a rendering.
KEY: Final = ""  # the template's key, as a string
WHOLE: Final = "."  # an object, all of whose members are given
FIELDS: Final = "@"  # an object whose instance variables are given

# The names of hidden symbols by which a template says something of itself. Each holds a string.
LOADS: Final = "<loads>"  # a library of tags and filters
EXTENDS: Final = "<extends>"
DEFINES: Final = "<defines>"  # one of its PARTS


def files_space(family: str) -> str:
    """Where the templates of a family of languages are listed. Any may render those of ""."""
    return f"t:{family}"


def slot_of(path: str) -> str:
    """The name under which a template, or a rendering of it, is listed. No source can spell it."""
    return f"<{stem_of(path)}>"
