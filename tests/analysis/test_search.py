import random

from codecairn.analysis.derived import derived
from codecairn.analysis.search.postings import Postings
from support.questions import asked

USERS = {
    "app/users.py": '''
        MAX_USERS = 5


        class UserStore:
            def get_user(self): ...

            def get_user_name(self): ...


        def forget_username(): ...


        def get_current_user():
            """Look at the session to say who is signed in."""
            raise KeyError("E-1042: nobody is here")
        ''',
    "web/views.py": "def getUser(): ...\n",
    "tests/test_users.py": "def get_user(): ...\n\n\ndef test_get_user(): ...\n",
}
SECURITY = {
    "app/guard.py": '''
        class Guard:
            def verify_token(self, request):
                """Compare the forgery token with the cookie."""

            def rotate(self):
                # 更换密钥以后旧的会话失效
                return 1


        # 计算订单的运费
        def fee(): ...


        def hash_password(text):
            """生成密码摘要"""


        def getenvvar(): ...


        def logout(): ...


        def normalize_color(): ...
        ''',
    "app/other.py": "def token(): ...\n\n\ndef check(): ...\n\n\ndef load_cfg(): ...\n",
    "tests/test_guard.py": "def test_token_is_checked():\n    pass  # 只在测试里出现\n",
}


def test_exact_then_respelt_then_partial_with_source_before_tests(project):
    rows = project.write(USERS).call("code_search", query="get_user")["matches"]
    assert [(row["name"], row["file"].partition("/")[0]) for row in rows] == [
        ("UserStore.get_user", "app"),
        ("get_user", "tests"),
        ("getUser", "web"),
        ("UserStore.get_user_name", "app"),
        ("get_current_user", "app"),
        ("forget_username", "app"),
        ("test_get_user", "tests"),
    ]


def test_forms_of_a_query(project):
    project.write(USERS)
    for query, first in {
        "UserStore.get_user": "UserStore.get_user",
        "userstore.get_user_n": "UserStore.get_user_name",
        "app.users.forget_username": "forget_username",
        "class UserStore": "UserStore",
        "user store": "UserStore",
        "userCurrent": "get_current_user",
        "max_us": "MAX_USERS",
        "views.py": "views.py",
    }.items():
        assert project.search(query)[0] == first, query


def test_typos_are_labelled(project):
    project.write(USERS)
    for query in ("UsreStore", "UserStoer", "UzerStor"):
        result = project.call("code_search", query=query)
        assert (result["matches"][0]["name"], result["matched_by"]) == ("UserStore", "spelling")
    assert project.search("UserStore.get_usr") == ["UserStore.get_user"]


def test_filters_apply_before_ranking(project):
    crowd = "".join(f"def user{n}(): ...\n" for n in range(1200))
    project.write({**USERS, "crowd.py": crowd})
    assert project.search("user", search_type="class", limit=1) == ["UserStore"]
    assert project.search("user", scope="web\\", limit=1) == ["getUser"]
    assert "MAX_USERS" not in project.search("users", search_type="function")
    assert project.search("session signed in", scope="web") == []


def test_a_wrong_scope_is_an_error(project):
    project.write(USERS)
    assert "Did you mean tests?" in project.error("code_search", query="x", scope="test")
    assert project.error("code_search", query="x", scope="..").startswith("outside_project")
    assert project.error("code_search", query=" ").startswith("invalid_argument")


def test_pages_cover_every_match_once_even_past_what_is_counted(project):
    project.write({"a.py": "".join(f"def job{n}(): ...\n" for n in range(1150))})
    first = project.call("code_search", query="job")
    assert first["total"] == 1000 and "More match" in first["notes"][0]
    seen, offset = [], 0
    while offset is not None:
        result = project.call("code_search", query="job", limit=100, offset=offset)
        seen += [row["name"] for row in result["matches"]]
        offset = result.get("next_offset")
    assert len(seen) == len(set(seen)) == result["total"] == 1150


def test_text_is_the_fallback_and_names_what_is_around_it(project):
    project.write(USERS)
    for query in ("e-1042", "nobody is here", "nobody"):
        result = project.call("code_search", query=query)
        row = result["matches"][0]
        assert (result["matched_by"], row["name"], row["line"]) == ("text", "get_current_user", 15)
        assert "E-1042" in row["text"]
    assert project.call("code_search", query="get_user", search_type="text")["total"] == 5


