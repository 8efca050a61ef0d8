"""The aliases in the configuration of Vite, webpack, SvelteKit and their like.

These files are programs, and are never run. A path is worked out from its usual spellings.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from codecairn.base.paths import folder_of, join, step
from codecairn.ecosystems.ecosystem import Files
from codecairn.ecosystems.systems.npm.imports import bundler_configs
from codecairn.languages.comparison.layout import text_of
from codecairn.languages.packs.typescript.syntax import bare
from codecairn.languages.parsing import parse
from codecairn.languages.walk.walker import parts

#: Starts a path that is relative to the project's root, as an absolute one would be.
_ROOT = "\0/"
_DEEPEST = 12
#: A regular expression that matches one name or one prefix.
_SIMPLE_PATTERN = re.compile(r"\^?((?:\\\W|[\w@~#/-])+)(\(\.[*+]\)|\(\?=\\?/\))?(\$?)")
_UNCHANGED = ("fileURLToPath", "normalizePath", "normalize", "slash", "realpathSync")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")


class Alias(NamedTuple):
    #: Written as in tsconfig's `paths`: a specifier, which may end in `*`.
    pattern: str
    #: A path in the project, in which `*` stands for what the pattern's matched.
    path: str
    #: The same as it was written, if it may be the name of a package instead.
    package: str = ""


def aliases_in(files: Files, package: str) -> list[Alias]:
    """Those of a package's configurations, in the order in which they are tried."""
    return files.remember(("bundlers", package), _read_all, files, package) or []


def _read_all(files: Files, package: str) -> list[Alias]:
    return [
        alias
        for path in bundler_configs(files, package)
        for alias in _Configuration(path, package, files.manifest(path) or "").aliases()
    ]


