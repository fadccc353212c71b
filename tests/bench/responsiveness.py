#!/usr/bin/env python3
"""How soon the panels answer the pointer while the shader keeps the GPU or its compiler busy.

    responsiveness.py RELIGHT

The pointer moves on and off a button, and the time until its highlight follows is taken from the screen.
"""

from __future__ import annotations

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from screen import Screen, open_screen, running

BUTTON, ELSEWHERE = (1246, 16), (700, 16)
CORNER = (1226, 9)  # inside the button, clear of its text


def slow_to_draw() -> str:
    return """uniform float u_time;
void main() {
    float x = gl_FragCoord.x + u_time;
    for (int i = 0; i < 2400; i++) x = sin(x) + cos(x * 1.3);
    gl_FragColor = vec4(x);
}
"""


def slow_to_compile() -> str:
    steps = "".join(f"    x = sin(x * {random.random():.5f} + y); y = pow(abs(x), y + 1.5);\n" for _ in range(330))
    return f"void main() {{\n    float x = gl_FragCoord.x, y = gl_FragCoord.y;\n{steps}    gl_FragColor = vec4(x, y, 0.5, 1.0);\n}}\n"


def answers(screen: Screen, pointer: subprocess.Popen[str], seconds: float) -> list[float]:
    assert pointer.stdin
    times: list[float] = []
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        for x, y in (BUTTON, ELSEWHERE):
            before, start = screen.pixel(*CORNER), time.perf_counter()
            print(f"mousemove {x} {y}", file=pointer.stdin, flush=True)
            while screen.pixel(*CORNER) == before and time.perf_counter() < start + 5:
                time.sleep(0.001)
            times.append(1000 * (time.perf_counter() - start))
            time.sleep(0.03)
    return times


def main() -> None:
    with open_screen() as screen, tempfile.TemporaryDirectory() as scratch:
        frag = Path(scratch) / "slow.frag"
        frag.write_text("void main() { gl_FragColor = vec4(0.5); }")
        env = screen.environment(scratch)
        viewer = [sys.argv[1], "--size", "1280x720", str(frag)]
        with running(viewer, env=env), running(["xdotool", "-"], env=env, stdin=subprocess.PIPE, text=True) as pointer:
            time.sleep(1.5)
            still = slow_to_draw().replace(" + u_time", "")
            for name, text in (("slow frame", still), ("slow animation", slow_to_draw()), ("slow compile", slow_to_compile())):
                frag.write_text(text)
                times = answers(screen, pointer, seconds=4)
                print(json.dumps({"during": name, "median_ms": round(statistics.median(times), 1), "max_ms": round(max(times), 1), "moves": len(times)}))


if __name__ == "__main__":
    main()
