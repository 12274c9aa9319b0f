#!/usr/bin/env python3
"""Renders each picture of docs/cookbook.md from the `ron` block under it, at the time that the picture's description gives.

Name the pictures to render, such as `sparks`, or none for all. Needs ffmpeg.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import harness

PAGE = harness.ROOT / "docs" / "cookbook.md"
RECIPE = re.compile(r"!\[[^\]]* at (?P<time>[\d.]+) s\]\((?P<picture>[^)]+)\)\s+```ron\n(?P<block>.*?)```", re.DOTALL)
MOST_BYTES = 12_000
# ffmpeg's JPEG scale, from the best that is worth its bytes to the worst that is worth showing.
QUALITIES = range(2, 10)


def render(fxrun: Path, block: str, time: str, picture: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scene, frame, small = (Path(folder) / name for name in ("recipe.ron", "frame.png", "frame.jpg"))
        scene.write_text(block if "Scene(" in block else f"Scene(nodes: [\n{block}])")
        harness.run(fxrun, "render", scene, "--time", time, "--size", "320x180", "--supersample", 3, "-o", frame)
        for quality in QUALITIES:
            harness.run("ffmpeg", "-nostdin", "-y", "-i", frame, "-qscale:v", quality, "-pix_fmt", "yuvj444p", "-bitexact", small)
            if small.stat().st_size < MOST_BYTES:
                picture.parent.mkdir(parents=True, exist_ok=True)
                picture.write_bytes(small.read_bytes())
                return
    sys.exit(f"{picture.name} does not fit in {MOST_BYTES} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--fxrun", type=Path, help="a binary that is built already")
    options = parser.parse_args()
    page = PAGE.read_text()
    recipes = {Path(recipe["picture"]).stem: recipe for recipe in RECIPE.finditer(page)}
    if len(recipes) != page.count("```ron"):
        sys.exit(f"each block of {PAGE.name} needs its own picture above it, as in ![Sparks at 0.3 s](images/cookbook/sparks.jpg)")
    if unknown := [name for name in options.names if name not in recipes]:
        parser.error(f"there is no picture {unknown[0]}; there are {', '.join(recipes)}")
    if not options.fxrun:
        harness.build()
    harness.WORK.mkdir(parents=True, exist_ok=True)
    fxrun = (options.fxrun or harness.FXRUN).resolve()
    for name in options.names or recipes:
        recipe = recipes[name]
        render(fxrun, recipe["block"], recipe["time"], PAGE.parent / recipe["picture"])


if __name__ == "__main__":
    main()
