#!/usr/bin/env python3
"""Times fxrun through each interface, on small and large inputs, and prints Markdown tables.

Name the parts to run, or none for all. Needs ffmpeg and Xvfb.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import FXRUN, ROOT, WORK, bench, build, run, table, timed, window, write

SCENES = ROOT / "scenes"
HERO = json.dumps(str(SCENES / "assets/hero.png"))
TUNED_FIELDS = ["speed", "rate", "start_size", "end_size", "start_rotation"]
IDLE_BY_DEFAULT = ["Adjust", "ColorGrade", "Colorize", "Dissolve", "Exposure", "Palette", "Rotation", "Scale", "Shockwave"]
SPRING = "fn update(p: Moving, seconds: f32) -> Moving { var own = p; own.velocity -= p.position * seconds; return own; }"
CUBE = SCENES / "assets/teal_orange.cube"


def frame_ms(text: str, frames: int = 4, start: float = 0.5) -> float:
    return float(bench(write("timed.ron", text), "--time", start, "--warmup", 2, "--frames", frames)["ms_per_frame"])


def full_hd(nodes: str) -> str:
    return f'Scene(size: (1920, 1080), background: "#234", nodes: [{nodes}])'


def effects() -> None:
    def alone(effect: str) -> float:
        return min(frame_ms(full_hd(f"Sprite(texture: {HERO}, scale: 8), PostProcess(effects: [{effect}])"), 3) for _ in range(3))

    examples = {effect["name"]: effect["example"] for effect in json.loads(run(FXRUN, "list", "--json"))["effects"]}
    # Each is at its defaults, but for those that then do nothing or lack a value.
    written = {name: example if name in IDLE_BY_DEFAULT else f"{name}()" for name, example in examples.items()}
    written["Lut"], plain = f"Lut(file: {json.dumps(str(CUBE))})", alone("")
    del written["Mask"]
    added = sorted(((alone(effect) - plain, name) for name, effect in written.items()), reverse=True)
    print(f"Added to a frame of {plain:.0f} ms: " + ", ".join(f"{name} {ms:.0f}" for ms, name in added) + ".\n")
    sized = ["Blur(radius: R)", "Bloom(blur: R)", "Glow(distance: R)", 'Neon(layers: [(R, "red")])']
    table(["Effect", "R = 8, ms", "R = 64, ms"], [[f"`{effect}`", *(alone(effect.replace("R", size)) for size in ("8", "64"))] for effect in sized])
    crowd = f"Sprite(texture: {HERO}, copies: 500, position: (Random(-900, 900), Random(-500, 500)), stagger: -0.0137, effects: [EFFECTS])"
    rows: list[list[object]] = [
        [label, frame_ms(full_hd(crowd.replace("EFFECTS", listed)), 20)] for label, listed in [("plain", ""), ("outline and flash", "Outline(), HitFlash(every: 2)")]
    ]
    table(["500 sprites", "ms"], rows)


def particles() -> None:
    spark = "Emitter(rate: 50000, lifetime: 2, shape: Circle(radius: 400), speed: (20, 120), start_size: 3, start_color: (1, 0.6, 0.2, 0.05)"
    fields = [
        "color: Life([(0, (1, 1, 1)), (1, (Vary(0, 1), 0, 0))])",
        "speed_scale: Life([(0, 1), (1, 0)])",
        "steer: Life([(0, 0), (1, 90)])",
        "drift: (9, 0)",
        "deceleration: 20",
        "radial_acceleration: 20",
        "inherit_velocity: 1",
        "orbit: ()",
        'name: "e", seek: (node: "e", arrive: (0.9, 1))',
        "noise: (strength: 80)",
        "floor: (y: -300)",
        "texture: [Disc, Star]",
        "trail: (width: 2)",
    ]
    others = ["ForceField(kind: Vortex)", "Collider()"]
    logo = 'Text(name: "logo", text: "fxrun", size: 500, opacity: 0)'
    from_logo = spark.replace("Circle(radius: 400)", 'From(node: "logo", colors: true)')
    spring = write("spring.wgsl", SPRING)
    scenes = [
        ("plain", f"{spark})"),
        *((f"`{own}`", f"{spark}, {own})") for own in fields),
        *((f"`{own}`", f"{spark}), {own}") for own in others),
        ("Born on a text", f"{from_logo}), {logo}"),
        ("A text's silhouette", f'{spark}), {logo}, Collider(shape: From(node: "logo"))'),
        ("A spring as a `behavior`", f'{spark}, behavior: "{spring}")'),
    ]
    # In rounds, so that a slow minute of the machine falls on all alike.
    rounds = [[frame_ms(full_hd(nodes), 6, 2.5) for _, nodes in scenes] for _ in range(5)]
    rows: list[list[object]] = [[label, statistics.median(times)] for (label, _), *times in zip(scenes, *rounds, strict=True)]
    table(["100,000 sparks", "ms"], rows)


def geometry() -> None:
    place = "position: (Random(-900, 900), Random(-500, 500))"
    births = "burst_count: COUNT, burst_interval: 0, shape: Rect(size: (1800, 1000)), speed: (40, 120)"
    workloads = [
        ("textured arcs", 500, f"Arc(copies: COUNT, {place}, radius: 30, width: 12, sweep: (0, 200), surface: (layers: [(texture: Streaks, scroll: (1, 0))]))"),
        ("mesh particles", 10_000, f"Emitter({births}, model: Rock, tumble: 90, start_size: 12)"),
        ("textured trails", 10_000, f"Emitter({births}, start_size: 4, trail: (width: 4, texture: Streaks))"),
    ]
    rows: list[list[object]] = []
    for label, count, node in workloads:
        scenes = [write(f"{times}.ron", full_hd(node.replace("COUNT", str(times * count)))) for times in (1, 10)]
        runs = [bench(scene, "--time", 1, "--warmup", 2, "--frames", 4) for scene in scenes]
        passes = [len(json.loads(run(FXRUN, "inspect", scene, "--time", 1, "--json"))["passes"]) for scene in scenes]
        rows.append([f"{count:,} {label}", passes[0], runs[0]["ms_per_frame"], passes[1], runs[1]["ms_per_frame"]])
    table(["At 1080p", "Passes", "ms", "Passes at ten times", "ms at ten times"], rows)


def scene_row(scene: Path) -> list[object]:
    figures = bench(scene, "--size", "1920x1080", "--time", 0.2, "--warmup", 2, "--frames", 12, "--bake")
    drawing, encoding, together = (figures["bake"][part] for part in ("drawing_ms", "encoding_ms", "together_ms"))
    with window(scene, "--paused", "--size", "320x180") as live:

        def seek_ms(seconds: float) -> float:
            # From later, so that nothing stored can be used.
            live.ask("seek", time=seconds + 1)
            begun = time.perf_counter()
            live.ask("seek", time=seconds)
            return (time.perf_counter() - begun) * 1000

        seeks = [statistics.median(seek_ms(seconds) for _ in range(3)) for seconds in (0.3, 7, 604807)]
    return [scene.stem, *seeks, drawing, encoding, together / max(drawing, encoding)]


def scenes() -> None:
    columns = ["Scene", "Seek to 0.3 s", "To 7 s", "To 7 days", "Drawing", "Encoding", "PNG sequence over the longer"]
    table(columns, [scene_row(scene) for scene in sorted(SCENES.glob("*.ron"))])


def through_each_interface(scene: Path, sizes: list[str], start: float) -> list[float]:
    """The window's opening in seconds and its frame in ms at the first size; then at each size `render` in seconds, and the library in ms."""
    # The driver's cache of shaders is empty for the first of these, as it is for a new scene.
    with tempfile.TemporaryDirectory() as cache:
        os.environ["MESA_SHADER_CACHE_DIR"] = cache
        begun = time.perf_counter()
        with window(scene, "--paused", "--time", str(start), "--size", sizes[0]) as live:
            live.ask("pause")
            opening = time.perf_counter() - begun
            stepping = median_ms(lambda turn: live.ask("seek", time=start + turn / 60), 3)
        stills = [timed(FXRUN, "render", scene, "--time", start, "--size", size, "-o", "still.png")[0] for size in sizes]
        frames = [bench(scene, "--size", size, "--time", start, "--warmup", 2, "--frames", 3)["ms_per_frame"] for size in sizes]
        del os.environ["MESA_SHADER_CACHE_DIR"]
    return [opening, stepping, *stills, *frames]


