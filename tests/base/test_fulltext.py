import random
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing

import pytest

from codecairn.base.fulltext import TOKENIZER, loose_terms, match_all, searchable
from codecairn.base.words import split_words

TEXTS = [
    "修复了登录超时的问题，改用Redis锁",
    "getUserName caches parsed_headers",
    "Retries live in src/net/http_client.py",
    "Café authentication is NOT optional",
]
Find = Callable[[str], list[int]]


def match_any(query: str) -> str:
    return " OR ".join(loose_terms(query))


@pytest.fixture
def find() -> Iterator[Find]:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f'CREATE VIRTUAL TABLE t USING fts5(text, tokenize="{TOKENIZER}")')
        connection.executemany("INSERT INTO t VALUES (?)", [[searchable(text)] for text in TEXTS])
        asking = "SELECT rowid - 1 FROM t WHERE t MATCH ?"
        yield lambda match: [row for (row,) in connection.execute(asking, [match])]


@pytest.mark.parametrize(
    ("row", "queries"),
    [
        (0, ["锁", "登录", "超时 redis", "ＲＥＤＩＳ"]),
        (1, ["user", "get_user_name", "getusername", "UserName", "caching", "parsedHeaders"]),
        (2, ["retry", "net/http_client.py", "net\\HttpClient", "where is the http client?"]),
        (3, ["cafe", "auth", "NOT", '"optional* (café']),
    ],
)
def test_words_are_found_however_they_are_joined(find: Find, row: int, queries: list[str]) -> None:
    assert {query: find(match_all(query)) for query in queries} == {q: [row] for q in queries}


def test_a_question_finds_rows_that_share_some_of_it(find: Find) -> None:
    assert find(match_all("为什么登录会失败")) == []
    assert find(match_any("为什么登录会失败")) == [0]
    assert find(match_any("录登")) == []


def test_no_query_is_syntax(find: Find) -> None:
    chance = random.Random(1)
    pieces = [*"\"'*^:(){}+-,.\\\0_ 锁İ²\u0e31\u0301\ud800", "AND", "OR", "NEAR", "text:", "x1"]
    for _ in range(500):
        query = "".join(chance.choices(pieces, k=6))
        if match_all(query):
            assert set(find(match_all(query))) <= set(find(match_any(query)))
    assert match_all("?!") == match_any("") == ""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTPHeader_v2", "parse http header v 2"),
        ("listURLs", "list urls"),
        ("größeÄnderung", "größe änderung"),
        ("获取userID列表", "获取 user id 列表"),
    ],
)
def test_identifiers_split_into_parts(text: str, words: str) -> None:
    assert split_words(text) == words.split()
