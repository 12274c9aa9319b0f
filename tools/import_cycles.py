#!/usr/bin/env python3
"""Fails if files of `src` import each other in a circle, and prints each such group with its imports.

A name that a `mod.rs` or `lib.rs` only hands on counts as coming from the file that defines it. Tests are left out.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"

Module = tuple[str, ...]
USE = re.compile(r"^\s*(pub(?:\([^)]*\))? )?use ([^;]+);", re.MULTILINE)
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")


def module_of(file: Path) -> Module:
    parts = file.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def code_of(file: Path) -> str:
    """Without its comments and its tests."""
    text = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
    return re.sub(r"^\s*//.*$", "", text, flags=re.MULTILINE)


def flatten(tree: str) -> Iterator[list[str]]:
    """The paths in a `use` such as `a::{b, c::{d, e}}`."""
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.findall(r"\bas \w+|\w+|[{},*]", tree + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = []
        elif token in ",}":
            if path:
                yield [part for part in prefixes[-1] + path if part != "self"]
            path = []
            if token == "}":
                prefixes.pop()
        elif not token.startswith("as "):
            path.append(token)


class Crate:
    def __init__(self) -> None:
        files = [file for file in sorted(SOURCE.rglob("*.rs")) if not {"tests", "testing", "main"} & set(module_of(file))]
        self.code = {module_of(file): code_of(file) for file in files}

    def definer(self, module: Module, path: list[str]) -> Module | None:
        """The module that defines what `path` names when it is written in `module`. `None` for another crate's."""
        if path[0] not in ("crate", "super") and (*module, path[0]) not in self.code:
            return None
        for part in path:
            if part == "crate":
                module = ()
            elif part == "super":
                module = module[:-1]
            elif (*module, part) in self.code:
                module = (*module, part)
            else:
                return self.handed_on_from(module, part) or module
        return module

    def handed_on_from(self, module: Module, name: str) -> Module | None:
        if re.search(rf"\b(fn|struct|enum|trait|type|const|static|macro_rules!) {name}\b", self.code[module]):
            return None
        for _, tree in USE.findall(self.code[module]):
            for path in flatten(tree):
                if path[-1] == name and len(path) > 1:
                    return self.definer(module, path)
        return None

    def imports(self, module: Module) -> set[Module]:
        code = self.code[module]
        paths = [path for is_public, tree in USE.findall(code) if not is_public for path in flatten(tree)]
        body = re.sub(r"\$crate", "", USE.sub("", code))
        paths += [path.split("::") for path in INLINE_PATH.findall(body)]
        # A child module is named without a `use`.
        paths += [[child, name] for child, name in re.findall(r"(?<![:\w])([a-z_]+)::(\w+)", body)]
        found = {self.definer(module, path) for path in paths}
        return {other for other in found if other is not None and other != module}


def reachable(start: Module, imports: dict[Module, set[Module]]) -> set[Module]:
    found: set[Module] = set()
    waiting = list(imports[start])
    while waiting:
        module = waiting.pop()
        if module not in found:
            found.add(module)
            waiting.extend(imports[module])
    return found


def main() -> int:
    crate = Crate()
    imports = {module: crate.imports(module) for module in crate.code}
    reaches = {module: reachable(module, imports) for module in imports}
    circles = {frozenset(other for other in reaches[module] if module in reaches[other]) for module in imports}
    circles.discard(frozenset())
    for circle in sorted(circles, key=sorted):
        print("These import each other in a circle:")
        for module in sorted(circle):
            names = ", ".join("::".join(other) for other in sorted(imports[module] & circle))
            print(f"  {'::'.join(module)} uses {names}")
    return 1 if circles else 0


if __name__ == "__main__":
    sys.exit(main())