def pack() -> None:
    """Each example, small and with ten times the pixels."""
    rows = {scene.stem: through_each_interface(scene, ["608x342", "1920x1080"], 0.25) for scene in sorted(SCENES.glob("*.ron"))}
    by_column = list(zip(*rows.values(), strict=True))
    summary = {"The median": list(map(statistics.median, by_column)), "The worst": list(map(max, by_column))}
    columns = ["Window opens, s", "A frame there, ms", "`render`, s", "At 1080p", "Library, ms", "At 1080p"]
    table(["Scene", *columns], [[name, *figures] for name, figures in (summary | rows).items()])


def features() -> None:
    """Each feature at a usual count, and at ten times that."""
    each = "copies: COUNT, position: (Random(-300, 300), Random(-160, 160))"
    born = "rate: COUNT, lifetime: 1, shape: Circle(radius: 120), speed: (20, 120)"
    logo = 'Text(name: "logo", text: "fxrun", size: 160)'
    spring = write("spring.wgsl", SPRING)
    workloads = [
        ("Textured arcs", 100, f"Arc({each}, radius: 20, width: 8, surface: (layers: [(texture: Streaks, scroll: (1, 0))]))"),
        ("Cylinders", 30, f"Cylinder({each}, height: 40, radii: 12, texture: Streaks, blend: Additive)"),
        ("Lit meshes", 100, f"Mesh({each}, model: Rock, size: 20), Light(kind: Point, position: (0, 0, 99), radius: 400)"),
        ("Lightning", 30, f"Line({each}, points: [(0, 0), (90, 30)], width: 2, jag: ())"),
        ("Refracting shapes", 30, f"{logo}, Ellipse({each}, size: 40, blend: Refract, surface: (normals: ()))"),
        ("Outlined sprites", 100, f"Sprite({each}, texture: {HERO}, scale: 0.3, rotation: Loop([(0, 0), (4, 360)]), effects: [Outline(thickness: 3)])"),
        ("Masked shapes", 10, f'{logo}, Rect({each}, size: 60, rotation: Loop([(0, 0), (4, 360)]), effects: [Mask(node: "logo")])'),
        ("Eroding smoke", 200, f"Emitter({born}, texture: Smoke, blend: Normal, start_size: 40, surface: (erode: (amount: Life([(0, 0), (1, 1)]))))"),
        ("Mesh particles", 1000, f"Emitter({born}, model: Rock, tumble: 90, start_size: 6)"),
        ("Textured trails", 300, f"Emitter({born}, start_size: 3, trail: (width: 3, texture: Streaks))"),
        ("Pieces of a ribbon", 1000, "Emitter(ribbon: true, rate: COUNT, lifetime: 1, shape: Point, angle: 0, speed: 250, noise: (strength: 120))"),
        ("Sparks with `Life` and `Vary`", 10_000, f"Emitter({born}, start_size: 2, color: Life([(0, (1, 1, 1)), (1, (Vary(0, 1), 0, 0))]))"),
        ("Sparks on a silhouette", 10_000, f'{logo}, Emitter({born}, start_size: 2), Collider(shape: From(node: "logo"))'),
        ("Sparks with a `behavior`", 10_000, f'Emitter({born}, start_size: 2, behavior: "{spring}")'),
        ("Sparks that shed others", 300, f'Emitter({born}, sub_emitters: [(emitter: "b", trigger: Alive)]), Emitter(name: "b", rate: 20, start_size: 2)'),
    ]
    rows: list[list[object]] = []
    for label, count, nodes in workloads:
        scenes = [write(f"{times}.ron", f"Scene(size: (640, 360), nodes: [{nodes.replace('COUNT', str(times * count))}])") for times in (1, 10)]
        usual, tenfold = (through_each_interface(scene, ["640x360"], 1.5)[1:] for scene in scenes)
        rows.append([label, count, *(figure for pair in zip(usual, tenfold, strict=True) for figure in pair)])
    table(["Feature", "Count", "Window, ms", "Ten times", "`render`, s", "Ten times", "Library, ms", "Ten times"], rows)


