"""Imports resolve through a manifest however it was saved."""

from pathlib import Path

from support.graphs import opened
from support.projects import write_files

MANIFESTS = {
    "tsconfig.json": '{\n"compilerOptions": {"paths": {"@café/*": ["./library/*"]}}\n}\n',
    "package.json": '{\n"description": "Déjà vu",\n"imports": {"#tax": "./deep/tax.js"}\n}\n',
    "go.mod": "module example.com/shop // Déjà vu\n\nreplace example.org/x => ./local\n",
    "Cargo.toml": '[package]\nname = "shop" # Déjà vu\n[lib]\nname = "till"\npath = "core/a.rs"\n',
}
SOURCES = {
    "library/t.ts": "export function typed() {}",
    "main.ts": 'import { typed } from "@café/t";\ntyped();',
    "deep/tax.js": "export function tax() {}",
    "main.js": 'import { tax } from "#tax";\ntax();',
    "local/x.go": "package x\nfunc Local() {}",
    "main.go": 'package main\nimport "example.org/x"\nfunc main() { x.Local() }',
    "core/a.rs": "pub fn ring() {}",
    "src/main.rs": "fn main() { till::ring() }",
}


def test_manifests_read_the_same_in_any_encoding(root: Path) -> None:
    with opened(write_files(root, SOURCES)) as index:

        def linked() -> set[str]:
            with index.fresh(patience=None) as view:
                return {path for path, file in view.graph.files.items() if file.resolution.edges}

        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"):
            assert linked() == set()
            saved = {name: text.replace("\n", "\r\n") for name, text in MANIFESTS.items()}
            write_files(root, {name: text.encode(encoding) for name, text in saved.items()})
            assert linked() == {"main.ts", "main.js", "main.go", "src/main.rs"}, encoding
            write_files(root, dict.fromkeys(MANIFESTS))
