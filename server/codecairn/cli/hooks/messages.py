"""What the hooks tell the agent. Each message is empty when there is nothing to say."""

import hashlib
import json
from argparse import Namespace
from contextlib import closing
from functools import partial

from codecairn.base.home import user_folder
from codecairn.base.status import no_progress
from codecairn.base.wording import counted, one_line
from codecairn.cli.asking import Answer, local_session, section_rows
from codecairn.daemon import shell
from codecairn.daemon.hello import Hello

_MOST_ASKED = 100
_MOST_SHOWN = 8


def at_start(args: Namespace) -> str:
    """The project's rules and chief memos, which need neither the index nor the server."""
    with local_session(args) as session:
        briefing = session.workspace().memory.briefing()
    lines = [f"- {fact.type}: {one_line(fact.text)}" for fact in briefing.known_facts]
    for memo in briefing.memos:
        place = ":".join(filter(None, (memo.file, memo.symbol)))
        about = ", ".join(filter(None, (memo.category, memo.timestamp[:10], place)))
        lines.append(one_line(f"- memo ({about}): {memo.content}"))
    opening = "codecairn has these notes on this project; system_recall finds more."
    return "\n".join([opening, *lines]) if lines else ""


def after_edit(args: Namespace, conversation: str) -> str:
    """The uses that have broken since the last edit. Only a running server is asked."""
    hello = Hello.here("cli", args.root)
    if (link := shell.connect(hello)) is None:
        return ""
    with closing(link):
        ask = partial(shell.call_tool, link, "diff_impact", progress=no_progress, whole=True)
        diff = ask({"limit": _MOST_ASKED})
        breaking = min(diff.get("breaking_leftovers", 0), _MOST_ASKED)
        rows = section_rows(ask, diff, "broken", _MOST_ASKED)
        rows += section_rows(ask, diff, "leftovers", breaking)
    told = _note_told(hello.root or hello.cwd, _hash(ascii(conversation)), {*map(_digest, rows)})
    new = [row for row in rows if _digest(row) not in told]
    if not new:
        return ""
    total = diff.get("total_broken", 0) + diff.get("breaking_leftovers", 0)
    lines = [f"codecairn: the changes since HEAD break {counted(total, 'use')}."]
    lines += [one_line(f"- {r['file']}:{r['line']} {_problem(r)}") for r in new[:_MOST_SHOWN]]
    return "\n".join(lines + ["diff_impact lists the others."] * (total > len(lines) - 1))


def _problem(row: Answer) -> str:
    return f"{row.get('problem') or row['of'] + ' is gone'}: {row.get('text', '')}"


def _digest(row: Answer) -> str:
    """Without the line, so that a use which only moves is not reported again."""
    return _hash(json.dumps([row["file"], _problem(row)]))


def _note_told(project: str, conversation: str, broken: set[str]) -> set[str]:
    """Note that a conversation now knows these broken uses, and return those it knew already.

    What other conversations know is kept, for as long as it is broken.
    """
    path = user_folder("hooks") / _hash(ascii(project))
    lines = path.read_text().split() if path.exists() else []
    known = {(who, use) for who, _, use in (line.partition(":") for line in lines) if use in broken}
    if pairs := known | {(conversation, use) for use in broken}:
        path.write_text("\n".join(map(":".join, pairs)))
    else:
        path.unlink(missing_ok=True)
    return {use for who, use in known if who == conversation}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