def pipeline() -> None:
    """On a software adapter, drawing gets a core of its own when it is held to one thread."""
    rows: list[list[object]] = []
    for threads in (str(os.cpu_count()), "1"):
        os.environ["LP_NUM_THREADS"] = threads
        for size, frames in [("256x256", 100), ("1920x1080", 60)]:
            runs = [bench(SCENES / "starter.ron", "--size", size, "--warmup", 0, "--frames", frames, "--bake")["bake"] for _ in range(3)]
            drawing, encoding, together = (statistics.median(times[part] for times in runs) for part in runs[0])
            rows.append([size, threads, drawing, encoding, together, together / max(drawing, encoding)])
    del os.environ["LP_NUM_THREADS"]
    table(["Size", "Threads that draw", "Drawing alone, ms", "Encoding alone, ms", "Together, ms", "Over the longer"], rows)


def export() -> None:
    scene, rows = SCENES / "starter.ron", []
    for output in ["f_%04d.png", "f_%04d.exr", "a.gif", "a.apng", "a.mp4", "a.webm", "a.mov"]:
        row: list[object] = [output.split(".")[1]]
        for size, frames in [("256x256", 100), ("1920x1080", 24)]:
            row.append(frames / timed(FXRUN, "render", scene, "--size", size, "--fps", 25, "--frames", f"0..{frames}", "-o", f"out/{output}")[0])
        rows.append(row)
    table(["Format", "256×256, frames/s", "1080p, frames/s"], rows)
    peaks = [timed(FXRUN, "render", scene, "--size", "480x270", "--frames", f"0..{frames}", "-o", "out/f_%04d.png")[1] for frames in (60, 600)]
    print(f"Peak memory for 60 and 600 frames: {peaks[0]:.0f} and {peaks[1]:.0f} MiB.\n")
    run(FXRUN, "render", SCENES / "regions.ron", "--size", "1920x1080", "-o", "photo.png")
    (WORK / "t.cube").write_bytes(CUBE.read_bytes())
    rows = []
    for source, ending in [("photo.png", "png"), ("out/a.mp4", "mp4")]:
        quality = ["-crf", 15, "-preset", "fast"] if ending == "mp4" else []
        for own, theirs in [('Lut(file: "t.cube")', "lut3d=t.cube"), ("Blur(radius: 16)", "gblur=sigma=16")]:
            mine = timed(FXRUN, "apply", "--effect", own, source, "-o", f"applied.{ending}")[0]
            rows.append([f"`{own}` on {ending}", mine, timed("ffmpeg", "-y", "-i", source, "-vf", theirs, *quality, f"filtered.{ending}")[0]])
    table(["1080p", "`apply`, s", "ffmpeg, s"], rows)


