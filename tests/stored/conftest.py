from support.memories import project  # noqa: F401
