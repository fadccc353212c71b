#!/usr/bin/env python3
"""Milliseconds from what the user does until its result shows, on the default scene with its two shadow maps.

    gestures.py RELIGHT [--drags]

The checks include the 1.2 s for which they wait. With --drags, only the steps of a camera drag and a light drag are timed.
"""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from screen import open_screen, running

PICTURE = [(x, y) for x in (420, 500, 580) for y in (260, 340, 480)]  # on the sphere and the floor
READINGS = [(x, 538) for x in range(240, 400)]  # the first row of the probe
CURVES = [(x, y) for x in (80, 160, 400) for y in range(550, 680)]
BADGE = (14, 709)  # where the status line counts the warnings
LAMP = (750, 315)
COMPARE_MENU, PIN = (424, 15), (440, 43)
TIMES = int(os.environ.get("TIMES", 7))
REST = 2.0  # seconds, for the edges to be smoothed and the checks to end


def main() -> None:
    relight = str(Path(sys.argv[1]).resolve())
    with open_screen() as screen, tempfile.TemporaryDirectory() as scratch:
        env = screen.environment(scratch)
        for line in ("new own --from default", "preset save 1 own --camera 3,2,3", "preset save 2 own --camera 0,3,4"):
            subprocess.run([relight, *line.split()], cwd=scratch, env=env, check=True, capture_output=True)
        frag = Path(scratch, "own", "default.frag")
        text = re.sub(r"(\w+) = vec4\([^\n]*\n}\s*$", lambda last: f"{last[0].rstrip()[:-1]}    {last[1]}.rgb *= GAIN;\n}}\n", frag.read_text())
        frag.write_text(text.replace("GAIN", "1.0"))
        dialog = Path(scratch) / "zenity"  # stands in for the user's choice of a file
        dialog.write_text(f"#!/bin/sh\necho '{scratch}/still'\n")
        dialog.chmod(0o755)
        env |= {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "PATH": f"{scratch}:{env['PATH']}"}
        window = [relight, "--size", "1280x720", str(frag)]
        with running(window, env=env), running(["xdotool", "-"], env=env, stdin=subprocess.PIPE, text=True) as pointer:

            def do(line: str) -> None:
                print(line, file=pointer.stdin, flush=True)

            def pixels(places: list[tuple[int, int]]) -> Callable[[], object]:
                return lambda: [screen.pixel(*at) for at in places]

            def measure(name: str, act: Callable[[int], object], look: Callable[[], object], reset: Callable[[], object] = lambda: None) -> None:
                times = []
                for turn in range(TIMES):
                    reset()
                    time.sleep(REST)
                    before, start = look(), time.perf_counter()
                    act(turn)
                    while look() == before:
                        if time.perf_counter() > start + 10:
                            sys.exit(f"{name} never showed")
                        time.sleep(0.001)
                    times.append(1000 * (time.perf_counter() - start))
                print(json.dumps({"gesture": name, "median_ms": round(statistics.median(times)), "max_ms": round(max(times))}), flush=True)

            def save(gain: str) -> None:
                frag.write_text(text.replace("GAIN", gain))

            def click(x: int, y: int) -> None:
                do(f"mousemove {x} {y} sleep 0.3 click 1 sleep 0.3")

            picture = pixels(PICTURE)
            time.sleep(REST)
            do("search --name relight windowfocus")
            for name, (x, y) in [("light drag", LAMP), ("camera drag", (900, 100))]:
                do(f"mousemove {x} {y} sleep 0.5 mousedown 1")
                measure(name, lambda turn, x=x, y=y: do(f"mousemove {x - 40 - 30 * turn} {y}"), picture)  # type: ignore[misc]
                do("mouseup 1")
            if "--drags" in sys.argv:
                return
            measure("number save", lambda turn: save(f"0.{turn + 2}"), picture)
            measure("code save", lambda turn: save("cos(" * (turn + 1) + "gl_FragCoord.z" + ")" * (turn + 1)), picture)
            measure("preset", lambda turn: do(f"key {1 + turn % 2}"), picture)
            do("key 2\nkey p\nsleep 1")
            click(500, 300)
            measure("probe", lambda turn: do(f"mousemove {420 + 25 * turn} {400 - 9 * turn} click 1"), pixels(READINGS))
            do("key m")
            save("1.0")
            measure("number save, to the plots", lambda turn: save(f"0.{turn + 2}"), pixels(CURVES))
            do("key m")
            measure("checks", lambda turn: save(f"sqrt(worldPosition.x + 1.{turn})"), lambda: min(screen.pixel(*BADGE)[1:]) > 180, lambda: save("1.0"))
            save("1.0")
            measure("export", lambda turn: do("key Return"), lambda: len(list(Path(scratch).glob("*.png"))), lambda: do("key ctrl+e"))
            click(*COMPARE_MENU)
            click(*PIN)
            measure("number save, compared", lambda turn: save(f"0.{turn + 2}"), picture)


if __name__ == "__main__":
    main()
