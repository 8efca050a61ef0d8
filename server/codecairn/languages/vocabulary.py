"""Long lists of a language's words, written compactly."""


def word_set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())
