"""Java and Kotlin, which share packages and call each other."""

from dataclasses import replace

from codecairn.languages.comparison.layout import Layout, without_spaces
from codecairn.languages.conventions import Conventions
from codecairn.languages.pack import Pack
from codecairn.languages.packs.jvm.java.handlers import JAVA_HANDLERS
from codecairn.languages.packs.jvm.kotlin.handlers import KOTLIN_HANDLERS
from codecairn.languages.packs.jvm.kotlin.repairs import repaired
from codecairn.languages.packs.jvm.rules import JvmRules
from codecairn.languages.packs.jvm.syntax_table import JAVA, KOTLIN

_RULES = JvmRules()
_JAVA_LAYOUT = Layout(
    concatenations=("binary_expression",),
    spellings={"import_declaration": without_spaces},
    unordered=("import_declaration",),
)

CONVENTIONS = Conventions(
    ecosystem="jvm",
    separator=".",
    not_a_library=r"(?:javax?|kotlin|scala)\..*",
    library=r"[^.]+(?:\.[^.]+){0,2}",
    import_statement="import_declaration",
    imports_namespaces=True,
    package_files=("package-info.java",),
)

PACKS = (
    Pack(
        name="java",
        conventions=CONVENTIONS,
        layout=_JAVA_LAYOUT,
        level=1,
        extensions=(".java",),
        walker=JAVA_HANDLERS.walk,
        syntax=JAVA,
        rules=_RULES,
    ),
    Pack(
        name="kotlin",
        conventions=replace(
            CONVENTIONS, import_statement="import_header", cases_fall_through=False
        ),
        layout=Layout(optional_semicolons=True),
        level=1,
        extensions=(".kt", ".kts"),
        interpreters="kotlin|kscript",
        walker=KOTLIN_HANDLERS.walk,
        syntax=KOTLIN,
        main_method="any",
        rules=_RULES,
        prepare=repaired,
    ),
)
