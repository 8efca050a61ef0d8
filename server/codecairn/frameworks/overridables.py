"""The members that common libraries' classes leave for a project to override."""

import re

_VERBS = "get|post|put|patch|delete|head|options"
#: By a pattern for the dotted name of the base, a pattern for the member.
_OVERRIDABLES = {
    r"(?:django|rest_framework|flask\w*|tornado|starlette|aiohttp)\..*"
    r"(?:View|ViewSet|Mixin|Resource|Handler|Endpoint)": (
        rf"{_VERBS}|dispatch(?:_request)?|list|create|retrieve|(?:partial_)?update|destroy"
        r"|perform_(?:create|update|destroy)|form_(?:valid|invalid|class)|template_name|model"
        r"|queryset|get_(?:queryset|object|context_data|form(?:_class|_kwargs)?|success_url"
        r"|initial|template_names|serializer(?:_class|_context)?|permissions)"
    ),
    r"django\..*Model": "save|delete|clean|get_absolute_url|objects|natural_key",
    r"django\..*Form": r"save|is_valid|clean(?:_\w+)?",
    r"django\..*Command": "handle|add_arguments|help",
    r"rest_framework\..*(?:Serializer|Field)": (
        r"create|update|save|validate(?:_\w+)?|to_representation|to_internal_value"
    ),
    r".*TestCase": "(?:setUp|tearDown)(?:Class|TestData)?|setup|teardown",
    r"threading\.Thread|multiprocessing\.Process|(?:java\.lang\.)?(?:Thread|Runnable)": "run",
    r"json\.JSONEncoder": "default|encode",
    r"logging\.\w+": "emit|filter|format",
    r"ast\.Node\w+": r"visit(?:_\w+)?|generic_visit",
    r"(?:collections\.(?:abc\.)?\w+|dict)": "get|keys|values|items|pop|update|setdefault|clear",
    r"react\.(?:\w+\.)?(?:Pure)?Component": (
        r"render|state|props|context|shouldComponentUpdate|component(?:Did|Will)\w+"
    ),
    r"(?:Minitest\W+Test)": "setup|teardown",
    r"(?:ActiveJob\W+Base|Sidekiq\W+\w+)": "perform",
    r"(?:Standard)?Error": "message|name|stack|cause",
}


def is_overridable(base: str, member: str) -> bool:
    """`base` is a library's type, by its dotted name."""
    return any(
        re.fullmatch(bases, base) and re.fullmatch(members, member)
        for bases, members in _OVERRIDABLES.items()
    )
