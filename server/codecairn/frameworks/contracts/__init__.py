"""What an application promises its callers, in each framework's way of writing it.

These give nodes and names for the knowledge base to quote. What they do not find may still be
there: a route with no guard here can be guarded by the whole application's middleware.
"""
