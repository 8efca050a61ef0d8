"""Whether a call's arguments fit a function's parameters."""

from collections.abc import Sequence

from codecairn.facts.symbols import (
    KEYWORD_ONLY,
    OPTIONAL,
    POSITIONAL_ONLY,
    REST,
    REST_KEYWORDS,
    Parameter,
)

#: As a keyword: a lambda after the brackets, which is for the last parameter whatever it is called.
TRAILING = "{"

_NOT_POSITIONAL = KEYWORD_ONLY | REST_KEYWORDS
_NOT_REQUIRED = OPTIONAL | REST | REST_KEYWORDS
_NOT_NAMED = POSITIONAL_ONLY | REST | REST_KEYWORDS


def misfit(parameters: Sequence[Parameter], count: int, keywords: Sequence[str]) -> str:
    """Why `count` arguments cannot fit, or "" if they can. Leave a bound receiver out.

    `keywords` is as in a `Call` term. A spread argument is taken to supply whatever is missing.
    """
    keywords = _spelt_out(parameters, keywords)
    positional = [p for p in parameters if not p.flags & _NOT_POSITIONAL]
    given = keywords.count("") if keywords else count
    if given > len(positional) and not any(p.flags & REST for p in positional):
        return f"passes {given} positional arguments where at most {len(positional)} fit"
    filled = {id(p) for p in positional[:given]}
    for keyword in keywords:
        if keyword in ("", "*", "**"):
            continue
        named = next((p for p in parameters if p.name == keyword), None)
        if named is None or named.flags & _NOT_NAMED:
            if not any(p.flags & REST_KEYWORDS for p in parameters):
                return f"passes the unknown argument `{keyword}`"
        elif id(named) in filled:
            return f"passes `{keyword}` twice"
        else:
            filled.add(id(named))
    for parameter in parameters:
        spread = ("*" in keywords and not parameter.flags & KEYWORD_ONLY) or "**" in keywords
        if not (spread or parameter.flags & _NOT_REQUIRED or id(parameter) in filled):
            return f"lacks the required argument `{parameter.name}`"
    return ""


def parameter_for(
    parameters: Sequence[Parameter], position: int, keywords: Sequence[str]
) -> Parameter | None:
    """The parameter that receives the argument at `position`, where that is certain."""
    keywords = _spelt_out(parameters, keywords)
    if keywords and keywords[position]:
        return next((p for p in parameters if p.name == keywords[position]), None)
    if "*" in keywords[:position]:
        return None
    for at, parameter in enumerate(parameters):
        if parameter.flags & _NOT_POSITIONAL:
            break
        if at == position or parameter.flags & REST:
            return parameter
    return None


def _spelt_out(parameters: Sequence[Parameter], keywords: Sequence[str]) -> Sequence[str]:
    if not keywords or keywords[-1] != TRAILING:
        return keywords
    named = parameters and not parameters[-1].flags & _NOT_NAMED
    return (*keywords[:-1], parameters[-1].name if named else "")
