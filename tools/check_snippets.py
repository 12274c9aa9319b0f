#!/usr/bin/env python3
"""Checks the manual's fenced blocks that no other test loads, and fails on a block in a language that nothing checks.

Godot, Neovim and the other editors are not run, so most of these checks find mistakes of syntax and not wrong names.
It needs `gdparse`, `check-jsonschema`, `glslangValidator`, `luac5.1` and `node` on the PATH.
"""

import json
import re
import subprocess
import sys
import tomllib
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```", re.DOTALL | re.MULTILINE)

# Plain text, and the languages that the Rust tests load.
SKIPPED_LANGUAGES = {"", "text", "sh", "ron", "wgsl", "toml", "rust"}
# web-tests/element.test.js compiles and runs the first such block.
RUN_IN_BROWSER = {("docs/web.md", "ts")}

# Godot's shading language is modelled on GLSL ES 3.00. These are the built-ins of a `canvas_item` shader that the manual uses.
GODOT_PRELUDE = """#version 300 es
precision highp float;
in vec2 UV;
out vec4 COLOR;
void fragment();
void main() { fragment(); }
#line 1
"""
GODOT_HINTS = {"source_color", "filter_linear"}


def run(suffix: str, code: str, *command: str) -> None:
    """Runs a command on a file that holds the code."""
    with TemporaryDirectory() as folder:
        file = Path(folder, f"snippet.{suffix}")
        file.write_text(code, encoding="utf-8")
        done = subprocess.run([*command, file.name], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ValueError((done.stdout + done.stderr).strip())


def without_hints(uniform: re.Match[str]) -> str:
    if unknown := {hint.strip() for hint in uniform[2].split(",")} - GODOT_HINTS:
        raise ValueError(f"these hints are not in GODOT_HINTS: {', '.join(sorted(unknown))}")
    return uniform[1]


def check_godot_shader(code: str) -> None:
    code = code.removeprefix("shader_type canvas_item;")
    code = re.sub(r"^(uniform \w+ \w+) *:([^=;]+)", without_hints, code, flags=re.MULTILINE)
    # A uniform has no default in GLSL ES. As a constant, its value's type is still checked.
    code = re.sub(r"^uniform(?= \w+ \w+ *=)", "const", code, flags=re.MULTILINE)
    run("frag", GODOT_PRELUDE + code, "glslangValidator", "-l")


def check_json(code: str) -> None:
    if "Scene" in json.loads(code):
        run("json", code, "check-jsonschema", "--schemafile", str(ROOT / "schema/scene.json"))


def check_js(code: str) -> None:
    run("mjs", code, "node", "--check")


class Html(HTMLParser):
    """Checks that tags close in order, and that scripts parse."""

    VOID = frozenset({"br", "hr", "img", "input", "link", "meta", "source"})

    def __init__(self, code: str) -> None:
        super().__init__()
        self.open: list[str] = []
        self.feed(code)
        self.close()
        if self.open:
            raise ValueError(f"<{self.open[-1]}> is not closed")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in self.VOID:
            self.open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in self.VOID and (not self.open or self.open.pop() != tag):
            raise ValueError(f"</{tag}> does not close the last open tag")

    def handle_data(self, data: str) -> None:
        if self.open[-1:] == ["script"]:
            check_js(data)


CHECKS: dict[str, Callable[[str], object]] = {
    "gdscript": lambda code: run("gd", code, "gdparse"),
    "glsl": check_godot_shader,
    "html": Html,
    # Another program's TOML is marked `ini`, because the Rust tests load each `toml` block as an fxrun.toml.
    "ini": tomllib.loads,
    "js": check_js,
    "json": check_json,
    "lua": lambda code: run("lua", code, "luac5.1", "-p"),
}


def main() -> int:
    checked, failed = 0, 0
    run_in_browser = set(RUN_IN_BROWSER)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("tools/*/README.md"))]:
        name, text = page.relative_to(ROOT).as_posix(), page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            _, language, code = block.groups()
            if language in SKIPPED_LANGUAGES or (name, language) in run_in_browser:
                run_in_browser.discard((name, language))
                continue
            checked += 1
            try:
                if language not in CHECKS:
                    raise ValueError("nothing checks this language: add it to CHECKS in tools/check_snippets.py")
                CHECKS[language](code)
            except ValueError as error:
                failed += 1
                line = text.count("\n", 0, block.start()) + 1
                print(f"{name}:{line}: {language}: {error}", file=sys.stderr)
    print(f"{checked - failed} of {checked} snippets pass.")
    return 1 if failed or not checked else 0


if __name__ == "__main__":
    sys.exit(main())
