"""Work that is handed over: each site of a producer calls its consumers."""

#: The `via` of each kind of link.
JOB, SIGNAL, EVENT, COMMAND = HANDED_OVER = ("job", "signal", "event", "command")
