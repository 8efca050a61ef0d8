"""What the agent knows of a definition, shown where it is defined or called."""

from collections.abc import Iterator

from lsprotocol import types

from codecairn.base.wording import counted
from codecairn.lsp.editor import Editor, Question
from codecairn.lsp.markup import Markdown, Plain
from codecairn.memory.values import MemoRow
from codecairn.memory.writing import STOCK_ACTS
from codecairn.workspace.editor.insight import Insight, insight

_MAX_MEMOS = 6
_STATES = {"changed": "the code has changed since", "gone": "its code is gone"}


async def hover(editor: Editor, params: types.HoverParams) -> types.Hover | None:
    formats = editor.options.capability("textDocument.hover.contentFormat")
    is_plain = isinstance(formats, list) and "markdown" not in formats
    kind = types.MarkupKind.PlainText if is_plain else types.MarkupKind.Markdown

    def answer(question: Question) -> types.Hover | None:
        if (target := question.target_at(params.position)) is None:
            return None
        session, lines = question.project.session, question.positions.lines
        known = insight(session, question.view, lines, target.symbols)
        text = "\n\n".join(_paragraphs(known, Plain() if is_plain else Markdown()))
        return types.Hover(types.MarkupContent(kind, text), question.positions.range(target.span))

    return await editor.ask_about(params.text_document.uri, answer)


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
