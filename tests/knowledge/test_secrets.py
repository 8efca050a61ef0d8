"""No literal reaches a knowledge file unless it is plainly harmless."""

import re
import shutil
from pathlib import Path

import pytest

from codecairn.knowledge.publish.building import build, publish_file, record_change
from codecairn.knowledge.sync.remotes.folder import Folder
from support.knowledge_files import connect, sql
from support.projects import make_repository, write_files

# SECRET reads like any word, and NUMBER like any number. KEY stands where words are published:
# in messages, routes and comments.
PLANTED = {"SECRET": "walrus", "NUMBER": "48213", "KEY": "Xk39fjq2Lp"}
SOURCES = {
    "a.py": '''
        import os, requests
        from flask import Flask
        app = Flask(__name__)
        A = os.getenv("A_B", "SECRET") or os.getenv("CC") or b"SECRET" or os.getenv("DD", NUMBER)
        #: Lets the nightly export reach its warehouse, which expects KEY there.
        B = {"SECRET": f"SECRET {A}", "x": "KEY", "y": NUMBER}
        DEFAULT_PIN = NUMBER
        def check(a, b="SECRET", c: Literal["SECRET"] = NUMBER, timeout="SECRET"):
            """Opens the main warehouse at https://SECRET@host/x or https://host/x?k=SECRET."""
            if a == "SECRET":
                return "SECRET"
            d = digest("""SECRET
                SECRET""", NUMBER)
            if d in ("SECRET", NUMBER) or table["SECRET"] or a.startswith("/SECRET"):
                raise Denied("expected KEY not {}".format("SECRET"), "SECRET", code="SECRET")
            match b:
                case "SECRET":
                    raise Denied(token="SECRET")
            try:
                login("SECRET")
            except OSError:
                raise Denied(f"refused {mask('SECRET')}" % "SECRET")
            assert b != "SECRET", "KEY"
            requests.get("https://me:SECRET/SECRET@host/bot/KEY/send?key=SECRET", "SECRET")
            requests.post("https://hooks.example.invalid/SECRET")
        @app.route("/hook/KEY")
        def hook(): ...
        ''',
    "a.ts": """
        import x from "https://SECRET@example.invalid/x.js?t=SECRET";
        const { AA = 'SECRET' } = process.env, b = process.env.BB ?? `SECRET${x}`;
        /** Opens the main warehouse for nightly exports. */
        export function check(a: 'SECRET' | "SECRET x" = 'SECRET', { b = NUMBER } = {}) {
          if (/SECRET/.test(a) ||
              a === `SECRET` || (a as 'SECRET') == tag`SECRET`) throw new Denied();
          fetch(`/api/KEY/${a}#SECRET`);
        }
        """,
    "b.jsx": "function check(a) { if (a == <b c='SECRET'>SECRET</b>) throw new Denied(); }",
    "a.vue": "<script>\nfunction check(a) { if (a == 'SECRET') throw new Denied(); }\n</script>",
    "a.go": """
        package a
        // Word opens the main warehouse for nightly exports.
        const Word = `SECRET`
        func Check(a string) error {
            b := os.Getenv("BB")
            if b == "" { b = "SECRET" }
            if err := login("SECRET", NUMBER); err != nil { return fmt.Errorf("bad %s", "SECRET") }
            switch a { case "SECRET": return ErrNo; default: panic(1) }
        }
        """,
    "a.rs": """
        /// Opens the main warehouse for nightly exports.
        pub const WORD: &'static [u8] = br#"SECRET " SECRET"#;
        pub fn check(a: &str) -> R {
            let b = env::var("BB").unwrap_or("SECRET".into());
            assert!(a != "SECRET" && c == NUMBER, "bad {}", "SECRET");
            match a { "SECRET" => Err(Denied::new(1, &["SECRET"])), _ => Ok(()) }
        }
        """,
    "A.java": '''
        public class A {
            /** Opens the main warehouse for nightly exports. */
            @Value("${a:SECRET}") public String word = """
                SECRET""";
            public void check(String a) {
                if ("SECRET".equals(a) || b == NUMBERL) throw new Denied();
            }
        }
        ''',
    "a.kt": '''
        /** Opens the main warehouse for nightly exports. */
        fun check(a: String = """SECRET""") {
            val b = System.getenv("BB") ?: "SECRET $a"
            when (a) { "SECRET" -> throw Denied() }
        }
        ''',
    "a.cs": '''
        public class A {
            /// <summary>Opens the main warehouse for nightly exports.</summary>
            [Key("SECRET")] public void Check(string a = @"SECRET") {
                if (a is "SECRET" or """SECRET""" || a == $"SECRET{a}") throw new Denied();
            }
        }
        ''',
    "a.cc": """
        /* Opens the main warehouse for nightly exports. */
        #define WORD "SECRET"
        /* Opens the main warehouse for nightly exports. */
        #define CODE NUMBER
        void check(const char *a = R"x(SECRET)x") {
            assert(strcmp(a, "SECRET" L"SECRET") == NUMBER);
        }
        """,
    "a.m": 'void check(id a) {\n  assert([a isEqual:@"SECRET"]);\n}',
    "a.rb": """
        # Opens the main warehouse for nightly exports.
        def check(a = %q(SECRET), b: "SECRET")
          c = ENV.fetch("CC", 'SECRET')
          raise Denied if %w[SECRET b].include?(a) || a =~ /SECRET/ || a == `SECRET` || a == <<~E
            SECRET
          E
        end
        """,
    "a.php": """
        <?php
        /** Opens the main warehouse for nightly exports. */
        function check($a = 'SECRET') {
            if ($a === env('BB', "SECRET $a") || $a == `SECRET` || $a == <<<E
            SECRET $a
            E) throw new Denied();
        }
        """,
    "a.lua": """
        -- Opens the main warehouse for nightly exports.
        WORD = [[SECRET]]
        function check(a)
          if a == [==[SECRET]==] or os.getenv("BB") == 'SECRET' then error("no entry") end
        end
        """,
    "a.swift": """
        /// Opens the main warehouse for nightly exports.
        public func check(a: String = #"SECRET"#) throws {
            guard a == "SECRET \\(a)" else { throw Denied.no }
        }
        """,
    "a.scala": """
        /** Opens the main warehouse for nightly exports. */
        def check(a: String = s"SECRET $b", c: Symbol = 'SECRET) = {
          if (a == "SECRET") throw new Denied()
        }
        """,
    "a.dart": """
        /// Opens the main warehouse for nightly exports.
        void check([String a = r'SECRET']) { if (a == '''SECRET''') throw Denied(); }
        """,
    "a.ex": """
        defmodule A do
          @doc "Opens the main warehouse for nightly exports."
          def check("SECRET", b \\\\ ~s(SECRET), c \\\\ 'SECRET') do
            if b == "SECRET", do: raise(Denied)
          end
        end
        """,
    "a.sh": "# Opens the main warehouse for nightly exports.\nWORD=SECRET\n"
    "# Opens the main warehouse for nightly exports.\ncheck() { [ $1 = SECRET ]; }",
    "a.pl": "# Opens the main warehouse for nightly exports.\n"
    "sub check($a = q(SECRET), $b = 'SECRET') { 1 }",
    "a.R": "# Opens the main warehouse for nightly exports.\n"
    "check <- function(a = 'SECRET', b = r\"(SECRET)\") a",
    "a.zig": '/// Opens the main warehouse for nightly exports.\npub const check = "SECRET";',
    "a.hs": '-- | Opens the main warehouse for nightly exports.\ncheck "SECRET" = NUMBER',
    "a.ml": "(** Opens the main warehouse for nightly exports. *)\nlet f ?(a = {|SECRET|}) b = a",
    "broken.py": 'def check(a):\n    if a == "x SECRET:\n        raise Denied\n',
    "requirements.txt": "lib @ git+https://SECRET@example.invalid/lib\nhttps://SECRET@host/a.zip",
    "package.json": '{"dependencies": {"lib": "git+https://SECRET@example.invalid/lib"}}',
}