class _Configuration:
    def __init__(self, path: str, package: str, text: str) -> None:
        self._path = path
        self._package = package
        self._nodes = [parse("typescript", text.encode()).root_node]
        self._defined: dict[str, Node] = {}
        for node in self._nodes:
            self._nodes += node.named_children
            if node.type in ("variable_declarator", "function_declaration"):
                value = node.child_by_field_name("value") or node
                self._defined.setdefault(_field_text(node, "name"), value)

    def aliases(self) -> Iterator[Alias]:
        for node in self._nodes:
            if node.type == "object":
                for key, value in self._entries(node):
                    yield from self._option(key, value)
            elif node.type == "assignment_expression":
                yield from self._assigned(node)
            elif node.type == "call_expression":
                callee, given = _field_text(node, "function"), _arguments(node)
                is_chained = re.search(r"\balias\b.*\.set$", callee, re.DOTALL)
                if is_chained and len(given) == 2:
                    yield from self._alias(self._value(given[0]), given[1])

    def _option(self, key: str, value: Node) -> Iterator[Alias]:
        if key in ("alias", "resolveAlias"):
            yield from self._table(value)
        elif key == "moduleNameMapper":
            for pattern, target in self._entries(value):
                yield from self._by_pattern(pattern, target)
        elif key == "files" and "svelte" in self._path:
            for name, target in self._entries(value):
                yield from self._alias("$lib", target) if name == "lib" else ()
        elif key == "srcDir" and "nuxt" in self._path:
            yield from (*self._alias("~", value), *self._alias("@", value))
        elif key == "modules" and "pack" in self._path:
            yield from self._targets("*", value, "/*")

    def _assigned(self, node: Node) -> Iterator[Alias]:
        left, right = _field_text(node, "left"), node.child_by_field_name("right")
        found = re.search(r"""\.alias(?:\.([\w$]+)|\[["'`](.+)["'`]\])?$""", left)
        if found and right is not None:
            name = found[1] or found[2]
            yield from self._alias(name, right) if name else self._table(right)

    def _table(self, table: Node) -> Iterator[Alias]:
        for name, target in self._entries(table):
            yield from self._alias(name, target)
        for item in self._items(table):
            row = dict(self._entries(item))
            find = row.get("find") or row.get("name")
            replacement = row.get("replacement") or row.get("alias")
            if find and replacement and find.type == "regex":
                yield from self._by_pattern(_field_text(find, "pattern"), replacement)
            elif find and replacement:
                yield from self._alias(self._value(find), replacement)

    def _alias(self, name: str | None, target: Node) -> Iterator[Alias]:
        if not name:
            return
        if name.startswith("^"):
            yield from self._by_pattern(name, target)
        elif name.endswith("*"):
            yield from self._targets(name, target)
        elif name.endswith("$") and name != "$":
            yield from self._targets(name[:-1], target)
        else:
            yield from self._targets(name, target)
            yield from self._targets(name.rstrip("/") + "/*", target, "/*")

    def _by_pattern(self, pattern: str, target: Node) -> Iterator[Alias]:
        if found := _SIMPLE_PATTERN.fullmatch(pattern):
            start = re.sub(r"\\(.)", r"\1", found[1])
            if found[2] in ("(.*)", "(.+)"):
                yield from self._targets(start + "*", target)
            elif found[3]:
                yield from self._targets(start, target)
            else:
                yield from self._targets(start + "*", target, "/*")

    def _targets(self, pattern: str, target: Node, ending: str = "") -> Iterator[Alias]:
        for item in self._items(target) or [target]:
            if written := self._value(item):
                written = re.sub(r"[$\\]1", "*", written).replace("<rootDir>", ".") + ending
                is_path = written.startswith((_ROOT, ".", "/"))
                # To Vite, a path that starts with a slash starts at the package.
                path = self._absolute(written.lstrip("/")).removeprefix(_ROOT)
                yield Alias(pattern, step("", path), "" if is_path else written)

    def _followed(self, node: Node) -> Node:
        """What a constant stands for."""
        for _ in range(_DEEPEST):
            if not (node := bare(node)).type.endswith("identifier"):
                break
            node = self._defined.get(text_of(node), node)
        return node

    def _items(self, node: Node) -> list[Node]:
        return parts(node) if (node := self._followed(node)).type == "array" else []

    def _entries(self, node: Node, depth: int = 0) -> Iterator[tuple[str, Node]]:
        for item in parts(node) if (node := self._followed(node)).type == "object" else ():
            key, value = item.child_by_field_name("key"), item.child_by_field_name("value")
            if key is not None and value is not None:
                yield self._value(key) or text_of(key), value
            elif item.type == "shorthand_property_identifier":
                yield text_of(item), item
            elif item.type == "spread_element" and depth < 2 and parts(item):
                yield from self._entries(parts(item)[0], depth + 1)

    def _absolute(self, *pieces: str) -> str:
        """As `path.resolve`, run in the package's folder."""
        path = self._package
        for piece in pieces:
            path = piece.removeprefix(_ROOT) if piece.startswith(_ROOT) else join(path, piece)
        return _ROOT + path

    def _value(self, node: Node, bound: dict[str, str] | None = None, depth: int = 0) -> str | None:
        """The string that an expression gives, if that can be told."""
        node, bound = bare(node), bound or {}
        text = text_of(node)
        if text in bound:
            return bound[text]
        if text in ("__dirname", "import.meta.dirname"):
            return _ROOT + folder_of(self._path)
        if text in ("__filename", "import.meta.url", "import.meta.filename"):
            return _ROOT + self._path
        if node.type == "string":
            return text[1:-1].replace("\\\\", "\\")
        if node.type == "string_fragment":
            return text
        if node.type == "identifier":
            inner = [self._defined[text]] if text in self._defined else []
        elif node.type == "member_expression":
            inner = parts(node)[:1] if text.endswith((".pathname", ".href")) else []
        elif node.type in ("call_expression", "new_expression"):
            inner = _arguments(node)
        elif node.type.startswith("template_") or _field_text(node, "operator") == "+":
            inner = parts(node)
        else:
            return None
        values = []
        for part in inner:
            if depth > _DEEPEST or (value := self._value(part, bound, depth + 1)) is None:
                return None
            values.append(value)
        if node.type in ("call_expression", "new_expression"):
            callee = _field_text(node, "function") or _field_text(node, "constructor")
            return self._result(callee, values, depth)
        return "".join(values)[:1000] if values else None

    def _result(self, callee: str, given: list[str], depth: int) -> str | None:
        own, name = self._defined.get(callee), callee.rpartition(".")[2]
        if own is not None and own.type in _FUNCTIONS:
            return self._returned(own, given, depth)
        if name in ("resolve", "cwd"):
            if callee == "require.resolve" and given and given[0].startswith("."):
                return _ROOT + step(folder_of(self._path), given[0])
            return given[0] if callee == "require.resolve" and given else self._absolute(*given)
        if not given:
            return None
        if name == "join":
            return "/".join(given[1:] if given[0] == "" else given).replace(_ROOT + "/", _ROOT)
        if name == "dirname":
            return _ROOT + folder_of(step("", given[0].removeprefix(_ROOT)))
        if name == "URL" and len(given) == 2:
            return _ROOT + join(folder_of(given[1].removeprefix(_ROOT)), given[0])
        return given[0] if name in _UNCHANGED else None

    def _returned(self, function: Node, given: list[str], depth: int) -> str | None:
        """For a helper such as `const from = (dir) => path.resolve(__dirname, dir)`."""
        listed = _field_text(function, "parameters") or _field_text(function, "parameter")
        names = re.findall(r"(?:^|[(,])\s*(?:\.\.\.)?([\w$]+)", listed)
        body = function.child_by_field_name("body")
        while body is not None and body.type in ("statement_block", "return_statement"):
            body = next(reversed(parts(body)), None)
        bound = dict(zip(names, given, strict=False))
        if "..." in listed and names:
            bound["..." + names[-1]] = "/".join(given[len(names) - 1 :])
        return None if body is None else self._value(body, bound, depth + 3)


def _field_text(node: Node, field: str) -> str:
    child = node.child_by_field_name(field)
    return "" if child is None else text_of(child)


def _arguments(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))
