#!/usr/bin/env python3
"""Runs the window under random edits, broken saves, resizes and commands. Fails if it dies, reports a GPU error, grows or ends too large.

Takes the minutes to run, 20 by default. Needs Xvfb and xdotool.
"""

import os
import random
import statistics
import subprocess
import sys
import time

from harness import FXRUN, WORK, Live, build, run, window

EXAMPLES = ["starter", "fireworks", "explosion", "sprite_effects", "shield", "neon", "spell", "grenade_blast", "fire_bolt", "lightning", "rockets", "blow_away"]
EFFECTS = ["Blur(radius: N)", "Bloom(blur: N)", "Wave(amplitude: N)", "Outline(thickness: 2)", "Shockwave(every: 1)", "Crt()", "MotionBlur()", "Neon()"]
MOST_MIB = 500


def act(live: Live, texts: list[str], chance: random.Random) -> None:
    def xdotool(*words: object) -> None:
        subprocess.run(["xdotool", *map(str, words)], env=os.environ | {"DISPLAY": live.display}, check=False, capture_output=True)

    node, number, text = f"nodes.{chance.randrange(4)}", chance.randrange(1, 30), chance.choice(texts)
    match chance.randrange(12):
        case 0:
            (WORK / "soak.ron").write_text(text.replace("Scene(", f"Scene(seed: {number},", 1))
        case 1:
            (WORK / "soak.ron").write_text(text[: chance.randrange(len(text))])
        case 2:
            xdotool("search", "--name", "fxrun", "windowsize", chance.randrange(1, 800), chance.randrange(1, 400))
        case 3:
            xdotool("search", "--name", "fxrun", "windowfocus", "key", chance.choice(["i", "space", "r", "l", "0", "Right"]), "click", chance.choice([4, 5]))
        case 4:
            live.ask("add", target=chance.choice(["scene", node]), ron=chance.choice(EFFECTS).replace("N", str(number)))
        case 5:
            live.ask("set", values=[f"{node}.scale={number / 15}"])
        case 6:
            live.ask(chance.choice(["enable", "disable", "trigger", "stop", "play", "reset"]), path=node)
        case 7:
            live.ask("spawn", node=chance.choice(["explosion", "hit_spark"]), at=[number, 0])
        case 8:
            live.ask("seek", time=chance.uniform(0, 60))
        case 9:
            live.ask("screenshot", path=str(WORK / "soak.png"), size=[10 * number, 90])
        case 10 if number < 15:
            live.ask("drive", values=[f"scale={number / 10}"])
        case 10:
            live.ask("revert")
        case _:
            live.ask("inspect") if number < 4 else live.ask("freeze")


def main() -> int:
    minutes, chance, texts = int(sys.argv[1]) if sys.argv[1:] else 20, random.Random(1), []
    build()
    for example in EXAMPLES:
        (WORK / "soak.ron").unlink(missing_ok=True)
        run(FXRUN, "new", "soak", "--from", example)
        texts.append((WORK / "soak.ron").read_text())
    medians, actions = [], 0
    with window(WORK / "soak.ron", "--size", "480x270") as live:
        for minute in range(minutes):
            end, samples = time.monotonic() + 60, []
            while time.monotonic() < end:
                act(live, texts, chance)
                samples.append(live.resident_mib())
                time.sleep(0.1)
            medians.append(statistics.median(samples))
            actions += len(samples)
            print(f"minute {minute + 1}: {actions} actions, {medians[-1]:.0f} MiB, at most {max(samples):.0f}", flush=True)
        has_errors = any(sign in live.log.read_text() for sign in ("the GPU", "panicked"))
    # The first half fills the caches of pipelines.
    has_grown = medians[-1] > 1.1 * max(medians[: minutes // 2 + 1])
    faults = {"a GPU error was reported": has_errors, "memory grew": has_grown, f"it ends with over {MOST_MIB} MiB": medians[-1] > MOST_MIB}
    found = [fault for fault, is_found in faults.items() if is_found]
    print("; ".join(found) or f"no error, and memory is flat and under {MOST_MIB} MiB")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
