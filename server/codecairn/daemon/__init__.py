"""One server for each user, and the relays that connect editors and agents to it.

Only `server`, `connections` and `alone` may import more than the standard library and
`model.errors` and `model.home`: every launch of a relay pays for the rest.
"""
