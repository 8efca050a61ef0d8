"""The names that each family of languages allows, and those that it gives a meaning."""

import keyword

from codecairn.languages.naming import Naming, Shorthand

_C_LIKE = "break case continue default do else false for if return switch true while "
_WITH_CLASSES = _C_LIKE + "catch class enum finally new null super this throw try "
_WITH_DOLLARS = r"(?:[^\W\d]|\$)[\w$]*"
_OVERRIDE = r"\boverride\b"

NAMINGS = {
    "python": Naming(
        reserved=" ".join(keyword.kwlist),
        special_members=r"__\w+__|_missing_|_generate_next_value_",
        special_functions=r"__\w+__|pytest_\w+|pytestmark|setUpModule|tearDownModule",
        override_mark=r"@(?:\w+\.)*override\b",
        plain_bases="object ABC Generic Protocol TypedDict NamedTuple Enum IntEnum StrEnum Flag "
        "IntFlag Exception BaseException ValueError TypeError RuntimeError KeyError",
        own_type_name=r"(?:\b(?:cls|__class__)|\btype\(self\))\.__(?:qual)?name__",
        private=r"__\w*[^\W_]_?",
        duck_typed=True,
        path_joiner="__",
        export_list=r"(?m)^__all__\b[^=\n]*= *(?:\[[^\]]*\]|\([^)]*\))",
    ),
    "typescript": Naming(
        name=_WITH_DOLLARS,
        sigils="#",
        reserved=_WITH_CLASSES + "arguments await const debugger delete eval export extends "
        "function implements import in instanceof interface let package private protected public "
        "static typeof undefined var void with yield",
        members_may_be_reserved=True,
        special_members="constructor|toString|toJSON|valueOf|then|prototype",
        special_functions="default",
        own_type_name=r"\b(?:this\.constructor|new\.target)\.name\b",
        override_mark=_OVERRIDE,
        duck_typed=True,
    ),
    "go": Naming(
        reserved="_ break case chan const continue default defer else fallthrough for func go goto "
        "if import interface map package range return select struct switch type var",
        special_members="String|GoString|Format|Error|Unwrap|Is|As|ServeHTTP|RoundTrip|Len|Less"
        "|Swap|Read|Write|Close|Seek|ReadAt|WriteAt|ReadFrom|WriteTo|Scan"
        "|(?:M|Unm)arshal(?:JSON|Text|Binary|XML|YAML)",
        special_functions=r"main|init|TestMain|Example\w*",
        private=r"[a-z_]\w*",
        private_to="folder",
    ),
    "ruby": Naming(
        name=r"[^\W\d]\w*[?!]?",
        type_name=r"[A-Z]\w*",
        sigils="@$",
        reserved="BEGIN END alias and begin break case class def defined? do else elsif end ensure "
        "false for if in module next nil not or redo rescue retry return self super then true "
        "undef unless until when while yield",
        special_members=r"initialize(?:_copy|_dup|_clone)?|new|to_(?:s|str|a|ary|h|hash|i|int|f"
        r"|sym|proc|json|param|partial_path)|as_json|inspect|hash|eql\?|equal\?|each|call|coerce"
        r"|method_missing|respond_to(?:_missing)?\?|const_missing|included|extended|prepended"
        r"|inherited|method_added|marshal_(?:dump|load)|deconstruct(?:_keys)?|freeze|dup|clone",
        open_types="Array BasicObject BigDecimal Class Comparable Date DateTime Dir Enumerable "
        "Enumerator Exception FalseClass File Float Hash IO Integer Kernel Math Module NilClass "
        "Numeric Object Pathname Proc Range Rational Regexp Set StandardError String StringIO "
        "StringScanner Struct Symbol Thread Time TrueClass URI",
        own_type_name=r"\bself\.class\.(?:name|to_s)\b",
        plain_bases="Object Comparable Concern",
        has_accessors=True,
        duck_typed=True,
    ),
    "java": Naming(
        name=_WITH_DOLLARS,
        reserved=_WITH_CLASSES + "abstract assert boolean byte char const double extends final "
        "float fun goto implements import instanceof int interface long native package private "
        "protected public short static strictfp synchronized throws transient val var void "
        "volatile when",
        special_members="main|toString|equals|hashCode|clone|finalize|compareTo|readObject"
        "|writeObject|readResolve|serialVersionUID",
        special_functions="main",
        override_mark=r"@Override\b|\b(?:override|operator)\b",
        own_type_name=r"\bgetClass\(\)\.get(?:Simple)?Name\(",
        plain_bases="Object Serializable Cloneable",
        files_named_for_types=(".java",),
    ),
    "csharp": Naming(
        reserved=_WITH_CLASSES.replace("super ", "") + "abstract as base bool byte char checked "
        "const decimal delegate double event explicit extern fixed float foreach goto implicit in "
        "int interface internal is lock long namespace object operator out override params "
        "private protected public readonly ref sbyte sealed short sizeof stackalloc static string "
        "struct typeof uint ulong unchecked unsafe ushort using virtual void volatile",
        special_members="Main|Dispose(?:Async)?|GetEnumerator|GetAwaiter|Deconstruct|CompareTo"
        "|Equals",
        override_mark=_OVERRIDE,
    ),
    "rust": Naming(
        reserved="_ Self as async await break const continue crate dyn else enum extern false fn "
        "for if impl in let loop match mod move mut pub ref return self static struct super trait "
        "true type unsafe use where while",
        special_functions="main",
    ),
    "php": Naming(
        sigils="$",
        reserved=_C_LIKE + "abstract and array as callable catch class clone const declare echo "
        "elseif empty extends final finally fn foreach function global goto implements include "
        "instanceof interface isset list match namespace new null or print private protected "
        "public require static throw trait try unset use var xor yield",
        members_may_be_reserved=True,
        special_members=r"__\w+|jsonSerialize|getIterator|offset(?:Get|Set|Exists|Unset)",
        override_mark=r"#\[\\?Override\b",
        files_named_for_types=(".php",),
    ),
    "c": Naming(
        sigils="~",
        reserved=_C_LIKE + "auto bool catch char class const delete double enum extern float goto "
        "inline int long namespace new operator private protected public register short signed "
        "sizeof static struct template this throw try typedef typename union unsigned using "
        "virtual void volatile",
        special_functions="main",
        override_mark=_OVERRIDE,
    ),
    "dart": Naming(
        name=_WITH_DOLLARS,
        reserved=_WITH_CLASSES + "assert const extends final in is rethrow var void with",
        special_functions="main",
        override_mark=_OVERRIDE,
        private=r"_.*",
    ),
}
#: For any other language. A keyword that is missing here is caught when the result is parsed.
USUAL = Naming(
    name=r"[^\W\d]\w*[?!]?",
    reserved="else false if return true while",
    special_functions="main",
    override_mark=_OVERRIDE,
)

_BRACED = Shorthand(r"\s\{", r"\}", "KEY={VALUE}", margin=1)
_ENDS = r"[\s/>]|$"
#: By the name of the language.
SHORTHANDS = {
    "svelte": (_BRACED, Shorthand(r"\s(?:bind|class|style):", _ENDS, "KEY={VALUE}")),
    "astro": (_BRACED,),
    "vue": (Shorthand(r"\s(?:v-bind)?:", _ENDS, 'KEY="VALUE"'),),
}
