"""Who asks for each route: requests, forms, links, route names and OpenAPI operations.

A route's whole path is known only across files, so these links are no part of a file's resolution.
They are worked out when a question involves a handler or a file that makes requests.
"""

from codecairn.analysis.clients.links import Client, Clients, clients_in, is_client_edge
from codecairn.analysis.clients.values import Request

__all__ = ["Client", "Clients", "Request", "clients_in", "is_client_edge"]
