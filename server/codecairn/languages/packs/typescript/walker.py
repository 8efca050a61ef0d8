"""A file's top level: declarations, imports and exports."""

import re
from dataclasses import replace

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Symbol
from codecairn.languages import prose
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.assignments import Assignments
from codecairn.languages.packs.typescript.functions import Place
from codecairn.languages.packs.typescript.syntax import GLOBALS, SCRIPT, bare
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import child_of_type, parts

_COMMONJS = re.compile(rb"\brequire\(|\bmodule\.exports\b|\bexports\.[\w$]+ ?=")
_FILE_COMMENT = re.compile(r"@(?:file(?:overview)?|module|packageDocumentation)\b")
_DOC_IMPORT = re.compile(r"@import\s+([^@]+?)\s+from\s+['\"]([^'\"]+)")
_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_signature")
_MOST_OVERLOADS = 100
_SHORTEST_MINIFIED = 5000
_MINIFIED_LINE = 1000


class ScriptWalker(Assignments):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: The flags of a declaration that is not exported.
        self._unexported = facts.PRIVATE
        #: The top-level names that are in scope, as opposed to merely exported.
        self._in_scope: set[str] = set()

    def on_program(self, node: Node) -> Expr:
        if self.is_minified():
            self.problem = "minified code is not read"
            return UNKNOWN
        if self.is_script(node):
            self.package, self._unexported = SCRIPT, 0
        self._describe_file(node)
        self.children(node)
        self._keep_exports_out_of_scope()
        return UNKNOWN

    def is_minified(self) -> bool:
        if len(self.source) < _SHORTEST_MINIFIED or self.is_typed:
            return False
        # Long lines of data hold few semicolons, and do not make a file minified.
        long = [line for line in self.source.split(b"\n") if len(line) > _MINIFIED_LINE]
        return sum(len(line) for line in long if line.count(b";") > 3) * 2 > len(self.source)

    def is_script(self, root: Node) -> bool:
        if child_of_type(root, "import_statement", "export_statement"):
            return False
        return not _COMMONJS.search(self.source)

    def _describe_file(self, root: Node) -> None:
        first = child_of_type(root, "comment")
        if first is not None and _FILE_COMMENT.search(text := self.text(first)):
            lines = _FILE_COMMENT.sub("", text).strip("/*").split("\n")
            self.symbols[0].doc = prose.doc("\n".join(line.strip(" \t*") for line in lines))

    def _keep_exports_out_of_scope(self) -> None:
        """`exports.fetch = …` or `export * from` does not change what a bare `fetch` means."""
        offered = {s.name for s in self.symbols if s.parent == 0 and not s.flags & facts.LOCAL}
        own = {s.name for s in self.symbols if s.flags & facts.PRIVATE} | self._in_scope
        if self.package or offered <= own:
            return
        outside = self.module(GLOBALS)
        for at, term in enumerate(self.terms):
            if type(term) is not op.Name or term.context or term.name in own:
                continue
            if term.name in offered or WILDCARD in offered:
                self.terms[at] = op.Attr(outside, term.name)

    def on_declaration(self, node: Node) -> Expr:
        self._declaration(node, node, 0 if self.is_local else self._unexported)
        return UNKNOWN

    on_function_declaration = on_generator_function_declaration = on_declaration
    on_function_signature = on_lexical_declaration = on_variable_declaration = on_declaration
    on_class_declaration = on_abstract_class_declaration = on_enum_declaration = on_declaration
    on_interface_declaration = on_type_alias_declaration = on_ambient_declaration = on_declaration
    on_internal_module = on_module = on_import_alias = on_declaration

    def _declaration(self, node: Node, whole: Node, flags: int) -> Symbol | None:
        count, kind = len(self.symbols), node.type
        symbol = None
        if kind in ("lexical_declaration", "variable_declaration"):
            self.declare_variables(node, whole, flags)
        elif kind == "ambient_declaration":
            for inner in parts(node):
                if inner.type == "statement_block":
                    self._contents(inner, facts.GLOBAL)
                else:
                    self._declaration(inner, whole, flags)
        elif kind == "import_alias" and len(inner_parts := parts(node)) == 2:
            self.import_as(inner_parts[0], self._type_name(inner_parts[1]), flags)
        elif (name := node.child_by_field_name("name")) is not None:
            symbol = self._named(node, Place(self.key_of(name), name, whole, flags=flags))
        else:
            self.children(node)
        if not flags and not self.is_local:
            self._in_scope.update(s.name for s in self.symbols[count:] if s.parent == 0)
        return symbol

    def _named(self, node: Node, place: Place) -> Symbol | None:
        kind = node.type
        if kind == "function_signature" and self._is_overload(place):
            place.flags |= facts.DECLARATION
        if kind in _FUNCTIONS:
            place.wanted = self.declared_type(place.whole, None)
            return self.store_function(node, node, place)
        if kind.endswith("class_declaration"):
            return self.named_class(node, place)
        if kind == "interface_declaration":
            return self.named_interface(node, place)
        if kind == "type_alias_declaration":
            return self.named_alias(node, place)
        if kind == "enum_declaration":
            return self.named_enum(node, place)
        self._namespace(node, place, [place.name] if place.name_node.type == "string" else None)
        return None

    def _is_overload(self, place: Place) -> bool:
        """Whether a function with a body follows a run of signatures of this name."""
        node = place.whole.next_named_sibling
        for _ in range(_MOST_OVERLOADS):
            if node is None:
                break
            if not node.is_extra:
                inner = node.child_by_field_name("declaration") or node
                name = inner.child_by_field_name("name")
                if inner.type not in _FUNCTIONS or name is None or self.text(name) != place.name:
                    return False
                if inner.type != "function_signature":
                    return True
            node = node.next_named_sibling
        return False

    def _namespace(self, node: Node, place: Place, names: list[str] | None) -> None:
        first, *rest = names or place.name.split(".")[:20]
        body = node.child_by_field_name("body")
        with self.inside(self.put("module", replace(place, name=first), body)):
            if rest:
                self._namespace(node, replace(place, flags=0), rest)
            else:
                self._contents(body, 0)

    def _contents(self, body: Node | None, flags: int) -> None:
        outer, self._unexported = self._unexported, flags
        for statement in parts(body):
            self.visit(statement)
        self._unexported = outer

    def on_import_statement(self, node: Node) -> Expr:
        required = child_of_type(node, "import_require_clause")
        if (source := (required or node).child_by_field_name("source")) is None:
            return UNKNOWN
        module = self.imports(self.module(self.key_of(source)), source)
        private = 0 if self.parent.index else facts.PRIVATE
        if required is not None and (names := parts(required)):
            self.import_as(names[0], module, private)
        for item in parts(child_of_type(node, "import_clause")):
            if item.type == "identifier":
                self.import_as(item, self.imports(self.attr(module, "default"), item), private)
            for inner in parts(item):
                if (name := inner.child_by_field_name("name")) is None:
                    self.import_as(inner, module, private)
                else:
                    value = self.imports(self.attr(module, self.key_of(name)), name)
                    self.import_as(inner.child_by_field_name("alias") or name, value, private)
        return UNKNOWN

    def on_export_statement(self, node: Node) -> Expr:
        default = child_of_type(node, "default")
        flags = self._unexported & facts.GLOBAL
        if (declaration := node.child_by_field_name("declaration")) is not None:
            symbol = self._declaration(declaration, node, self._unexported if default else flags)
            if default and symbol and not symbol.flags & facts.DECLARATION:
                self.alias("default", self.lookup(symbol.name), node)
        elif default and (value := node.child_by_field_name("value")) is not None:
            if bare(value).type in ("identifier", "member_expression"):
                self.alias("default", self.visit(bare(value)), node)
            else:
                self._export_default(node, default, value)
        elif (sign := child_of_type(node, "=")) and (inner := parts(node)):
            self.assign_exports(node, sign, inner[-1])
        else:
            self._export_names(node)
        return UNKNOWN

    def _export_default(self, statement: Node, keyword: Node, value: Node) -> None:
        function = self.function_in(value, "Default")
        own = function.child_by_field_name("name") if function else None
        if own is None:
            self.store(Place("default", keyword, statement), value)
        else:
            symbol = self.store(Place(self.text(own), own, statement, flags=facts.PRIVATE), value)
            self.alias("default", self.refer(symbol), statement)

    def _export_names(self, node: Node) -> None:
        source = node.child_by_field_name("source")
        module = self.imports(self.module(self.key_of(source)), source) if source else UNKNOWN
        if module and child_of_type(node, "*"):
            self.alias(WILDCARD, module, node)
        for name in parts(child_of_type(node, "namespace_export")):
            self.alias(self.key_of(name), module, name)
        for item in parts(child_of_type(node, "export_clause")):
            name = item.child_by_field_name("name") or item
            word = self.key_of(name)
            exported = self.key_of(item.child_by_field_name("alias") or name)
            value = self.imports(self.attr(module, word) if module else self.lookup(word), name)
            if module or word != exported or not self.parent.index:
                self.alias(exported, value, name)

    def on_comment(self, node: Node) -> Expr:
        """JSDoc's `@typedef` and `@import` name types for the whole file."""
        if self.has_jsdoc and not self.is_local and "@" in (text := self.text(node)):
            if "@typedef" in text:
                with self.block(is_local=False):
                    self._typedefs(node, jsdoc.tags_in(text))
            for names, specifier in _DOC_IMPORT.findall(text):
                default, _, listed = names.partition("{")
                for item in [f"default as {default}", *listed.split(",")]:
                    if len(words := re.findall(r"[\w$]+", item)) in (1, 3):
                        value = self.attr(self.module(specifier), words[0])
                        self.alias(words[-1], value, node, flags=facts.PRIVATE)
        return UNKNOWN

    def _typedefs(self, node: Node, tags: list[jsdoc.Tag]) -> None:
        generics = self.type_parameters(node, tags)
        for at, tag in enumerate(tags):
            if tag.tag != "typedef" or not tag.name:
                continue
            properties = {}
            for following in tags[at + 1 :]:
                if following.tag == "typedef":
                    break
                if following.tag == "property":
                    properties[following.name] = self.written(following.type)
            symbol = self.define("type", node, node, name=tag.name, flags=facts.HIDDEN)
            self.detail(symbol).type = (
                self.record(properties) if properties else self.written(tag.type)
            )
            self.detail(symbol).generics = generics
            self._in_scope.add(tag.name)
