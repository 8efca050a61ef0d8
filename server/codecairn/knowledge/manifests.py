"""The package names that a manifest publishes and requires. Nothing in it is run."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

from codecairn.base.errors import InvalidFile


class Manifest(NamedTuple):
    #: As `repo_dependencies.manifest` spells it.
    kind: str
    ecosystem: str
    published: list[str]
    required: list[str]
    description: str = ""


def is_manifest(path: str) -> bool:
    return _reader(path) is not None


def read_manifest(path: str, text: str) -> Manifest:
    reader = _reader(path)
    assert reader is not None
    try:
        found = reader(path.rpartition("/")[2], text)
    except (ValueError, ElementTree.ParseError, RecursionError) as error:
        raise InvalidFile(
            f"{path} does not parse ({error}), so its dependencies are missing", "Correct it."
        ) from error
    return found._replace(published=_names(found.published), required=_names(found.required))


def _reader(path: str) -> Callable[[str, str], Manifest] | None:
    name = path.rpartition("/")[2].lower()
    if re.fullmatch(r"requirements(?:[-_.]\w+)?\.txt", name):
        return _requirements
    return _msbuild if name.endswith(".csproj") else _READERS.get(name)


def _package_json(name: str, text: str) -> Manifest:
    data = json.loads(text)
    sections = "dependencies", "devDependencies", "peerDependencies", "optionalDependencies"
    required = []
    for section in sections:
        for package, version in _table(data, section).items():
            alias = re.match(r"npm:(@?[^@]+)", str(version))
            required.append(alias[1] if alias else package)
    return Manifest(
        "package.json", "npm", [_text(data, "name")], required, _text(data, "description")
    )


def _composer(name: str, text: str) -> Manifest:
    data = json.loads(text)
    required = [*_table(data, "require"), *_table(data, "require-dev")]
    published = [_text(data, "name")]
    return Manifest("composer.json", "composer", published, required, _text(data, "description"))


def _pyproject(name: str, text: str) -> Manifest:
    data = tomllib.loads(text)
    project, poetry = _table(data, "project"), _table(data, "tool", "poetry")
    lists = [
        project.get("dependencies"),
        *_table(project, "optional-dependencies").values(),
        *_table(data, "dependency-groups").values(),
    ]
    required = [_python_name(item) for each in lists if isinstance(each, list) for item in each]
    required += [*_table(poetry, "dependencies"), *_table(poetry, "dev-dependencies")]
    for group in _table(poetry, "group").values():
        required += _table(group, "dependencies")
    return Manifest(
        "pyproject.toml",
        "pypi",
        [_text(project, "name") or _text(poetry, "name")],
        [name for name in required if name != "python"],
        _text(project, "description") or _text(poetry, "description"),
    )


def _setup(name: str, text: str) -> Manifest:
    """Only the name, which older projects state nowhere else."""
    pattern = (
        r"""\bsetup\([^()]*?\bname\s*=\s*["']([\w.-]+)["']|^\[metadata\][^[]*?^name *= *(\S+)"""
    )
    found = re.search(pattern, text, re.MULTILINE)
    return Manifest(name, "pypi", [found[1] or found[2]] if found else [], [])


def _requirements(name: str, text: str) -> Manifest:
    return Manifest("requirements.txt", "pypi", [], list(map(_python_name, text.split("\n"))))


def _pipfile(name: str, text: str) -> Manifest:
    data = tomllib.loads(text)
    return Manifest(
        "Pipfile", "pypi", [], [*_table(data, "packages"), *_table(data, "dev-packages")]
    )


def _cargo(name: str, text: str) -> Manifest:
    data = tomllib.loads(text)
    required = [
        _text(detail, "package") or crate
        for holder in (data, _table(data, "workspace"), *_table(data, "target").values())
        for section in ("dependencies", "dev-dependencies", "build-dependencies")
        for crate, detail in _table(holder, section).items()
    ]
    package = _table(data, "package")
    published = [_text(package, "name")]
    return Manifest("Cargo.toml", "cargo", published, required, _text(package, "description"))


def _go_mod(name: str, text: str) -> Manifest:
    published, required, block = [], [], ""
    for line in text.split("\n"):
        words = line.partition("//")[0].replace('"', "").replace("(", " ( ").split()
        if words[-1:] in (["("], [")"]):
            block = words[0] if words[-1] == "(" else ""
            continue
        verb, *rest = [block, *words] if block else words or [""]
        if verb == "module":
            published += rest[:1]
        elif verb == "require":
            required += rest[:1]
        elif verb == "replace" and "=>" in rest:
            required += [t for t in rest[rest.index("=>") + 1 :][:1] if t[0] not in "./"]
    return Manifest("go.mod", "go", published, required)


def _pom(name: str, text: str) -> Manifest:
    project = _xml(text)
    group = project.findtext("groupId") or project.findtext("parent/groupId") or ""
    values = {item.tag: item.text or "" for item in project.findall("properties/*")}
    values |= {"project.groupId": group, "project.parent.groupId": group}

    def coordinates(element: ElementTree.Element) -> str:
        written = f"{element.findtext('groupId') or group}:{element.findtext('artifactId', '')}"
        return re.sub(r"\$\{([^}]*)\}|\s+", lambda found: values.get(found[1], ""), written)

    used = [*project.iter("dependency"), *project.findall("parent")]
    description = project.findtext("description", "")
    return Manifest(
        "pom.xml", "maven", [coordinates(project)], [*map(coordinates, used)], description
    )


def _gradle(name: str, text: str) -> Manifest:
    text = re.sub(r"(?m)^\s*//.*", "", text)
    pairs = re.findall(r"""["']([\w.-]+):([\w.-]+)(?::[^"'\n]*)?["']""", text)
    pairs += re.findall(
        r"""group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)""", text
    )
    # The artifact is usually named by its folder or the settings file; see `published_names`.
    group = re.search(r"""(?m)^\s*group(?:Id)?\s*=?\s*["']([\w.-]+)["']\s*$""", text)
    artifact = re.search(r"""\bartifactId\s*=?\s*["']([\w.-]+)["']""", text)
    published = [f"{group[1]}:{artifact[1] if artifact else ''}"] if group else []
    return Manifest("build.gradle", "maven", published, [":".join(pair) for pair in pairs])


def _gradle_settings(name: str, text: str) -> Manifest:
    named = re.findall(r"""rootProject\.name\s*=\s*["']([\w.-]+)["']""", text)
    return Manifest("settings.gradle", "", named, [])


def _msbuild(name: str, text: str) -> Manifest:
    root = _xml(text)
    required = [
        element.get("Include") or element.get("Update") or element.get("id") or ""
        for tag in ("PackageReference", "PackageVersion", "GlobalPackageReference", "package")
        for element in root.iter(tag)
    ]
    if not name.lower().endswith(".csproj"):
        kind = "packages.config" if root.tag == "packages" else "Directory.Packages.props"
        return Manifest(kind, "nuget", [], required)
    published = root.findtext(".//PackageId") or root.findtext(".//AssemblyName") or name[:-7]
    return Manifest("csproj", "nuget", [published], required, root.findtext(".//Description", ""))


_READERS: dict[str, Callable[[str, str], Manifest]] = {
    "package.json": _package_json,
    "composer.json": _composer,
    "pyproject.toml": _pyproject,
    "setup.py": _setup,
    "setup.cfg": _setup,
    "pipfile": _pipfile,
    "cargo.toml": _cargo,
    "go.mod": _go_mod,
    "pom.xml": _pom,
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    "settings.gradle": _gradle_settings,
    "settings.gradle.kts": _gradle_settings,
    "packages.config": _msbuild,
    "directory.packages.props": _msbuild,
}


def published_names(manifests: dict[str, Manifest], repo: str) -> Iterator[tuple[str, str]]:
    """Each ecosystem and name, given a project's manifests by path."""
    folders = {path: path.rpartition("/")[0] for path in manifests}
    gradle_roots = {
        folders[path]: found.published[0]
        for path, found in manifests.items()
        if found.kind == "settings.gradle" and found.published
    }
    for path, found in manifests.items():
        for name in found.published if found.ecosystem else ():
            if name.endswith(":"):
                folder = folders[path]
                name += gradle_roots.get(folder) or folder.rpartition("/")[2] or repo
            yield found.ecosystem, name


def _python_name(requirement: object) -> str:
    line = requirement.strip() if isinstance(requirement, str) else ""
    if line.startswith("#"):
        return ""
    if egg := re.search(r"[#&]egg=([\w.-]+)", line):
        return egg[1]
    found = re.match(r"([A-Za-z0-9][\w.-]*)\s*(?:[\[(<>=!~;@#\\]|$)", line)
    return found[1] if found else ""


def _xml(text: str) -> ElementTree.Element:
    # The text is decoded already, whatever its declaration says.
    root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", text))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _table(data: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _text(data: object, key: str) -> str:
    value = _table(data).get(key)
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _names(names: list[str]) -> list[str]:
    return sorted({n.strip() for n in names if re.fullmatch(r"[\w@.:/~+-]{1,200}", n.strip())})
