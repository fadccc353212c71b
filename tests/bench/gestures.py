#!/usr/bin/env python3
"""Milliseconds from what the user does until the picture changes, on the default scene with its two shadow maps.

    gestures.py RELIGHT
"""

from __future__ import annotations

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from screen import open_screen, running

WATCHED = [(x, y) for x in (420, 500, 580) for y in (260, 340, 480)]  # on the sphere and the floor
TIMES = 7
REST = 2.0  # seconds, for the edges to be smoothed and the checks to end


def main() -> None:
    relight = str(Path(sys.argv[1]).resolve())
    with open_screen() as screen, tempfile.TemporaryDirectory() as scratch:
        env = screen.environment(scratch)
        for line in ("new own --from default", "preset save 1 own --camera 3,2,3", "preset save 2 own --camera 0,3,4"):
            subprocess.run([relight, *line.split()], cwd=scratch, env=env, check=True, capture_output=True)
        frag = next(Path(scratch).glob("own/*.frag"))
        text = re.sub(r"(\w+) = vec4\([^\n]*\n}\s*$", lambda last: f"{last[0].rstrip()[:-1]}    {last[1]}.rgb *= GAIN;\n}}\n", frag.read_text())
        frag.write_text(text.replace("GAIN", "1.0"))
        window = [relight, "--size", "1280x720", str(frag)]
        with running(window, env=env), running(["xdotool", "-"], env=env, stdin=subprocess.PIPE, text=True) as pointer:

            def do(line: str) -> None:
                print(line, file=pointer.stdin, flush=True)

            def measure(name: str, act: Callable[[int], object]) -> None:
                times = []
                for turn in range(TIMES):
                    time.sleep(REST)
                    before, start = [screen.pixel(*at) for at in WATCHED], time.perf_counter()
                    act(turn)
                    while [screen.pixel(*at) for at in WATCHED] == before:
                        if time.perf_counter() > start + 10:
                            sys.exit(f"{name} never showed")
                        time.sleep(0.001)
                    times.append(1000 * (time.perf_counter() - start))
                print(json.dumps({"gesture": name, "median_ms": round(statistics.median(times)), "max_ms": round(max(times))}), flush=True)

            time.sleep(REST)
            measure("number save", lambda turn: frag.write_text(text.replace("GAIN", f"0.{turn + 2}")))
            measure("code save", lambda turn: frag.write_text(text.replace("GAIN", "cos(" * (turn + 1) + "gl_FragCoord.z" + ")" * (turn + 1))))
            do("search --name relight windowfocus\nmousemove 900 100")
            measure("preset", lambda turn: do(f"key {1 + turn % 2}"))
            do("mousedown 1")
            measure("camera drag", lambda turn: do(f"mousemove {860 - 40 * turn} 100"))


if __name__ == "__main__":
    main()
