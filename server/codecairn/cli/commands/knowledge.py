"""`kb`: build, publish, sync and search the team's knowledge base."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from codecairn.base.wording import counted
from codecairn.cli.asking import Answer, answer, local_session, present
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, say, say_table

if TYPE_CHECKING:
    from codecairn.base.results import Result
    from codecairn.knowledge.knowledge_base import KnowledgeBase


def add_commands(commands: Commands) -> None:
    kb = commands.group("kb", "Build, publish and search the team's knowledge base")

    build = kb.add("build", "Write this project's facts to a file", _build, question=True)
    build.add_argument("--out", type=_path, metavar="FILE", help="default: REPO.db here")
    _add_build_options(build)

    summary = "Merge this project's facts into the published file, and upload it"
    publish = kb.add("publish", summary, _publish, question=True)
    publish.add_argument(
        "file", nargs="?", type=_path, metavar="FILE", help="publish this instead of a new build"
    )
    place = publish.add_mutually_exclusive_group()
    place.add_argument("--github", metavar="OWNER/REPO", help="to a release of this repository")
    place.add_argument("--azure", metavar="URL", help="to this blob container")
    place.add_argument("--folder", type=_path, metavar="DIR", help="to this folder")
    publish.add_argument("--tag", help="the release's tag (default: knowledge-base)")
    _add_build_options(publish)

    summary = "Keep a pull request's changes as history"
    record = kb.add("record-change", summary, _record_change, question=True)
    record.add_argument("module_id", metavar="PR-123", help="the id to keep it under")
    record.add_argument("--base", required=True, metavar="REF", help="what it is compared with")
    record.add_argument("--title", default="", help="default: the subject of its last commit")
    record.add_argument("--out", type=_path, metavar="FILE", help="add it to this file as well")
    _add_name_option(record)

    kb.add("sync", "Fetch and merge every source now", _sync, question=True)

    search = kb.add("search", "Search the facts of every repo", _search, question=True)
    search.add_argument("query", nargs="+", help="a question or keywords; `;` separates searches")
    search.add_argument("--repo-name", metavar="NAME", help="only this repo")
    search.add_argument("--category", help="behavior, design or assumption")
    search.add_argument("--min-confidence", type=float, metavar="0..1")
    search.add_argument("--limit", type=int, help="facts for each search (default: 20)")
    search.add_argument("--offset", type=int, help="skip this many")


def _add_name_option(parser: ArgumentParser) -> None:
    parser.add_argument("--repo-name", metavar="NAME", help="default: the origin's name")


def _add_build_options(parser: ArgumentParser) -> None:
    _add_name_option(parser)
    parser.add_argument(
        "--with-memos", action="store_true", help="include decision and pitfall memos"
    )
    parser.add_argument(
        "--map",
        type=_prefix,
        action="append",
        default=[],
        metavar="PREFIX=REPO",
        help="packages that start with PREFIX belong to REPO, which has no file to say so",
    )


def _build(args: Namespace) -> None:
    from codecairn.knowledge.publish.building import build

    with _knowledge(args) as knowledge:
        written = build(
            knowledge, args.out or Path.cwd(), with_memos=args.with_memos, prefixes=dict(args.map)
        )
    _present(args, written, _show_written)


def _publish(args: Namespace) -> None:
    from codecairn.base.errors import InvalidArgument
    from codecairn.knowledge.publish.building import choose_store, publish_file, publish_project

    if args.file and (args.with_memos or args.map or args.repo_name):
        raise InvalidArgument("FILE is built already", "Give build options to `kb build`.")
    with _knowledge(args) as knowledge:
        store = choose_store(knowledge.settings, args.github, args.azure, args.folder)
        if args.file:
            written = publish_file(knowledge, store, args.file)
        else:
            prefixes = dict(args.map)
            written = publish_project(
                knowledge, store, with_memos=args.with_memos, prefixes=prefixes
            )
    _present(args, written, _show_written)


def _record_change(args: Namespace) -> None:
    from codecairn.knowledge.publish.building import record_change
    from codecairn.tools.knowledge_answers import Facts

    with _knowledge(args) as knowledge:
        recorded = record_change(knowledge, args.module_id, args.base, args.title, args.out)
    _present(args, Facts(facts=tuple(recorded)), _show_facts)


def _sync(args: Namespace) -> int:
    with _knowledge(args) as knowledge:
        synced = knowledge.sync()
    _present(args, synced, _show_sources)
    return int(any(source.problem for source in synced.sources))


def _search(args: Namespace) -> None:
    names = "repo_name", "category", "min_confidence", "limit", "offset"
    arguments = {"query": " ".join(args.query), **{name: getattr(args, name) for name in names}}
    answer(args, "search_codebase", arguments, _show_facts)


@contextmanager
def _knowledge(args: Namespace) -> Iterator[KnowledgeBase]:
    """The flags override its settings."""
    from codecairn.workspace.knowledge import knowledge_of

    flags = {"CODECAIRN_REPO_NAME": "repo_name", "CODECAIRN_RELEASE_TAG": "tag"}
    given = {name: value for name, flag in flags.items() if (value := getattr(args, flag, None))}
    with local_session(args) as session:
        session.environment = {**session.environment, **given}
        yield knowledge_of(session)


def _present(args: Namespace, result: Result, show: Callable[[Answer], None]) -> None:
    from msgspec import to_builtins

    present(args, to_builtins(result), show)


def _show_written(result: Answer) -> None:
    done = f"Published {result['file']} to {result['store']}" if "store" in result else ""
    say(
        f"{done or 'Wrote ' + result['file']}: {counted(result['facts'], 'fact')} in "
        f"{counted(result['modules'], 'module')}, "
        f"{counted(result['dependencies'], 'dependency row')}."
    )


def _show_sources(result: Answer) -> None:
    say_table(
        [
            paint(source["state"], "green" if source["state"] == "ok" else "yellow"),
            counted(source["files"], "file"),
            source["source"],
        ]
        for source in result["sources"]
    )
    say(f"{counted(result['facts'], 'fact')} about {counted(result['repos'], 'repo')}.")


def _show_facts(result: Answer) -> None:
    for fact in result["facts"]:
        state = paint(f" ({fact['state']})", "yellow") if "state" in fact else ""
        say(paint(fact["summary"], "bold") + state)
        for line in fact["detail"].split("\n") if fact["detail"] else ():
            say(f"  {line}")
        about = f"{fact['repo']} {fact['module_id']}, {fact['category']} {fact['confidence']:g}"
        say(
            f"  {paint(about, 'dim')}  {paint(' '.join(fact['source_files'][:3]), 'cyan')}".rstrip()
        )


def _path(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _prefix(text: str) -> tuple[str, str]:
    prefix, _, repo = (part.strip() for part in text.partition("="))
    if not prefix or not repo:
        raise ArgumentTypeError(f"{text!r} is not PREFIX=REPO, such as @shop/=shop-api")
    return prefix, repo
