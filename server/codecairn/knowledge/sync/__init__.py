"""Fetching a connection's knowledge sources and keeping them merged."""
