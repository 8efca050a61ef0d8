"""JUnit and TestNG, which both Maven and Gradle run."""

from collections.abc import Iterable

from codecairn.ecosystems.testing import Definition, TestFile, TestStyle, is_marked

LANGUAGES = ("java", "kotlin")
FRAMEWORKS = "spring-boot quarkus micronaut hibernate ktor androidx akka junit"
FRAMEWORK_PATTERN = r"(?:.*?[:.])??{}(?:[:.-].*)?"


def _is_case(method: Definition) -> bool:
    """Only JUnit 3, whose classes extend a `TestCase`, goes by names."""
    if is_marked(method):
        return True
    return method.name.startswith("test") and any("Test" in b for b in method.library_bases)


STYLE = TestStyle(files=r"(?:Tests?|IT|Spec)\.\w+$", is_case=_is_case)


def selectors(files: Iterable[TestFile], separator: str) -> list[str]:
    """Binary names of classes, some followed by the separator and a method."""
    found = []
    for file in files:
        for name in file.few() or file.suites:
            owner, _, method = name.rpartition(".")
            if name in file.suites or not method.isidentifier():
                whole = name if name in file.suites else owner
                chosen = [(s, "") for s in file.suites if f"{s}.".startswith(f"{whole}.")]
            else:
                chosen = [(owner, separator + method)]
            found += [f"{file.package}.{c.replace('.', '$')}{m}".lstrip(".") for c, m in chosen]
    return list(dict.fromkeys(found))
