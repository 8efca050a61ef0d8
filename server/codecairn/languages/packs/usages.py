"""What each family of languages uses without naming it. Other families are not judged."""

from codecairn.languages.usage import Habits, Usage

#: The methods by which Python's standard library uses an object of any class.
_PYTHON_PROTOCOLS = (
    r"read(?:able|into|lines?|1)?|write(?:lines)?|writable|seek(?:able)?|tell|flush|close|fileno"
    r"|isatty|keys|find_(?:spec|module)|(?:create|exec|load)_module|invalidate_caches|_repr_\w+_"
)
_PYTHON_ERRORS = r"(?:builtins\.)?\w*(?:Error|Exception|Warning)"

USAGES = {
    "python": Usage(
        habits=Habits(
            loaded={
                r"\.pyi$|(?:^|/)(?:conf|setup|noxfile|fabfile|tasks|[\w.]*_?conf(?:ig)?)\.py$": (
                    "[a-z]\\w*"
                ),
                "": rf"_|application|(?:lambda_)?handler|load_tests|{_PYTHON_PROTOCOLS}",
            },
            inert_decorators="staticmethod|classmethod|property|cached_property|dataclass|cache"
            "|lru_cache|wraps|contextmanager|asynccontextmanager|total_ordering|final|unique"
            "|runtime_checkable|setter|getter|deleter",
            inert_bases={
                _PYTHON_ERRORS: "add_note|with_traceback",
                r"(?:\w+\.)?(?:dict|list|set|tuple|str|int)": "[a-z]+|[a-z]+_update",
            },
            inert_calls="compile|getLogger|TypeVar|ParamSpec|NewType|namedtuple|frozenset|set|dict"
            "|list|tuple|range|timedelta|td|Decimal|Path|object|join|getenv|int|float|str",
        ),
        private_name=r"_\w*",
        enforces_privacy=False,
        imports_files=True,
        reflection=r"\b(?:getattr|hasattr)\(\s*[\w.\[\]]+(?:\(\w*\))?\s*,\s*(?!\s|([\"'])\w+\1\s*[,)])"
        r"|\b(?:globals|locals)\(\)|\b(?:vars|dir|getmembers|eval|methodcaller|Fire)\(\w"
        r"|\.__dict__\b|\b__getattribute__\(",
        finds_heirs=r"__subclasses__|__init_subclass__|\bmetaclass\s*=\s*(?!(?:abc\.)?ABCMeta)",
        reads_own_names=r"\b(?:globals\(\)|vars\(\)|eval\(|exec\(|Fire\(\)|sys\.modules\[)"
        r"|(?m:^\S.*\blocals\(\))",
        passes_all=r"\bimport\s+\*",
        passes_on=r"\b(\w+) as \1\b",
    ),
    "typescript": Usage(
        habits=Habits(
            loaded={
                r"\.d\.[cm]?ts$|\.stories\.|(?:^|/)[^/]*(?:[.-]config|rc)\.[cm]?[jt]s$": ".*",
                r"(?:^|/)(?:gulp|Grunt|knex|gatsby-)\w+\.[cm]?[jt]s$": ".*",
                "": "handler|handleEvent|activate|deactivate",
            },
            inert_bases={r"\w*Error": "(?!)"},
            inert_calls="Set|Map|WeakMap|WeakSet|RegExp|Symbol|freeze|join",
        ),
        private_heading=r"\bprivate\b|#$",
        private_name="#.*",
        used_heading=r"\bexport\s+default\b|\bdeclare\b|\bexports\b|\.prototype\b|@public\b"
        r"|\b(?:window|globalThis|global)\.",
        # A component's compiler reads these declarations.
        used_text=r"\A.*=\s*(?:(?:withDefaults\(\s*)?define(?:Props|Emits|Model|Slots)|\$props)\b",
        imports_files=True,
        reflection=r"\b(?:this|window|globalThis)(?: as \w+\))?\[(?![\"'\d])|\w\[`|\]\s*(?:\?\.)?\("
        r"|\bReflect\.|\bgetOwnPropertyNames\b|\beval\(",
        reads_own_names=r"\b(?:window|globalThis|global)(?: as \w+\))?\[|\beval\(",
        passes_all=r"\bexport\s+(?:type\s+)?\*",
        passes_on=r"\bexport\b",
        loads_module=r"(?<!\} = await )\bimport\(|[(,:.]\s*require\(",
    ),
    "go": Usage(
        habits=Habits(
            loaded={"": "_"},
            inert_calls="New|Errorf|MustCompile|make|new|len|byte|string|Duration|u?int\\d*",
        ),
        private_name=r"[a-z_]\w*",
        used_heading=r"//export |//go:(?:linkname|wasmexport)",
        # The place of a constant in its block gives the others their values.
        used_text=r"\biota\b|\A\s*\w+\s*(?://.*)?\Z",
        offered=r"\A(?!(?:.*/)?internal/)(?!.* main\Z)",
        member_doubt="it may satisfy a library's interface",
        reflection=r"\.Method(?:ByName)?\(",
    ),
    "ruby": Usage(
        habits=Habits(inert_calls="freeze", inert_bases={r"\w*Error": "(?:full_)?message"}),
        enforces_privacy=False,
        type_doubt="a type may be loaded by a name that is built, or reopen a library's",
        reflection=r"\b(?:(?:public_|__)?send(?:__)?[( ]|(?:try|method|const_get)\()"
        r"(?!:\w+[?!=]?[,)\s])"
        r"|\b(?:(?:instance_|public_)methods|constants)\b",
        reads_own_names=r"\b(?:send|const_get|eval)\b",
        finds_heirs=r"\b(?:descendants|subclasses)\b|\bdef self\.inherited\b",
    ),
    "java": Usage(
        habits=Habits(
            inert_decorators="Deprecated|SuppressWarnings|Suppress|Nullable|NonNull|NotNull"
            "|SafeVarargs|JvmStatic|JvmOverloads|Throws|FunctionalInterface",
            inert_bases={r"[\w.]*Exception": r"get\w+|fillInStackTrace|printStackTrace"},
            inert_calls="of|asList|compile|getLogger|listOf|setOf|mapOf",
        ),
        private_heading=r"\b(?:private|internal)\b",
        # Serialisers, mappers and expression languages find a bean's properties by reflection.
        used_heading=r"\b(?:native|external|actual|expect)\b"
        r"|\A(?!.*\b(?:private|static)\b).*\s(?:get|set|is)[A-Z]\w*\Z",
        reflection=r"\bget(?:Declared)?(?:Method|Field)s?\(|\bClass\.forName\(",
        finds_heirs=r"\bsealed\b|\bgetSubTypesOf\(",
    ),
    "csharp": Usage(
        habits=Habits(
            inert_decorators="Obsolete|Serializable|Flags", inert_bases={r"[\w.]*Exception": "(?!)"}
        ),
        private_heading=r"\b(?:private|internal)\b",
        used_heading=r"\b(?:partial|extern|operator)\b",
        # A public property is read by serialisers and bindings, and an extension's class by no one.
        used_text=r"\A[^(]*\bpublic\b[^(]*(?:\{\s*(?:get|set|init)\b|=>)|\(\s*this\s",
        type_doubt="a scan of the assembly may find it",
        reflection=r"\bGet(?:Method|Field|Member)s?\(",
        finds_heirs=r"\bGet(?:Exported)?Types\(|Assembl(?:y|ies)(?:Containing)?[(<]",
    ),
    "rust": Usage(
        habits=Habits(inert_decorators="derive|inline|must_use|cfg|doc|repr|deprecated|allow"),
        private_heading=r"\A(?!\s*pub\s)",
        used_heading=r"\bextern\b|\bdead_code\b",
        marks_overrides=True,
        reflection=r"\b(?:paste|concat_idents|format_ident)!",
        reads_own_names=r"\b(?:paste|concat_idents)!",
        passes_on=r"\bpub\b",
    ),
    "php": Usage(
        habits=Habits(inert_bases={r"[\w.\\]*Exception": "render|report|context"}),
        private_heading=r"\bprivate\b",
        type_doubt="a type may be loaded by a name that is built",
        reflection=r"(?:->|::)(?:\$\w+\s*\(|\{)|\b(?:call_user_func\w*|get_class_methods|constant)\("
        r"|\bmethod_exists\(|\bReflection\w+",
    ),
}
