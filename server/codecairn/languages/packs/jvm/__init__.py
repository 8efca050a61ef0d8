"""Java and Kotlin, which share packages and call each other."""

from codecairn.languages.pack import Pack
from codecairn.languages.packs.jvm.java_definitions import JavaWalker
from codecairn.languages.packs.jvm.kotlin_definitions import KotlinWalker
from codecairn.languages.packs.jvm.kotlin_source import ease
from codecairn.languages.packs.jvm.rules import JvmRules
from codecairn.languages.packs.jvm.syntax_table import JAVA, KOTLIN

_RULES = JvmRules()

PACKS = (
    Pack(name="java", level=1, extensions=(".java",), walker=JavaWalker, syntax=JAVA, rules=_RULES),
    Pack(
        name="kotlin",
        level=2,
        extensions=(".kt", ".kts"),
        walker=KotlinWalker,
        syntax=KOTLIN,
        rules=_RULES,
        prepare=ease,
    ),
)
