import shlex
import subprocess
import sys

import pytest

LIBRARY = """\
def inner():
    return 1


def outer():
    return inner()


def lonely():
    return 2
"""
PYTHON = {
    "lib.py": LIBRARY,
    "tests/conftest.py": "import pytest, lib\n@pytest.fixture\ndef value(): return lib.outer()",
    "tests/test_far.py": "def test_far(value):\n    assert value\n",
    "tests/test_it's near.py": "import lib\nclass TestIt:\n def test_near(self): lib.inner()",
    "tests/test_other.py": "import lib\ndef test_other(): ...\n",
}


def test_tests_come_nearest_first_with_a_command_that_runs_them(diff, root):
    result = diff(PYTHON, {"lib.py": LIBRARY.replace("1", "3").replace("2", "4")})
    assert [(row["name"], row["depth"], row["reason"]) for row in result["tests"]] == [
        ("TestIt.test_near", 1, "uses inner"),
        ("test_far", 3, "uses value, which reaches inner"),
    ]
    assert [row["name"] for row in result["untested"]] == ["lonely"]
    (command,) = result["test_commands"]
    words = [sys.executable, *shlex.split(command)[1:], "-p", "no:cacheprovider"]
    assert "2 passed" in subprocess.run(words, cwd=root, capture_output=True, text=True).stdout


def test_the_users_of_a_removed_function_are_chosen(diff):
    result = diff(PYTHON, {"lib.py": LIBRARY.replace("def inner():\n    return 1", "")})
    assert set(result["test_files"]) == {"tests/test_it's near.py", "tests/test_far.py"}


def test_only_a_way_that_is_likely_taken_leads_through_what_every_test_uses(diff):
    app = """\
def usual(): return 1
def rare(): return 1
class App:
    def __call__(self, kind):
        usual()
        if kind == 1:
            pass
        elif kind == 2:
            rare()
"""
    tests = "import app\n" + "".join(f"def test_{n}():\n    app.App()\n" for n in range(40))
    files = {"app.py": app, "test_app.py": tests}
    assert diff(files, {"app.py": app.replace("usual(): return 1", "usual(): return 2")})["tests"]
    assert not diff(after={"app.py": app.replace("rare(): return 1", "rare(): return 2")})["tests"]


JAVA = {
    "app/src/main/java/p/A.java": "package p;\npublic class A { static int f() { return 1; } }\n",
    "app/src/test/java/p/ATest.java": "package p;\nclass ATest { @Test void adds() { A.f(); } }",
}
SCRIPT = {
    "web/a.ts": "export function f() { return 1; }\n",
    "web/a.test.ts": "import { f } from './a';\nit('adds', () => { f(); });\n",
}


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {
                "shop/a.py": "def f(): return 1\n",
                "manage.py": "import django\n",
                "shop/tests.py": "from shop.a import f\nclass T:\n    def test_f(self): f()\n",
            },
            "python manage.py test shop.tests.T.test_f",
        ),
        (
            SCRIPT | {"web/package.json": '{"devDependencies": {"vitest": "1"}}'},
            "(cd web && npx vitest run a.test.ts)",
        ),
        (
            SCRIPT | {"package.json": '{"devDependencies": {"jest": "1"}}'},
            "npx jest --runTestsByPath web/a.test.ts",
        ),
        (
            {
                "p/a.go": "package p\nfunc f() int { return 1 }\n",
                "go.mod": "module m\n",
                "p/a_test.go": "package p\nfunc TestF(t *testing.T) { f() }\n",
            },
            "go test ./p -run '^(TestF)$'",
        ),
        (
            {
                "src/lib.rs": "fn f() -> i32 { return 1 }\n"
                "mod tests {\n #[test]\n fn adds() { super::f(); }\n}\n",
                "Cargo.toml": '[package]\nname = "c"\n',
            },
            "cargo test -- tests::adds",
        ),
        (JAVA | {"app/pom.xml": "<project/>"}, "mvn -f app/pom.xml test '-Dtest=p.ATest#adds'"),
        (
            JAVA | {"app/build.gradle": "", "gradlew": ""},
            "./gradlew -p app test --tests p.ATest.adds",
        ),
    ],
    ids=["django", "vitest", "jest", "go", "cargo", "maven", "gradle"],
)
def test_each_runner_gets_its_command(diff, files, command):
    path, text = next(iter(files.items()))
    assert diff(files, {path: text.replace("return 1", "return 2")})["test_commands"] == (command,)
