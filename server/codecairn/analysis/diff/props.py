"""The tags that lack a prop which their component did not require before."""

from collections.abc import Iterator, Mapping

from codecairn.analysis.diff.broken import BrokenCall
from codecairn.facts import expressions as op
from codecairn.facts.edges import LIKELY
from codecairn.facts.files import File
from codecairn.facts.spaces import PROPS
from codecairn.facts.symbols import REFERS
from codecairn.index.graph import Graph


def lacking_props(graph: Graph, old_files: Mapping[str, File | None]) -> Iterator[BrokenCall]:
    for path, old in old_files.items():
        new = graph.files.get(path)
        # A script that does not parse would seem to have had no props.
        if old is None or new is None or old.errors or new.errors:
            continue
        added = _required(new) - _required(old)
        components = [s for s in new.symbols if s.name == "default" and added and not s.parent]
        for edge in (e for c in components for e in graph.incoming(c) if e.kind == REFERS):
            owner = graph.symbol(edge.source)
            body = graph.files[owner.file].body
            site = body.sites[edge.site]
            given = body.terms[site.call]
            if type(given) is op.Record and (lacking := sorted(added - set(given.names))):
                names = "s" * (len(lacking) > 1) + " " + ", ".join(f"`{n}`" for n in lacking)
                problem = f"`<{site.name}>` lacks the required prop{names}"
                yield BrokenCall(owner, site, problem, components[0], LIKELY)


def _required(file: File) -> set[str]:
    holders = (symbol for symbol in file.symbols if symbol.name == PROPS)
    return {p.name for s in holders for p in file.body.details[s.index].parameters or ()}
