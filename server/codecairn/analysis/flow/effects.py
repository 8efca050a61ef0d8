"""What a definition does to the world outside, as far as the libraries that it calls tell."""

import re
from functools import cache
from typing import Literal, NamedTuple

from codecairn.analysis.flow.links import Links
from codecairn.facts import expressions as op
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, REFERS, Site, Symbol, is_type
from codecairn.resolve.inspection import Inspection

EffectKind = Literal["filesystem", "database", "network", "process", "environment"]

_HTTP = "get|post|put|patch|delete|head|request|send|stream"
#: Each is matched from the start of a library's dotted name, in any letter case.
_LIBRARIES: dict[EffectKind, str] = {
    "environment": r"""
        os\.(environ|getenv|putenv|setenv|unsetenv|lookupenv) | (node:)?process\.env | dotenv\.
        | (java\.lang\.)?System\.getenv | (System\.)?Environment\.[GS]etEnvironmentVariable
        | std\.env\.(vars?|set_var|remove_var) | (Deno|Bun)\.env | ENV\. | (get|set|put)?env$""",
    "process": r"""
        subprocess\.(run|call|check_\w+|Popen|get\w*output)$
        | os\.(system|popen|exec[lv]\w*|spawn\w*|fork|kill|_?exit|StartProcess)$ | sys\.exit
        | multiprocessing\.(Process|Pool)$ | asyncio\.create_subprocess | (node:)?child_process\.
        | execa | (node:)?process\.(exit|kill) | (os.)?exec\.Command(Context)?$
        | (std|tokio)\.process\.(Command\.new|exit)$ | (java\.lang\.)?ProcessBuilder$
        | (java\.lang\.)?(Runtime.*\.exec|System\.exit) | (System\.Diagnostics\.)?Process\.Start
        | Open3\. | (system|popen|fork|exec[lv]p?e?|shell_exec|proc_open|passthru)$""",
    "database": r"""
        (sqlite3|psycopg2?|pymysql|MySQLdb|asyncpg|aiosqlite|oracledb|pymongo|motor|redis|ioredis
          |pg|mysql2?|mongodb|mongoose|knex|better-sqlite3|@prisma.client|typeorm|sequelize
          |drizzle-orm|(flask_)?sqlalchemy|sqlmodel|django\.db|database.sql|gorm\.io|sqlx|diesel
          |rusqlite|sea_orm|github\.com.(jackc|jmoiron|jinzhu|redis)|javax?\.(sql|persistence)
          |jakarta\.persistence|org\.(hibernate|springframework\.(data|jdbc))|Dapper|PDO
          |System\.Data|Microsoft\.EntityFrameworkCore|Illuminate\.(Database|Support.Facades.DB))
        \b.*\.(connect|open|exec\w*|\w*query\w*|commit|rollback|save\w*|insert\w*|update\w*
          |upsert|delete\w*|destroy|remove|(bulk_|get_or_)?create(many)?|find\w*|fetch\w*|get|set
          |first|filter|all|count|add|persist|merge|flush|scalars?|aggregate)$
        | sqlite3_(open|exec|step)""",
    "network": rf"""
        (requests|httpx|aiohttp|urllib3|axios|got|ky|superagent|undici|reqwest|okhttp3|Faraday
          |HTTParty|RestClient|GuzzleHttp|Net\.HTTP|(node:)?https?|@angular.common.http
          |Illuminate.Support.Facades.Http)\b(?!.*(headers|cookies|json|params|Response))
          .*\.({_HTTP}|execute|get_response|post_form)$
        | (axios|got|ky|fetch|node-fetch)(\.default)?$ | urllib\.request\.url(open|retrieve)$
        | http\.client\.HTTPS?Connection | smtplib\.SMTP\w*$ | (boto3|grpc|paramiko)\..*\(\)\.
        | socket\.(socket|create_connection) | (WebSocket|XMLHttpRequest|curl_exec)$
        | net.http\.((Default)?Client\W*)?(Get|Post|PostForm|Head|Do|(ListenAnd)?Serve(TLS)?)$
        | net.http\.Server\W*ListenAndServe | (node:)?net\.(Dial|Listen|connect|create)\w*$
        | (std|tokio)\.net\.\w+\.(connect|bind)$ | java\.net\..*(\.send\w*|\.open\w+|Socket)$
        | .*\b(HttpClient|RestTemplate|WebClient)\W+({_HTTP}|exchange)\w*$""",
    "filesystem": r"""
        (io\.|codecs\.|gzip\.)?open$ | shutil\.(copy|move|rmtree|make_arch|unpack)\w*$
        | tempfile\.(mk\w+|\w*Temporary\w+)$ | glob\.i?glob$
        | os\.(open\w*|create\w*|remove\w*|unlink|rename|replace|mkdir\w*|makedirs|rmdir|listdir
          |scandir|walk|chmod|chown|symlink|truncate|l?stat|ReadFile|WriteFile|ReadDir)$
        | (pathlib\.)?Path\b.*\.(open|(read|write)_(text|bytes)|unlink|mkdir|rmdir|rename|touch
          |iterdir|r?glob)$
        | (node:)?(fs|fs-extra|fs.promises|graceful-fs)\.[\w.]+$ | (io.)?ioutil\.\w+(File|Dir)$
        | (std|tokio)\.fs\.[\w.]+$ | (java\.nio\.file\.)?Files\.\w+$
        | (java\.io\.|System\.IO\.)?File(InputStream|OutputStream|Reader|Writer|Stream)$
        | (System\.IO\.)?(File|Directory|Dir|FileUtils)\.(open|read|write|append|create|delete|copy
          |move|mkdir|rm|cp|mv|glob)\w*$ | Illuminate.Support.Facades.Storage\.
        | (fopen|freopen|unlink|mkdir|rmdir|file_(get|put)_contents)$""",
}
#: For a receiver of unknown type, the way that the call is spelt has to do.
_SPELLINGS: dict[EffectKind, str] = {
    "database": r"""
        (.*\.)?_?(cursor|cur|conn|connection|db|database|tx|pool)(\(\))?\.
          (execute\w*|exec|query\w*|commit|rollback)$
        | (.*\.)?(db\.session|prisma\.\w+|objects)\.\w+$ | (.*\.)?SaveChanges(Async)?$""",
}
_RECORD_BASE = re.compile(
    r"django\.db\.models|ActiveRecord|Eloquent|springframework\.data|DbContext|sequelize|peewee"
)
_RECORD_CALL = re.compile(
    r"save|create|update|delete|destroy|find|where|insert|refresh_from|(all|first|count)$", re.I
)


