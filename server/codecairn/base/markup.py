"""Text for an editor or a page to show, in which what users wrote can only ever be text."""

import re

from codecairn.base.wording import one_line, shortened

# Control characters, and those that reverse the direction of the text after them.
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Inline syntax, then what makes a bare address a link. An underscore within a word is inert.
_ACTIVE = re.compile(
    r"[\\`*\[\]<>&|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE
)
# Nothing inside one is active, so it may stay as it is.
_CODE_SPAN = re.compile("(?<!`)(`[^`]+`)(?!`)")


class Plain:
    """Every piece is one line, so text that follows a label cannot open a block."""

    def text(self, text: str, limit: int = 600) -> str:
        return plain_line(text, limit)

    def strong(self, text: str) -> str:
        return self.text(text)

    def code(self, text: str, language: str) -> str:
        return plain_line(text, 400)


class Markdown(Plain):
    def text(self, text: str, limit: int = 600) -> str:
        pieces = _CODE_SPAN.split(plain_line(text, limit))
        pieces[::2] = [_ACTIVE.sub(r"\\\g<0>", piece) for piece in pieces[::2]]
        return "".join(pieces)

    def strong(self, text: str) -> str:
        return f"**{self.text(text)}**"

    def code(self, text: str, language: str) -> str:
        return fenced(plain_line(text, 400), language)

    def span(self, text: str) -> str:
        """Code within a line."""
        line = plain_line(text, 200)
        ticks = _ticks_around(line, 1)
        return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"


def fenced(text: str, language: str) -> str:
    fence = _ticks_around(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def _ticks_around(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def plain_line(text: str, limit: int) -> str:
    return shortened(one_line(visible(text)), limit)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)
