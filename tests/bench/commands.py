#!/usr/bin/env python3
"""Milliseconds for each command, whole process, with no shader cache: on the default example, and on a shader of 24
lights with a mesh of 260,000 triangles.

    commands.py RELIGHT
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workload import VERTEX, Workload, sphere_obj

RUNS = 3
COMMANDS = {
    "check": "check {}",
    "inspect": "inspect {}",
    "probe": "probe {} --pixel 640,360",
    "preset": "preset save kept {} --force",
    "render": "render {} --preset kept -o a.png",
    "compare": "render {} --compare kept -o a.png",
    "turntable": "render {} --turntable --duration 1 --size 640x360 -o a.gif",
}


def main() -> None:
    relight = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        folder, env = Path(scratch), os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"}

        def run(line: str) -> float:
            start = time.perf_counter()
            subprocess.run([relight, *line.split()], cwd=folder, env=env, check=True, capture_output=True)
            return 1000 * (time.perf_counter() - start)

        run("new small --from default")
        (folder / "large.frag").write_text(Workload("mesh", "large", 1).code_edit())
        (folder / "large.vert").write_text(VERTEX)
        (folder / "ball.obj").write_text(sphere_obj(256))
        for size, paths in (("small", "small"), ("large", "large.frag ball.obj")):
            times = {name: round(statistics.median(run(line.format(paths)) for _ in range(RUNS))) for name, line in COMMANDS.items()}
            print(json.dumps({"input": size, **times}), flush=True)


if __name__ == "__main__":
    main()
