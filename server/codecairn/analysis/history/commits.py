"""Commits as git lists them, and as answers show them. A message is only ever data."""

import os
import re
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from codecairn.base.markup import visible
from codecairn.base.results import Row
from codecairn.base.wording import one_line, shortened
from codecairn.files.git import fields, git, log_stream, shallow_edge

#: How many of the newest commits have their messages searched.
MOST_SEARCHED = 50_000

_FORMAT = "--format=%x00%H%x00%as%x00%aN%x00%B"
_RAW = ("-z", "--raw", "--no-abbrev", "--relative")
_CITATION = re.compile(
    r"https?://\S+/(?:issues?|pull|merge_requests|browse|tickets?)/[\w-]+"
    r"|(?<![\w&/])(?:[\w.-]+/[\w.-]+)?[#!]\d+\b"
    r"|\b(?!(?:UTF|ISO|SHA|RFC|AES|PEP|MD|HTTP|TLS)-)[A-Z][A-Z\d]+(?:-\d+)+\b"
)
_TRAILER = re.compile(r"^(?:[\w-]+-(?:by|id)|cc): .*", re.IGNORECASE | re.MULTILINE)
#: A commit that touches more files than this says nothing about which belong together.
_SWEEPING = 30


class Commit(NamedTuple):
    id: str
    date: str
    author: str
    message: str


class FileEdit(NamedTuple):
    """What one commit did to one file. A blob's id is "" where there was no file."""

    old_path: str
    path: str
    old_blob: str
    blob: str


class CommitRow(Row, frozen=True, kw_only=True):
    commit: str
    date: str
    author: str
    subject: str
    #: The rest of the message, cut short.
    reasons: str = ""
    cites: tuple[str, ...] = ()
    #: "added", "renamed from NAME" or "moved from FILE", where it did more than edit.
    change: str = ""


def commit_row(commit: Commit, change: str = "") -> CommitRow:
    message = visible(commit.message[:20_000])
    subject, _, body = message.strip().partition("\n")
    return CommitRow(
        commit=commit.id[:12],
        date=commit.date,
        author=shortened(visible(commit.author), 80),
        subject=shortened(one_line(subject), 200),
        reasons=shortened(one_line(_TRAILER.sub("", body)), 400),
        cites=tuple(shortened(c, 120) for c in dict.fromkeys(_CITATION.findall(message)))[:5],
        change=change,
    )


def file_log(
    root: Path, start: str, path: str, seconds: float
) -> Generator[list[tuple[Commit, FileEdit]], None, None]:
    """The commits, from the one with the id `start`, that touched a file, as git finds them."""
    options = (*_RAW, _FORMAT, "--root", "--no-merges", "--no-renames", "--no-follow")
    # A commit's output ends with what happened to the file, and its path.
    whole = re.compile(rb"(?s).* [A-Z]\0%b\0" % re.escape(os.fsencode(path)))
    unread = b""
    with closing(log_stream(root, *options, start=start, path=path, seconds=seconds)) as chunks:
        for chunk in chunks:
            unread += chunk
            if found := whole.match(unread):
                unread = unread[found.end() :]
                edits = ((c, edit) for c, rest in _commits_in(found[0]) for edit in _edits(rest))
                yield [(commit, edit) for commit, edit in edits if edit.path == path]


def edits_of(root: Path, commit: str, holding: str = "") -> list[FileEdit]:
    """With `holding`, the edits that changed how often a file has that text. Else renames."""
    options = ("--no-renames", f"-S{holding}") if holding else ("-M", "--diff-filter=R")
    return _edits(fields(git(root, "diff-tree", "-r", *_RAW, *options, revisions=[commit])))


def changed_together(root: Path, commits: Sequence[Commit]) -> Counter[str]:
    """By file, how many of these commits touched it."""
    feed = "".join(f"{commit.id}\n" for commit in commits).encode()
    output = git(root, "diff-tree", "--stdin", "-r", "--no-renames", *_RAW, _FORMAT, feed=feed)
    edits = (_edits(rest) for _, rest in _commits_in(output))
    return Counter(edit.path for each in edits if len(each) <= _SWEEPING for edit in each)


def search_messages(root: Path, head: str, keywords: Sequence[str]) -> tuple[list[Commit], bool]:
    """Those with the most keywords first, then the newest; and whether all were searched."""
    commits, texts = _all_commits(root, head, shallow_edge(root))
    hits: Counter[int] = Counter()
    for word in map(str.casefold, keywords):
        having = [at for at, text in enumerate(texts) if word in text]
        # Between commits with as many keywords, the rarer words decide.
        hits.update(dict.fromkeys(having, len(texts) * (len(keywords) + 1) - len(having)))
    order = sorted(hits, key=lambda at: (-hits[at], at))
    return [commits[at] for at in order], len(commits) < MOST_SEARCHED


@lru_cache(maxsize=2)
def _all_commits(root: Path, head: str, edge: bytes) -> tuple[list[Commit], list[str]]:
    """`edge` is there for the cache alone."""
    output = git(root, "log", "-z", _FORMAT, f"--max-count={MOST_SEARCHED}", revisions=[head])
    commits = [commit for commit, _ in _commits_in(output)]
    return commits, [_TRAILER.sub("", commit.message).casefold() for commit in commits]


def _commits_in(output: bytes) -> list[tuple[Commit, list[str]]]:
    """Each commit with the fields after it. Only NUL parts fields, and no message holds one."""
    parts, found, at = fields(output), [], 1
    while at + 3 < len(parts):
        end = at + 4
        while end < len(parts) and parts[end]:
            end += 1
        found.append((Commit(*parts[at : at + 4]), parts[at + 4 : end]))
        at = end + 1
    return found


def _edits(parts: Sequence[str]) -> list[FileEdit]:
    found, rest = [], iter(parts)
    for part in rest:
        if part.lstrip().startswith(":"):
            *_, old_blob, blob, status = part.split()
            old_path = next(rest)
            path = next(rest) if status.startswith("R") else old_path
            old_blob, blob = (each if each.strip("0") else "" for each in (old_blob, blob))
            found.append(FileEdit(old_path, path, old_blob, blob))
    return found
