#!/usr/bin/env python3
"""Runs fxrun and the peer in tools/peer-bevy in turn on one adapter, checks that they draw the same, and prints the ratios.

Needs ffmpeg. The pictures of both are left in target/measurements.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from harness import FXRUN, ROOT, WORK, bench, build, run, table, write

SCENES = ROOT / "scenes" / "bench"
WIDTH, HEIGHT = 1920, 1080
SOFTWARE = [
    *["empty:0", "sparks:100000", "smoke:2000", "textured:2000", "trails:10", "meshes:2000"],
    *["emitters:100", "emitters:1000", "driven:500", "post:0"],
]
HARDWARE = [*SOFTWARE, "sparks:1000000", "sparks:4000000", "smoke:20000", "smoke:100000", "textured:20000", "trails:500", "meshes:50000"]
# Their count is of emitters, which each have this many particles.
PARTICLES_EACH = {"emitters": 200, "trails": 200, "driven": 200}
MOST_TRIES = 6
LIGHT = [(code / 255 / 12.92 if code < 11 else ((code / 255 + 0.055) / 1.055) ** 2.4) for code in range(256)]


def on_a_grid(scene: str, count: int, values: str) -> Path:
    """A scene with so many of another, at the peer's own places."""
    columns = math.ceil(math.sqrt(count * 16 / 9))
    rows = math.ceil(count / columns)
    places = [((at % columns + 0.5) / columns * WIDTH - WIDTH / 2, HEIGHT / 2 - (at // columns + 0.5) / rows * HEIGHT) for at in range(count)]
    nodes = ",\n".join(f"Include(file: {json.dumps(str(SCENES / scene))}, values: {values}, position: {place})" for place in places)
    settings = f"size: ({WIDTH}, {HEIGHT}), background: (0.01, 0.02, 0.04), display: (curve: Reinhard)"
    return write("grid.ron", f"Scene({settings}, nodes: [{nodes}])")


def workload(kind: str, count: int) -> tuple[list[object], list[object]]:
    """The arguments that make the same work for fxrun and for the peer."""
    scene = SCENES / f"{kind}.ron"
    theirs: list[object] = [kind, "--count", max(count, 1)]
    match kind:
        case "empty":
            return [scene], theirs
        case "post":
            run(FXRUN, "render", SCENES / "post_picture.ron", "-o", "post.exr")
            return [scene, "--set", f"picture={json.dumps(str(WORK / 'post.exr'))}"], theirs
        case "textured":
            puff = write("puff.ron", 'Scene(size: 128, background: "transparent", nodes: [Sprite(texture: Smoke, size: 128)])')
            run(FXRUN, "render", puff, "-o", "puff.png")
            picture = f"picture={json.dumps(str(WORK / 'puff.png'))}"
            return [scene, "--set", f"rate={count // 2}", "--set", picture], [*theirs, "--texture", "puff.png"]
        case "emitters":
            return [on_a_grid("sparks.ron", count, '{"rate": 100, "radius": 10}')], theirs
        case "trails":
            return [on_a_grid("trails.ron", count, "{}")], theirs
        case "driven":
            return [scene, "--spawn", "jet", "--instances", count, "--drive", "speed=20..120"], theirs
        case _:
            return [scene, "--set", f"rate={count // 2}"], theirs


def codes(picture: str) -> bytes:
    command = ["ffmpeg", "-v", "error", "-i", str(WORK / picture), "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout


def total_light(picture: str, background: float) -> float:
    """All of it above `background`, which is that of an empty picture of the same size."""
    return sum(LIGHT[code] * count for code, count in Counter(codes(picture)).items()) - background


def halo_radius(picture: str) -> float:
    """The mean distance from the middle of the light along the middle row, Reinhard undone, weighted as a ring."""
    row = codes(picture)[3 * WIDTH * (HEIGHT // 2) :][3 * (WIDTH // 2) + 1 : 3 * WIDTH : 3]
    rings = [(radius, radius * LIGHT[code] / (1 - LIGHT[code])) for radius, code in enumerate(row) if radius > 30 and code < 255]
    return sum(radius * light for radius, light in rings) / sum(light for _, light in rings)


def run_peer(command: list[object], name: str, backgrounds: list[float], tolerance: float) -> tuple[Any, float]:
    """The peer's figures, and fxrun's light over its own.

    On a real GPU, some of the peer's runs come out darker than others. Such a run is not the same picture, so it is made again.
    """
    own_light = total_light(f"{name}.fxrun.png", backgrounds[0])
    for _ in range(MOST_TRIES):
        result = json.loads(run(*command, "--png", f"{name}.peer.png"))
        light = own_light / max(total_light(f"{name}.peer.png", backgrounds[1]), 1)
        if abs(light - 1) <= tolerance:
            break
        print(f"{name}: fxrun has {light:.2f} times the peer's light in a run of {result['ms_per_frame']} ms", file=sys.stderr)
    return result, light


def compare_halos(peer: Path) -> bool:
    bloom = run("grep", "-o", "Bloom(.*)", SCENES / "post.ron").strip()
    square = "Rect(size: 40, color: (1000, 1000, 1000))"
    scene = write("halo.ron", f"Scene(size: ({WIDTH}, {HEIGHT}), display: (curve: Reinhard), nodes: [{square}, PostProcess(effects: [{bloom}])])")
    run(FXRUN, "render", scene, "-o", "halo.fxrun.png")
    run(peer, "halo", "--warmup", 2, "--frames", 1, "--png", "halo.peer.png")
    own, other = halo_radius("halo.fxrun.png"), halo_radius("halo.peer.png")
    print(f"The bloom's mean radius is {own:.0f} pixels, and the peer's {other:.0f}.")
    return own >= other


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="such as sparks:100000; by default all that suit the adapter")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--frames", type=int, help="timed frames: 300, or 20 on a software adapter")
    parser.add_argument("--size", default=f"{WIDTH}x{HEIGHT}", help="the pixels that both draw")
    parser.add_argument("--peer", type=Path, help="a peer that is built already")
    options = parser.parse_args()
    build()
    peer = options.peer or ROOT / "tools/peer-bevy/target/release/peer-bevy"
    if not options.peer:
        subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", "target"], cwd=ROOT / "tools/peer-bevy", check=True)
    adapter = bench(SCENES / "empty.ron", "--warmup", 0, "--frames", 1, "--size", options.size, "--png", "background.fxrun.png")["adapter"]
    run(peer, "empty", "--warmup", 0, "--frames", 1, "--size", options.size, "--png", "background.peer.png")
    # Only fxrun dithers, so the two round the same background differently.
    empty_lights = [total_light(f"background.{side}.png", 0) for side in ("fxrun", "peer")]
    is_software, are_alike, rows = "llvmpipe" in adapter, True, []
    for chosen in options.workloads or (SOFTWARE if is_software else HARDWARE):
        kind, count = chosen.split(":")
        name = chosen.replace(":0", "").replace(":", " ")
        scene, peers_work = workload(kind, int(count))
        timing = ["--size", options.size, "--frames", options.frames or (20 if is_software else 300)]
        # Only particles need the long warm-up. fxrun can seek past most of it, unless they are driven.
        warmup = 260 if int(count) else 10
        own_warmup = warmup if kind == "driven" else 10
        own_start = ["--time", (warmup - own_warmup) / 60, "--warmup", own_warmup]
        backgrounds = empty_lights if int(count) else [0.0, 0.0]
        # The two grades and vignettes of `post` are not the same formulas.
        tolerance = 0.25 if kind == "post" else 0.1
        theirs, own, lights = [], [], []
        for _ in range(options.rounds):
            own.append(bench(*scene, *timing, *own_start, "--png", f"{name}.fxrun.png"))
            result, light = run_peer([peer, *peers_work, *timing, "--warmup", warmup], name, backgrounds, tolerance)
            theirs.append(result)
            lights.append(light)
        if theirs[0]["adapter"] != adapter:
            raise RuntimeError(f"the peer ran on {theirs[0]['adapter']}, and fxrun on {adapter}")
        light = max(lights, key=lambda light: abs(light - 1))
        wanted = int(count) * PARTICLES_EACH.get(kind, 1)
        are_alike &= abs(own[0]["alive"] - wanted) <= 0.01 * wanted and abs(light - 1) <= tolerance
        row: list[object] = [name]
        for key in ["ms_per_frame", "first_frame_ms", "peak_rss_mib"]:
            other, mine = (float(statistics.median(result[key] for result in results)) for results in (theirs, own))
            row += [other, mine, other / mine] if key == "ms_per_frame" else [f"{other:.0f} / {mine:.0f}"]
        rows.append([*row, own[0]["alive"], light])
        print(f"{name} is done", file=sys.stderr)
    print(f"{adapter}, {options.size}, medians of {options.rounds}\n")
    table(["Workload", "Peer, ms", "fxrun, ms", "Ratio", "First frame, ms (peer / fxrun)", "Peak MiB", "Particles", "Light, fxrun over peer"], rows)
    are_alike &= compare_halos(peer)
    print("The pictures show the same." if are_alike else "The pictures differ, so the ratios do not count.")
    return 0 if are_alike else 1


if __name__ == "__main__":
    sys.exit(main())
