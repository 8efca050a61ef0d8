"""Routes and commands."""

from codecairn.index.graph import Graph
from codecairn.knowledge.scanner.modules import Extra


def entry_facts(graph: Graph) -> list[Extra]:
    return []
