"""Fails if the modules of one folder import each other in a circle. Between crates, Cargo does."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def code(path: Path) -> str:
    """Without comments and unit tests."""
    return re.sub(r"//.*", "", re.split(r"#\[cfg\((?:all\()?test.*\nmod tests \{", path.read_text())[0])


def first_names(text: str, prefix: str) -> set[str]:
    """The step after `prefix` in each path that starts with it, braces included."""
    groups = re.findall(rf"(?<![\w:]){prefix}::(\{{[^}}]*\}}|\w+)", text)
    return {name for group in groups for name in re.findall(r"(?:^|[{,])\s*(\w+)", group)}


def imports(index: Path) -> dict[str, set[str]]:
    """For each module that a mod.rs or lib.rs declares, the others that it uses."""
    folder, text = index.parent, code(index)
    modules = set(re.findall(r"\bmod (\w+);", text)) - {"tests"}
    exporter = {name: module for module in modules for name in first_names(text, module)}
    source = next(above for above in [folder, *folder.parents] if above.name == "src")
    absolute = "::".join(["crate", *folder.relative_to(source).parts])
    graph = {}
    for module in modules:
        own = folder / f"{module}.rs"
        files = [own] if own.exists() else list((folder / module).rglob("*.rs"))
        names = set[str]()
        for file in (file for file in files if "tests" not in file.with_suffix("").parts):
            depth = len(file.relative_to(folder).parts) - (file.name == "mod.rs")
            names |= first_names(code(file), absolute) | first_names(code(file), "::".join(["super"] * depth))
        graph[module] = {name if name in modules else exporter.get(name, module) for name in names} - {module}
    return graph


def main() -> int:
    indexes = [*ROOT.glob("src/**/*.rs"), *ROOT.glob("harness/*/src/**/*.rs")]
    circles = 0
    for index in sorted(path for path in indexes if path.name in ("mod.rs", "lib.rs")):
        try:
            TopologicalSorter(imports(index)).prepare()
        except CycleError as error:
            circles += 1
            print(f"{index.parent.relative_to(ROOT)}: {' <- '.join(error.args[1])}")
    return min(circles, 1)


if __name__ == "__main__":
    sys.exit(main())
