"""What the agent knows of a definition, shown where it is defined or called."""

from collections.abc import Callable, Iterator
from functools import partial

import anyio
from lsprotocol import types

from codecairn.analysis.history.commits import CommitRow
from codecairn.base.markup import Markdown, Plain
from codecairn.base.tasks import on_thread
from codecairn.base.wording import counted
from codecairn.lsp.editor import Editor, Question
from codecairn.memory.values import MemoRow
from codecairn.memory.writing import STOCK_ACTS
from codecairn.workspace.code.history import last_change
from codecairn.workspace.editor.insight import Insight, insight

_MAX_MEMOS = 6
_HISTORY_SECONDS = 0.4
_STATES = {"changed": "the code has changed since", "gone": "its code is gone"}
_LastChange = Callable[[], CommitRow | None]


async def hover(editor: Editor, params: types.HoverParams) -> types.Hover | None:
    formats = editor.options.capability("textDocument.hover.contentFormat")
    is_plain = isinstance(formats, list) and "markdown" not in formats
    kind = types.MarkupKind.PlainText if is_plain else types.MarkupKind.Markdown

    style = Plain() if is_plain else Markdown()

    def answer(question: Question) -> tuple[list[str], types.Range, _LastChange] | None:
        if (target := question.target_at(params.position)) is None:
            return None
        project, lines = question.project, question.positions.lines
        known = insight(project.session, question.view, lines, target.symbols)
        file = question.view.graph.files[known.symbol.file]
        change = partial(last_change, project.workspace, file, known.symbol)
        return [*_paragraphs(known, style)], question.positions.range(target.span), change

    if (found := await editor.ask_about(params.text_document.uri, answer)) is None:
        return None
    paragraphs, span, find_change = found
    # In a long history, git goes on after this, and the next hover has its answer.
    with anyio.move_on_after(_HISTORY_SECONDS):
        if row := await on_thread(find_change):
            paragraphs.append(
                f"Last change: {style.text(f'{row.subject} ({row.date}, {row.author})')}"
            )
    return types.Hover(types.MarkupContent(kind, "\n\n".join(paragraphs)), span)


def memo_line(memo: MemoRow, style: Plain) -> str:
    about = [_STATES.get(memo.state, memo.state), memo.timestamp[:10], memo.author]
    has_act = memo.act and memo.act not in STOCK_ACTS.values()
    words = f"{memo.act}: {memo.content}" if has_act else memo.content
    details = style.text(", ".join(filter(None, about)))
    return f"{style.strong(memo.category)} ({details}) {style.text(words)}"


def _paragraphs(known: Insight, style: Plain) -> Iterator[str]:
    symbol = known.symbol
    yield style.code(symbol.signature or f"{symbol.kind} {symbol.qualified}", known.language)
    rows = [memo_line(memo, style) for memo in known.memos[:_MAX_MEMOS]]
    if len(known.memos) > _MAX_MEMOS:
        rows.append(f"and {counted(len(known.memos) - _MAX_MEMOS, 'more memo')}")
    for fact in known.facts:
        state = f" ({_STATES[fact.state]})" if fact.state in _STATES else ""
        rows.append(f"{style.strong(fact.category)}{state} {style.text(fact.summary)}")
    for rule in known.known_facts:
        rows.append(f"{style.strong(rule.type or 'fact')} (known fact) {style.text(rule.text)}")
    if rows:
        yield "\n".join(f"- {row}" for row in rows)
    if usage := known.usage:
        mentions = f" · {counted(usage.mentions, 'mention')}" * bool(usage.mentions)
        counts = f"{counted(usage.callers, 'caller')}{mentions} · {counted(usage.tests, 'test')}"
        risk = style.strong(f"{usage.risk.level} risk")
        yield f"{counts} · {risk}: {style.text('; '.join(usage.risk.reasons))}"
    yield from (f"Note: {style.text(note)}" for note in known.notes)


REQUESTS = {types.TEXT_DOCUMENT_HOVER: hover}