def planted(files):
    return {
        path: re.sub("|".join(PLANTED), lambda name: PLANTED[name[0]], text)
        for path, text in files.items()
    }


def leaks(path):
    """The rows that hold a secret, or else its bytes, which also cover the index and free pages."""
    pattern = re.compile("|".join(value[:5] for value in PLANTED.values()), re.IGNORECASE)
    rows = sql(path, "SELECT source_files, summary, detail FROM facts")
    rows += sql(path, "SELECT to_component FROM dependencies")
    # A time of day can hold any digits.
    data = re.sub(r"\.\d{6}\+", "", path.read_bytes().decode("latin-1"))
    return [row for row in rows if pattern.search(str(row))] or pattern.findall(data)


def test_no_planted_secret_is_built_or_recorded_in_any_language(root, tmp_path):
    make_repository(root, {"a.py": planted(SOURCES)["a.py"].replace("B = {", "C = [1] or {")})
    write_files(root, planted(SOURCES))
    out = tmp_path / "out.db"
    with connect(root) as ask:
        record_change(ask.knowledge, "PR-1", "HEAD", "Open the warehouse", out)
        build(ask.knowledge, out, with_memos=False, prefixes={})
    assert leaks(out) == []
    told = {
        files[2:-2]
        for (files,) in sql(out, "SELECT source_files FROM facts WHERE detail LIKE '%`%'")
    }
    assert told >= SOURCES.keys() - {"broken.py", "requirements.txt", "package.json"}


@pytest.mark.parametrize(
    "test",
    [
        "a is None or a == True",
        "len(a) > 4096 * 1024",
        "a.status_code == 404",
        "a.timeout != 3600",
        "a == Color.RED",
        'a.method == "POST"',
        'a.path == "/admin/users"',
        'a.path == "/oauth2/getUserById"',
        'a.config["SECRET_KEY"] == ""',
    ],
)
def test_harmless_literals_are_shown(root, test):
    write_files(root, {"a.py": f"def check(a):\n    if {test}:\n        raise Denied\n"})
    with connect(root) as ask:
        assert ask.found("Denied") == [f"check raises Denied when `{test}`"]


@pytest.mark.parametrize("way", ["build", "publish"])
def test_a_file_of_format_1_loses_its_secrets_and_nothing_else(root, tmp_path, way):
    # The first release built it from such sources, after recording them as PR-1.
    old = Path(shutil.copy(Path(__file__).with_name("format-1.db"), tmp_path / "shop.db"))
    assert leaks(old)
    counting = "SELECT pr_id, count(*) FROM facts WHERE repo = 'shop' GROUP BY 1"
    counts = sql(old, counting)
    write_files(root, {"b.py": "MAX_RETRIES = 3\n"})
    with connect(root, CODECAIRN_DB_PATH=old) as ask:
        assert "MAX_ITEMS is `500`" in ask.found("MAX_ITEMS")
        if way == "build":
            build(ask.knowledge, new := old, with_memos=False, prefixes={})
        else:
            publish_file(ask.knowledge, Folder(tmp_path / "store"), old)
            new = tmp_path / "store/shop.db"
    assert (leaks(new), sql(new, counting)) == ([], counts)
    assert ("MAX_ITEMS is `500`",) in sql(new, "SELECT summary FROM facts")
