#!/usr/bin/env python3
"""Imports every effect of a folder that has a NAME.expected.json beside it, and prints how well each agrees with that.

Such a file holds what the effect's own runtime did at three moments, stepped at 60 and at 240 Hz: `samples` and `samples_240hz`, each
with `time`, `alive`, `position_mean`, `position_mean_se`, `position_sd`, `size_mean` and `rgba_mean`. A value agrees if it lies
between the two, or near either. An `images/index.json` beside an effect lists its pictures by its name.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import harness

COUNT_SHARE, COUNT_SLACK = 0.05, 2
POSITION_SHARE, STANDARD_ERRORS = 0.05, 3
SIZE_SHARE = 0.05
CHANNEL_SLACK = 0.03
# Copies are pooled until about so many particles have been measured.
PARTICLES, FEWEST_COPIES, MOST_COPIES = 20_000, 32, 256

Sample = dict[str, Any]


def import_effect(fxrun: Path, effect: Path, folder: Path) -> Path:
    index = effect.parent / "images" / "index.json"
    pictures = json.loads(index.read_text()).get(effect.stem, []) if index.is_file() else []
    options = [word for picture in pictures for word in ("--texture", effect.parent / picture)]
    return Path(harness.run(fxrun, "import", effect, "-o", folder, *options).strip())


def measure(fxrun: Path, scene: Path, time: float, copies: int) -> Sample:
    """The living particles of so many copies of a scene, each with its own seed."""
    pooled = scene.with_name("pooled.ron")
    pooled.write_text(f"Scene(blending: Srgb, nodes: [Include(file: {json.dumps(scene.name)}, copies: {copies})])")
    report = json.loads(harness.run(fxrun, "inspect", pooled, "--time", time, "--size", "1x1", "--json", "--particles"))
    living = [particle for emitter in report["emitters"] for particle in emitter["particles"]]
    sample: Sample = {"alive": len(living) / copies}
    if living:
        for key, count in (("position", 2), ("size", 2), ("color", 4)):
            sample[key] = [statistics.fmean(particle[key][part] for particle in living) for part in range(count)]
        sample["spread"] = [statistics.pstdev(particle["position"][axis] for particle in living) for axis in range(2)]
    return sample


def disagreements(found: Sample, references: list[Sample]) -> Iterator[str]:
    def check(name: str, value: float, wanted: list[float], slack: float) -> Iterator[str]:
        if not min(wanted) - slack <= value <= max(wanted) + slack:
            yield f"{name} {value:.3g} for {wanted[0]:.3g} to {wanted[-1]:.3g}"

    counts = [reference["alive"] for reference in references]
    yield from check("count", found["alive"], counts, max(COUNT_SLACK, COUNT_SHARE * max(counts)))
    references = [reference for reference in references if "size_mean" in reference]
    if not references or "size" not in found:
        return

    def wanted(key: str, part: int) -> list[float]:
        return [reference[key][part] for reference in references]

    cloud = max(math.hypot(*reference["position_sd"]) for reference in references)
    for axis, name in enumerate("xy"):
        # The files round to hundredths.
        slack = POSITION_SHARE * cloud + STANDARD_ERRORS * max(wanted("position_mean_se", axis)) + 0.01
        yield from check(name, found["position"][axis], wanted("position_mean", axis), slack)
        yield from check(f"spread in {name}", found["spread"][axis], wanted("position_sd", axis), slack)
    for axis, name in enumerate(("width", "height")):
        sizes = wanted("size_mean", axis)
        yield from check(name, found["size"][axis], sizes, SIZE_SHARE * max(sizes) + 0.01)
    for channel, name in enumerate(("red", "green", "blue", "alpha")):
        yield from check(name, found["color"][channel], wanted("rgba_mean", channel), CHANNEL_SLACK)


def compare(fxrun: Path, expected_path: Path) -> list[str]:
    expected = json.loads(expected_path.read_text())
    faults: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        scene = import_effect(fxrun, expected_path.with_name(expected["effect"]), Path(folder))
        for references in zip(expected["samples"], expected["samples_240hz"], strict=True):
            time, alive = references[0]["time"], references[0]["alive"]
            copies = min(max(round(PARTICLES / max(alive, 1)), FEWEST_COPIES), MOST_COPIES)
            faults += [f"{time} s: {fault}" for fault in disagreements(measure(fxrun, scene, time, copies), list(references))]
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fxrun", type=Path, help="a binary that is built already")
    options = parser.parse_args()
    if not options.fxrun:
        harness.build()
    harness.WORK.mkdir(parents=True, exist_ok=True)
    fxrun = (options.fxrun or harness.FXRUN).resolve()
    folder = options.folder.resolve()
    rows: list[list[object]] = []
    for path in sorted(folder.rglob("*.expected.json")):
        try:
            faults = compare(fxrun, path)
        except RuntimeError as error:
            faults = [str(error).splitlines()[-1]]
        rows.append([str(path.relative_to(folder)).removesuffix(".expected.json"), "no" if faults else "yes", "; ".join(faults)])
    if not rows:
        sys.exit(f"{folder} has no NAME.expected.json")
    harness.table(["Effect", "Agrees", "Differences"], rows)
    print(f"{sum(row[1] == 'yes' for row in rows)} of {len(rows)} agree")


if __name__ == "__main__":
    main()
