"""The lines that write a route's path and make no request that is linked: constants and docs."""

from collections.abc import Iterator, Sequence

from codecairn.analysis.clients import clients_in
from codecairn.analysis.clients.matching import spelling_of, words_of
from codecairn.analysis.mentions.finding import Lines, Mention
from codecairn.analysis.mentions.occurrences import Page
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.index.graph import Graph


def path_mentions(graph: Graph, routes: Sequence[EntryPoint], listed: Lines) -> Iterator[Mention]:
    clients = clients_in(graph)
    seen = {(route.file, route.line) for route in clients.table.routes} if routes else set()
    for route in routes:
        if not (words := words_of(route)):
            continue
        pattern, segment = spelling_of(route), f"/{words[-1]}".encode()
        for text in sorted(graph.texts.holding(words[-1]), key=lambda text: text.path):
            if segment not in text.data:
                continue
            page = Page(text, graph.files.get(text.path))
            for place in page.occurrences(words[-1], listed.get(text.path, ())):
                at = (text.path, place.line)
                around = place.before + place.written + place.after
                if at in seen or segment not in around or not pattern.search(around):
                    continue
                seen.add(at)
                # A request by another method is for another route.
                if text.path not in graph.files or not any(clients.on_lines(*at, place.line)):
                    yield Mention(text, place, page.kind_at(place), is_likely=False)