def test_no_match_and_odd_queries(project):
    project.write(USERS)
    for query in ("zebra", "***", "[(", '"a" OR', "/etc/passwd.txt", "__", "a\nb", "🙂", "the of"):
        result = project.call("code_search", query=query)
        assert result["total"] == len(result["matches"]), query
    assert project.call("code_search", query="zebra")["matches"] == []


def test_plain_words(project):
    project.write(SECURITY)
    for question, first in {
        "where is the forgery token checked": "Guard.verify_token",
        "how are passwords hashed?": "hash_password",
        "hashing": "hash_password",
        "read the configuration": "load_cfg",
        "log the user out": "logout",
        "normalising colours": "normalize_color",
        "test that the token is checked": "test_token_is_checked",
    }.items():
        assert project.search(question)[0] == first, question


def test_initials_stand_for_their_words(project):
    project.write({"cache.py": "class LRUCache: ...\ndef recently(): ...\n"})
    assert project.search("the least recently used entries")[0] == "LRUCache"


def test_tests_rank_below_source(project):
    found = project.write(SECURITY).search("where is a token checked")
    assert found.index("Guard.verify_token") < found.index("test_token_is_checked")


def test_chinese_in_docs_and_comments(project):
    project.write(SECURITY)
    for question, first in {
        "密码": "hash_password",
        "密钥": "Guard.rotate",
        "在哪里更换会话密钥": "Guard.rotate",
        "运费 订单": "fee",
        "测试里": "test_token_is_checked",
        "钥": "Guard.rotate",
    }.items():
        assert project.search(question)[0] == first, question


def test_unsaved_text_is_found_and_marked(project):
    assert project.write(USERS).search("brew the kettle") == []
    project.type("web/views.py", "def boil_kettle():\n    return 'steam!'\n")
    for query in ("boil_kettle", "brew the kettle", "steam!"):
        row = project.call("code_search", query=query)["matches"][0]
        assert (row["name"], row["unsaved"]) == ("boil_kettle", True)
    project.session.workspace().index.close_buffer("editor", "web/views.py")
    assert project.search("boil_kettle") == []


def test_an_edit_reads_only_what_changed(project):
    project.write(SECURITY).search("where is the token checked")
    with project.session.workspace().index.fresh() as view:
        postings = derived(view.graph, Postings)
        entries = len(postings.ids)
    project.write({"app/other.py": SECURITY["app/other.py"] + "def mint_coin(): ...\n"})
    assert project.search("where are coins minted") == ["mint_coin"]
    with project.session.workspace().index.fresh() as view:
        assert derived(view.graph, Postings) is postings
    assert len(postings.ids) == entries + 1


def test_after_many_edits_searches_find_what_a_fresh_index_finds(project):
    rng = random.Random(4)
    words = ["apple", "brick", "cloud", "drum", "eagle", "flute"]
    queries = [*words, "apple_drum", "aple_drum", "where is a cloud eagle", "# brick"]
    paths = ["a.py", "b/c.py", "tests/test_d.py"]

    def found(opened):
        results = (opened.call("code_search", query=query, limit=100) for query in queries)
        return [{(r["file"], r["name"], r["line"]) for r in each["matches"]} for each in results]

    for _ in range(25):
        path = rng.choice(paths)
        names = {"_".join(rng.sample(words, 2)) for _ in range(4)}
        text = "".join(f"def {name}(): ...  # {rng.choice(words)}\n" for name in sorted(names))
        is_deleted = rng.random() < 0.2 and (project.root / path).exists()
        live = found(project.write({path: None if is_deleted else text}))
    with asked(project.root) as fresh:
        wanted = found(fresh)
    assert live[:8] == wanted[:8] and live[9] == wanted[9]
    assert live[8] & wanted[8] and live[8] <= set().union(*wanted)


def test_markup_comes_after_code(project):
    guide = "# logout\n\n## How the forgery token is checked\n"
    project.write({**SECURITY, "README.md": guide, "a.css": ".logout { color: red }\n"})
    rows = project.call("code_search", query="logout")["matches"]
    assert [row["kind"] for row in rows] == ["function", "heading", "selector"]
    assert project.search("how the forgery token is checked today")[0] == "Guard.verify_token"
    assert project.impact("logout")["symbol"]["kind"] == "function"
