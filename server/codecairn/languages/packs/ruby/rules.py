"""Ruby's traits. Every file adds to one namespace, so `require` only links files."""

import posixpath

from codecairn.base.paths import folder_of, shared_depth, step
from codecairn.base.words import word_set
from codecairn.facts.spaces import file_space, namespace
from codecairn.languages.rules import Located, Project, Rules

#: What every object can do, unless the project says otherwise.
_KERNEL = word_set(
    """
    Array Float Hash Integer String abort binding block_given? caller catch define_method dup exit
    fail format freeze instance_variable_get instance_variable_set is_a? lambda loop p pp print
    private proc protected public public_send puts raise rand respond_to? send sleep sprintf system
    throw warn
    """
)


class RubyRules(Rules):
    family = "ruby"
    implicit_members = True
    separate_statics = True
    mixins = True
    macros = True
    extensions = True
    untyped = True
    flows = True
    string_type = "String"
    constructors = ("initialize",)
    call_member = "call"
    index_method = "[]"

    def space(self, path: str, package: str) -> str:
        return namespace(self.family)

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        """The specifier is `require`, `require_relative` or `def`, a space, and a name."""
        how, _, name = specifier.partition(" ")
        if how == "def":
            return self._top_level_method(project, path, name)
        file = name.removesuffix(".rb") + ".rb"
        if how == "require_relative":
            found = [step(folder_of(path), file)]
        else:
            named = project.files_named(posixpath.basename(file))
            found = [
                p
                for p in named
                if f"/{p}".endswith((f"/lib/{file}", f"/spec/{file}", f"/test/{file}"))
            ]
        nearest = max(found, key=lambda other: shared_depth(other, path), default="")
        return Located(file_space(nearest)) if project.exists(nearest) else None

    def _top_level_method(self, project: Project, path: str, name: str) -> Located | None:
        """Another file's is in reach only if that file happens to be loaded."""
        space = namespace(self.family)
        if found := [s for s in project.members(space, name) if s.kind == "function"]:
            sure = all(s.file == path for s in found)
            return Located(space, (name,), sure)
        # A file's own space is empty, so the call stays unresolved.
        return None if name in _KERNEL else Located(file_space(path), (name,))

    def module_name(self, project: Project, path: str, package: str) -> str:
        return ""
