"""MSBuild projects, NuGet and `dotnet test`."""

from collections.abc import Iterator, Sequence

from codecairn.base.paths import folder_of
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest
from codecairn.ecosystems.formats import parse_xml
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.testing import TestFile, TestStyle, Tree, argument, command, is_marked

_REFERENCES = ("PackageReference", "PackageVersion", "GlobalPackageReference", "package")


def _read(name: str, text: str) -> Manifest:
    root = parse_xml(text)
    required = [
        element.get("Include") or element.get("Update") or element.get("id") or ""
        for tag in _REFERENCES
        for element in root.iter(tag)
    ]
    if not name.lower().endswith(".csproj"):
        return Manifest(required=required)
    published = root.findtext(".//PackageId") or root.findtext(".//AssemblyName") or name[:-7]
    return Manifest([published], required, root.findtext(".//Description", ""), kind="csproj")


def _commands(tree: Tree, manifest: str, files: Sequence[TestFile]) -> Iterator[str]:
    beside = (
        p for p in tree.paths if p.endswith(".csproj") and folder_of(p) == folder_of(manifest)
    )
    names = [_full_name(file, name) for file in files for name in file.few() or file.suites]
    if names and (project := min(beside, default="")):
        only = "|".join(f"FullyQualifiedName~{name}" for name in names)
        yield command("dotnet", "test", argument(project), "--filter", only)


def _full_name(file: TestFile, name: str) -> str:
    """A nested class follows a `+`, so only the outermost class that runs tests is named."""
    outer = min((s for s in file.suites if f"{name}.".startswith(f"{s}.")), key=len, default=name)
    is_own_method = name not in file.suites and name.rpartition(".")[0] == outer
    return f"{file.package}.{name if is_own_method else outer}".lstrip(".")


def _library(folder: Candidate) -> Library | None:
    is_program = folder.says(r"<OutputType>\w*Exe|Sdk\.(?:Web|Worker)|<IsPackable>false")
    return None if is_program else Library()


ECOSYSTEMS = (
    Ecosystem(
        manifests=dict.fromkeys(["*.csproj", "packages.config", "Directory.Packages.props"], _read),
        registry="nuget",
        normal_name=str.lower,
        frameworks="aspnetcore entityframeworkcore xunit nunit",
        framework_pattern=r"(?:Microsoft\.)?{}(?:\..*)?",
        libraries={"*.csproj": _library},
        languages=("csharp",),
        tests=TestStyle(files=r"Tests?\.cs$", is_case=is_marked),
        runner=_commands,
    ),
)
