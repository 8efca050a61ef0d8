"""One server for each user, and the relays that connect editors and agents to it.

`server`, `connections` and `alone` run the product. The other modules import only the standard
library, `base.errors` and `base.home`, because every launch of a relay pays for them.
"""
