"""Java and Kotlin, which share packages and call each other."""

from codecairn.languages.comparison.layout import Layout, without_spaces
from codecairn.languages.pack import Pack
from codecairn.languages.packs.jvm.java.handlers import JAVA_HANDLERS
from codecairn.languages.packs.jvm.kotlin.handlers import KOTLIN_HANDLERS
from codecairn.languages.packs.jvm.kotlin.source import ease
from codecairn.languages.packs.jvm.rules import JvmRules
from codecairn.languages.packs.jvm.syntax_table import JAVA, KOTLIN

_RULES = JvmRules()
_JAVA_LAYOUT = Layout(
    concatenations=("binary_expression",),
    spellings={"import_declaration": without_spaces},
    unordered=("import_declaration",),
)

PACKS = (
    Pack(
        name="java",
        layout=_JAVA_LAYOUT,
        level=1,
        extensions=(".java",),
        walker=JAVA_HANDLERS.walk,
        syntax=JAVA,
        rules=_RULES,
    ),
    Pack(
        name="kotlin",
        layout=Layout(optional_semicolons=True),
        level=2,
        extensions=(".kt", ".kts"),
        walker=KOTLIN_HANDLERS.walk,
        syntax=KOTLIN,
        rules=_RULES,
        prepare=ease,
    ),
)
