"""Everything that is kept in SQLite, and the only package that speaks SQL.

A failure leaves this package as a CodecairnError. What people wrote is migrated after a backup
and never deleted; what can be rebuilt is thrown away when it does not fit.
"""
