"""What a project's short strings may name: as they are, respelt, or with a part filled in."""

import re
from collections.abc import Mapping

#: Where a string takes a value: `{name}`, `${name}`, `#{name}`, `$name`, `%s` or `*`.
_HOLE = re.compile(r"[$#]?\{[^{}]*\}+|%(?:\(\w+\))?[sdv]|\$\w+|\*+")
#: A string that is joined to a value, or that a name is tested for.
_START = re.compile(
    r"""(?:(?:tarts?_?[wW]ith\??|refix)\([^()\n]*?["']|["'](?=\w+["']\s*[+.]))(\w+)["']"""
)
_END = re.compile(r"""(?:(?:nds?_?[wW]ith\??|uffix)\([^()\n]*?|[+.]\s*)["'](\w+)["']""")
_SEGMENT = re.compile(r"[\w-]+")
_SHORTEST_PIECE = 2


class Strings:
    def __init__(self, literals: Mapping[str, set[bytes]], settings: set[bytes]) -> None:
        self.by_path = {
            path: {each.decode(errors="ignore") for each in found}
            for path, found in literals.items()
        }
        self.whole = set().union(*self.by_path.values())
        #: The names between their dots, slashes and the like.
        self.segments = set(_SEGMENT.findall(" ".join(self.whole)))
        self.settings = {word.decode() for word in settings}
        self._spellings: dict[str, set[str]] = {}
        for word in self.segments | self.settings:
            self._spellings.setdefault(_folded(word), set()).add(word)

    def respell(self, name: str) -> bool:
        """Whether a name of several words is there in another style: `main-dish`, `main_dish`."""
        is_compound = re.search(r"[a-z\d]_?[A-Z]|[a-z\d]_[a-z]", name) is not None
        others = self._spellings.get(_folded(name), set()) - {name, name.strip("_")}
        return is_compound and any("-" in word or word.islower() for word in others)

    def pieces(self, path: str, text: str) -> list[tuple[str, str]]:
        """The starts and ends from which a file's strings may build a name."""
        found = [(start, "") for start in _START.findall(text)]
        found += [("", end) for end in _END.findall(text)]
        for string in self.by_path.get(path, ()):
            parts = _HOLE.split(string)
            start, end = re.split(r"\W", parts[0])[-1], parts[-1]
            if len(parts) > 1:
                found.append((start, re.sub(r"[?!=]$", "", end)))
            else:
                found += [(start, "")] * start.endswith("_") + [("", end)] * end.startswith("_")
        return [piece for piece in found if len("".join(piece).strip("_")) >= _SHORTEST_PIECE]

    def path_patterns(self) -> re.Pattern[str]:
        """Found at the end of the paths that a string with a hole, or half a path, may give."""
        options = set()
        for string in self.whole:
            parts = _HOLE.split(string.lstrip("./"))
            if len(parts) > 1 and re.search(r"\w[/_-]|[/_-]\w", "".join(parts).partition(".")[0]):
                options.add("(?:^|/)" + ".*".join(map(re.escape, parts[:2])) + _tail(parts))
            elif re.fullmatch(r"\w[\w/-]*[/_-]", string):
                options.add(f"/{re.escape(string)}[^/]+$")
            elif re.fullmatch(r"[_-][\w-]+\.\w+", string):
                options.add(f"{re.escape(string)}$")
        return re.compile("|".join(sorted(options)) or "(?!)")


def builds(start: str, end: str, name: str) -> bool:
    """Whether a name is these pieces around whole words."""
    if len(name) <= len(start + end) or not (name.startswith(start) and name.endswith(end)):
        return False
    return all(
        at in (0, len(name)) or "_" in name[at - 1 : at + 1] or name[at].isupper()
        for at in (len(start), len(name) - len(end))
    )


def _tail(parts: list[str]) -> str:
    return "" if len(parts) > 2 else r"(?:\.[\w.]+)?$"


def _folded(word: str) -> str:
    return word.replace("_", "").replace("-", "").lower()
