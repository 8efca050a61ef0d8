"""Where libraries carry a definition's name out of the code: into a database, or onto the wire."""

from typing import NamedTuple

COLUMN = "a database column, which needs a migration"
TABLE = "a database table, which needs a migration"
JSON = "a JSON field, which clients and stored data may still use"
FORM = "a form's field, which pages and requests send by name"
SETTING = "a setting, which deployments may still set under its old name"
JOB = "the name of a job, under which some may still be queued"


class Exposure(NamedTuple):
    """The patterns are searched for, and one that is empty always matches."""

    family: str
    #: "field", "type" or "function".
    of: str
    changes: str
    #: In the names of the libraries' types that the type extends, or in the lines that head it.
    owner: str = ""
    #: In the definition's own lines: a field's whole text, and the heading of anything else.
    own: str = ""
    #: Anywhere in its file.
    file: str = ""
    #: In its own lines, if the outer name is spelt out and so stays.
    unless: str = ""


_ORM = r"models\.Model\b|DeclarativeBase|declarative_base|db\.Model|SQLAlchemy|table=True"
_DECLARED = r"= *[\w.]+\(|: *\w"

EXPOSURES = (
    Exposure("python", "field", COLUMN, _ORM, _DECLARED, unless=r"db_column|[Cc]olumn\(\s*['\"]"),
    Exposure("python", "type", TABLE, _ORM, unless="db_table|__tablename__|proxy = True"),
    Exposure("python", "field", SETTING, "BaseSettings", unless="alias="),
    Exposure(
        "python",
        "field",
        JSON,
        r"BaseModel|SQLModel|Serializer\b|Schema\b|msgspec|TypedDict",
        _DECLARED,
        unless="alias=|data_key=|name=",
    ),
    Exposure("python", "field", FORM, r"Form\b", r"Field\("),
    Exposure("python", "function", JOB, own=r"@(?:\w+\.)*(?:shared_)?task\b", unless="name="),
    Exposure("ruby", "field", COLUMN, file=r"ActiveRecord::Schema"),
    Exposure("ruby", "function", COLUMN, own=r"^\s*belongs_to\b", unless="foreign_key"),
    Exposure("ruby", "type", TABLE, r"ActiveRecord\W+Base|ApplicationRecord", unless="table_name"),
    Exposure("ruby", "type", JOB, r"ActiveJob|ApplicationJob|Sidekiq"),
    Exposure("go", "field", COLUMN, r'gorm:"|gorm\.Model', unless='column:|gorm:"-"'),
    Exposure(
        "go", "field", JSON, own=r"^\s*[A-Z]", file=r'json:"|"encoding/json"', unless=r'json:"[\w-]'
    ),
    Exposure(
        "java",
        "field",
        COLUMN,
        r"@(?:Entity|MappedSuperclass|Embeddable)\b",
        unless=r"Column\(\s*name|@Transient",
    ),
    Exposure("java", "type", TABLE, r"@Entity\b", unless=r"@Table\(\s*name"),
    Exposure(
        "java",
        "field",
        JSON,
        file=r"jackson|gson|kotlinx\.serialization|moshi",
        unless=r"@(?:JsonProperty|Serial\w*Name|JsonIgnore)",
    ),
    Exposure(
        "csharp",
        "field",
        COLUMN,
        file=r"DataAnnotations|EntityFrameworkCore",
        own=r"\{ *get",
        unless=r"\[(?:Column\(|NotMapped)",
    ),
    Exposure(
        "csharp",
        "field",
        JSON,
        file=r"Text\.Json|Newtonsoft",
        own=r"\{ *get",
        unless=r"\[Json(?:Property|Ignore)",
    ),
    Exposure("rust", "field", JSON, r"\b(?:Serialize|Deserialize)\b", unless=r"rename *="),
    Exposure("rust", "field", COLUMN, r"\b(?:Queryable|Insertable|FromRow)\b"),
    Exposure("typescript", "field", COLUMN, own=r"@\w*Column\(", unless="name:"),
    Exposure("typescript", "type", TABLE, r"@Entity\(\)"),
    Exposure("typescript", "field", JSON, own=r"@(?:ApiProperty|Expose|Field|Is[A-Z]\w+)\("),
    Exposure("php", "field", COLUMN, own=r"ORM\\Column", unless="name"),
    Exposure("php", "type", TABLE, r"Eloquent|ORM\\Entity", unless=r"\$table\b|ORM\\Table"),
)

#: By family and by what the name stands for, a pattern for the names that libraries make from it.
#: NAME is the name in lower case.
DERIVED_NAMES = {
    ("python", TABLE): r"\bNAME(?:_set\b|__\w)",
    ("python", COLUMN): r"\bNAME_id\b|\bget_NAME_display\b",
    ("python", FORM): r"\bclean_NAME\b",
    ("python", JSON): r"\b(?:validate|get)_NAME\b",
    (
        "ruby",
        COLUMN,
    ): r"\bNAME(?:_(?:id|was|changed|change)\b|\?)|\b(?:find_by|build|create)_NAME\b",
}
