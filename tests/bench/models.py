#!/usr/bin/env python3
"""How soon a large model is on screen, and the memory that it adds at the peak.

    models.py RELIGHT [MILLIONS_OF_TRIANGLES...]

The time runs from the launch. The memory is over that of the same window with a model of 36 triangles.
"""

from __future__ import annotations

import json
import math
import re
import struct
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Iterator
from pathlib import Path

from screen import open_screen, running
from workload import VERTEX, Workload


class Ball:
    """A unit sphere of 4 * rings * rings triangles. Its positions are its normals too."""

    def __init__(self, rings: int) -> None:
        self.positions, self.uvs, self.indices = array("f"), array("f"), array("I")
        row = 2 * rings + 1
        for ring in range(rings + 1):
            height, radius = -math.cos(math.pi * ring / rings), math.sin(math.pi * ring / rings)
            for step in range(row):
                turn, at = math.pi * step / rings, ring * row + step
                self.positions.extend((radius * math.sin(turn), height, radius * math.cos(turn)))
                self.uvs.extend((step / (row - 1), ring / rings))
                if ring < rings and step < row - 1:
                    self.indices.extend((at, at + 1, at + row + 1, at, at + row + 1, at + row))

    def triangles(self) -> Iterator[tuple[int, ...]]:
        return zip(*[iter(self.indices)] * 3)


def glb(ball: Ball) -> Iterator[bytes]:
    views = [ball.positions.tobytes(), ball.positions.tobytes(), ball.uvs.tobytes(), ball.indices.tobytes()]
    starts, count = [sum(map(len, views[:index])) for index in range(5)], len(ball.uvs) // 2
    kinds = [(5126, "VEC3", count), (5126, "VEC3", count), (5126, "VEC2", count), (5125, "SCALAR", len(ball.indices))]
    root = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": starts[4]}],
        "bufferViews": [{"buffer": 0, "byteOffset": at, "byteLength": len(view)} for at, view in zip(starts, views)],
        "accessors": [{"bufferView": at, "componentType": c, "type": t, "count": n} for at, (c, t, n) in enumerate(kinds)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}]}],
    }
    text = json.dumps(root).encode()
    text += b" " * (-len(text) % 4)
    yield struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + starts[4], len(text), b"JSON") + text
    yield struct.pack("<I4s", starts[4], b"BIN\0")
    yield from views


def obj(ball: Ball) -> Iterator[bytes]:
    for keyword, numbers, size in ((b"v", ball.positions, 3), (b"vn", ball.positions, 3), (b"vt", ball.uvs, 2)):
        line = keyword + b" %.6f" * size + b"\n"
        yield from (line % row for row in zip(*[iter(numbers)] * size))
    yield from (b"f %d/%d/%d %d/%d/%d %d/%d/%d\n" % ((a + 1,) * 3 + (b + 1,) * 3 + (c + 1,) * 3) for a, b, c in ball.triangles())


def ply(ball: Ball) -> Iterator[bytes]:
    yield b"ply\nformat binary_little_endian 1.0\nelement vertex %d\n" % (len(ball.uvs) // 2)
    yield b"property float x\nproperty float y\nproperty float z\nelement face %d\n" % (len(ball.indices) // 3)
    yield b"property list uchar int vertex_indices\nend_header\n" + ball.positions.tobytes()
    yield from (struct.pack("<B3i", 3, *triangle) for triangle in ball.triangles())


def stl(ball: Ball) -> Iterator[bytes]:
    points = ball.positions.tobytes()
    yield struct.pack("<80xI", len(ball.indices) // 3)
    yield from (bytes(12) + b"".join(points[12 * at : 12 * at + 12] for at in triangle) + bytes(2) for triangle in ball.triangles())


def measure(relight: str, ball: Ball, encode: Callable[[Ball], Iterator[bytes]]) -> tuple[float | None, int]:
    """Seconds until the ball shows, and the peak of resident megabytes."""
    with open_screen() as screen, tempfile.TemporaryDirectory() as scratch:
        work, model = Workload("mesh", "small", 1), Path(scratch) / f"ball.{encode.__name__}"
        (model.parent / "lit.frag").write_text(work.number_edit())
        (model.parent / "lit.vert").write_text(VERTEX)
        with model.open("wb") as file:
            file.writelines(encode(ball))
        start = time.perf_counter()
        with running([relight, "--size", "1280x720", scratch, str(model)], env=screen.environment(scratch)) as process:
            shown = screen.wait_for(work.mark, 0, timeout=60)
            time.sleep(2)
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            return shown and round(shown - start, 2), int(peak[0]) // 1024


def main() -> None:
    relight, *sizes = sys.argv[1:]
    _, least = measure(relight, Ball(3), glb)
    for millions in map(float, sizes or ["1"]):
        ball = Ball(round(math.sqrt(millions * 1e6 / 4)))
        for encode in (glb, obj, ply, stl):
            seconds, peak = measure(relight, ball, encode)
            print(json.dumps({"format": encode.__name__, "millions": millions, "seconds": seconds, "added_mb": peak - least}), flush=True)


if __name__ == "__main__":
    main()