class Effect(NamedTuple):
    kind: EffectKind
    symbol: Symbol
    line: int
    #: It was told by the spelling of the call, not by the library that it is known to reach.
    guessed: bool


def effects_in(links: Links, symbol: Symbol) -> list[Effect]:
    """The symbol's own effects, one a line."""
    file = links.graph.files[symbol.file]
    inspection = links.graph.inspect(symbol.file)
    resolved = {edge.site for edge in links.edges(symbol)}
    found: dict[int, Effect] = {}
    for number, site in enumerate(file.body.sites):
        if site.owner != symbol.index or not symbol.spans(site.line):
            continue
        if number not in resolved and site.line not in found:
            kind, guessed = _effect_at(file, inspection, site)
            if kind:
                found[site.line] = Effect(kind, symbol, site.line, guessed)
    return list(found.values())


def _effect_at(file: File, inspection: Inspection, site: Site) -> tuple[EffectKind | None, bool]:
    terms = file.body.terms
    if site.kind == REFERS and site.name in ("environ", "env", "ENV"):
        name = inspection.library_name(site.expr) or inspection.spelling(site.expr)
        is_environment = name.removeprefix("node:") in ("os.environ", "process.env", "ENV")
        return ("environment" if is_environment else None), False
    if site.kind != CALLS or not isinstance(call := terms[site.expr], (op.Call, op.New)):
        return None, False
    callee = call.callee
    library = inspection.library_name(callee)
    if kind := _kind_of(library.replace("::", ".").replace("\\", "."), by_spelling=False):
        return kind, False
    if type(member := terms[callee]) is op.Attr and _RECORD_CALL.match(site.name):
        for owner in filter(is_type, inspection.symbols(member.owner)):
            bases = inspection.ancestry(owner)
            if any(isinstance(base, str) and _RECORD_BASE.search(base) for base in bases):
                return "database", False
    spelling = inspection.spelling(callee)
    if not library and "." in spelling and (kind := _kind_of(spelling, by_spelling=False)):
        return kind, True
    return _kind_of(spelling, by_spelling=True), True


def _kind_of(name: str, *, by_spelling: bool) -> EffectKind | None:
    return next((kind for kind, rule in _rules(by_spelling) if rule.match(name)), None)


@cache
def _rules(by_spelling: bool) -> list[tuple[EffectKind, re.Pattern[str]]]:
    table = _SPELLINGS if by_spelling else _LIBRARIES
    return [(kind, re.compile(rule, re.VERBOSE | re.IGNORECASE)) for kind, rule in table.items()]
