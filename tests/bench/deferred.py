#!/usr/bin/env python3
"""The CPU time of a deferred frame in relight, beside a plain C program that draws the same passes.

    deferred.py RELIGHT
"""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from frames import measure

FOLDER = Path(__file__).resolve().parent / "deferred"
STAGES = [FOLDER / name for name in ("geometry.vert", "geometry.frag", "lighting.frag")]
SCENE = [*map(str, STAGES), "--model", "plane", "--camera", "0.1,2,0.5"]
WINDOW = (1280, 720)
PICTURE = (984, 640)  # what relight's panels and its time bar leave of the window


def escaped(words: list[str]) -> str:
    """A command in which `measure` finds nothing to fill in."""
    return shlex.join(words).replace("{", "{{").replace("}", "}}")


def main() -> None:
    relight = sys.argv[1]
    with tempfile.TemporaryDirectory() as scratch:
        with open(Path(scratch) / "values.inc", "w") as values:
            subprocess.run([relight, "values", *SCENE, "--size", "{}x{}".format(*PICTURE)], stdout=values, check=True)
        floor = f"{scratch}/floor"
        subprocess.run(["cc", "-O2", FOLDER / "floor.c", "-I", scratch, "-o", floor, "-lglfw", "-lGL"], check=True)
        commands = {
            "relight": [relight, *SCENE, "--size", "{}x{}".format(*WINDOW)],
            "floor": [floor, *map(str, PICTURE), *(stage.read_text() for stage in STAGES)],
        }
        for name, words in commands.items():
            print(json.dumps({"viewer": name} | measure(escaped(words), *WINDOW, as_hardware=False)), flush=True)


if __name__ == "__main__":
    main()