def median_ms(act: Callable[[int], object], turns: int = 9) -> float:
    def once(turn: int) -> float:
        time.sleep(0.05)
        begun = time.perf_counter()
        act(turn)
        return (time.perf_counter() - begun) * 1000

    return statistics.median(once(turn) for turn in range(1, turns + 1))


def completion_ms(text: str) -> float:
    with subprocess.Popen([FXRUN, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method: str, params: object, is_request: bool) -> None:
            assert server.stdin and server.stdout
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | ({"id": 1} if is_request else {})).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()
            reply: dict[str, Any] = {}
            while is_request and "id" not in reply:
                length = int(server.stdout.readline().split()[1])
                reply = json.loads(server.stdout.read(length + 2))

        document = {"textDocument": {"uri": (WORK / "live.ron").as_uri(), "languageId": "ron", "version": 1, "text": text}, "position": {"line": 2, "character": 8}}
        send("initialize", {"capabilities": {}}, True)
        send("initialized", {}, False)
        send("textDocument/didOpen", document, False)
        taken = median_ms(lambda _: send("textDocument/completion", document, True))
        server.kill()
        return taken


def authoring_row(count: int) -> list[object]:
    def text(seed: int) -> str:
        nodes = (f'Emitter(name: "e{at}", position: ({at % 97}, 0), rate: 2, lifetime: (1, 2), start_size: 4, start_color: "#f80"),\n' for at in range(count))
        return f"Scene(size: (320, 180), seed: {seed}, nodes: [\n{''.join(nodes)}])"

    # A paced window would hold the frame that answers a command back, after the one that showed the save.
    (WORK / "unpaced").mkdir(exist_ok=True)
    write("unpaced/fxrun.toml", "[window]\nvsync = false\n")
    scene = write("unpaced/live.ron", text(0))
    with window(scene, "--paused", "--time", "2") as live:

        def save(seed: int) -> None:
            scene.write_text(text(seed))
            while live.log.read_text().count("reloaded") < seed:
                time.sleep(0.0005)
            live.ask("pause")

        frame = median_ms(lambda _: live.ask("pause"))
        saved, asked = median_ms(save), median_ms(lambda turn: live.ask("set", values=[f"e1.speed={turn}"]))
        spawned = median_ms(lambda turn: run(FXRUN, "ctl", scene, "set", f"e2.speed={turn}"))
        live.ask("set", values=[f"e{turn}.{field}={turn + 5}" for turn in range(20) for field in TUNED_FIELDS])
        begun = time.perf_counter()
        frozen = live.ask("freeze")
        freezing = (time.perf_counter() - begun) * 1000
        if frozen.get("result") != 20 * len(TUNED_FIELDS):
            raise RuntimeError(f"the freeze gave {frozen}")
    return [count, frame, saved, asked, spawned, freezing, completion_ms(text(0)), timed(FXRUN, "check", scene)[0] * 1000]


