"""C and C++, which are one family: a header may serve both."""

from codecairn.languages.comparison.layout import Layout, without_spaces
from codecairn.languages.pack import Pack
from codecairn.languages.packs.c.excuses import is_macro_use
from codecairn.languages.packs.c.handlers import C_HANDLERS
from codecairn.languages.packs.c.linkage import CRules
from codecairn.languages.packs.c.preprocessor import grammar_for, prepare
from codecairn.languages.packs.c.syntax_table import SYNTAX

_RULES = CRules()

_LAYOUT = Layout(
    concatenations=("concatenated_string", "preproc_arg"),
    unsplit=("preproc_arg",),
    spellings={"preproc_include": without_spaces},
    unordered=("preproc_include",),
)

PACKS = (
    Pack(
        name="c",
        layout=_LAYOUT,
        level=1,
        extensions=(".c", ".h"),
        walker=C_HANDLERS.walk,
        syntax=SYNTAX,
        rules=_RULES,
        prepare=prepare,
        choose_grammar=grammar_for,
        recover=False,
        is_excused=is_macro_use,
    ),
    Pack(
        name="cpp",
        layout=_LAYOUT,
        level=1,
        extensions=(
            *(".cpp", ".cc", ".cxx", ".c++", ".cppm", ".ixx", ".cu", ".ino"),
            *(".hpp", ".hh", ".hxx", ".h++", ".ipp", ".inl", ".tpp", ".tcc", ".cuh"),
        ),
        walker=C_HANDLERS.walk,
        syntax=SYNTAX,
        rules=_RULES,
        prepare=prepare,
        recover=False,
        is_excused=is_macro_use,
    ),
)