def authoring() -> None:
    columns = ["Nodes", "A frame", "Save to picture", "`set` on a connection", "`fxrun ctl set`", "Freezing 100 edits", "Completion", "`check`"]
    table(columns, [authoring_row(count) for count in (20, 1000, 10000)])


def growth() -> None:
    sprites = f"Sprite(texture: {HERO}, scale: 0.1, copies: N, position: (Random(-300, 300), Random(-150, 150)))"
    jobs: list[tuple[str, int, Callable[[int], str]]] = [
        ("sprites", 2000, lambda n: f"Scene(size: (640, 360), nodes: [{sprites.replace('N', str(n))}])"),
        ("effects", 10, lambda n: f"Scene(size: (640, 360), nodes: [Blob(), PostProcess(effects: [{'Vignette(), Wave(),' * (n // 2)}])])"),
        ("particles", 100000, lambda n: f"Scene(size: (640, 360), nodes: [Emitter(rate: {n}, lifetime: 1, prewarm: true, speed: 99, start_size: 2)])"),
        ("pixels", 250000, lambda n: f"Scene(size: {n**0.5:.0f}, nodes: [Blob(), PostProcess(effects: [Bloom()])])"),
    ]
    table(["More", "Usual", "ms", "Ten times, ms"], [[name, usual, frame_ms(scene(usual)), frame_ms(scene(10 * usual))] for name, usual, scene in jobs])


if __name__ == "__main__":
    build()
    for part in (effects, particles, geometry, pack, features, scenes, pipeline, export, authoring, growth):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
