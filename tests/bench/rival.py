#!/usr/bin/env python3
"""relight beside glslViewer, on the same shaders with pictures of the same size.

    rival.py RELIGHT GLSLVIEWER

frame    milliseconds from one frame to the next in the window. The shader paints its frame's number.
still    milliseconds for a whole process that writes one PNG
include  milliseconds from a save to the screen, with 100 included files and with the same code in one
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from screen import Screen, open_screen, running
from workload import Workload, sphere_obj

PICTURE = (984, 640)  # what relight's panels and its bar of time leave of 1280x720
SECONDS = 5
TURNS = [2, 40]  # of a loop at each pixel: within a refresh, and well beyond one

WORK = """
vec3 work(vec2 p, float t) {
    for (int i = 0; i < TURNS; i++) p = sin(p.yx * 1.7 + t) + p * 0.3;
    return vec3(0.0, 0.5 + 0.2 * p.x, 0.0);
}
vec3 count(int frame) { return vec3(mod(float(frame), 256.0), 0.0, floor(float(frame) / 256.0)) / 255.0; }
"""
HEAD = "uniform vec2 u_resolution;\nuniform float u_time;\nuniform int u_frame;\n"


def viewer_shader(declarations: str, body: str) -> str:
    return f"{HEAD}{declarations}{WORK}void main() {{\nvec2 st = gl_FragCoord.xy / u_resolution;\nvec3 c;\n{body}\ngl_FragColor = vec4(c, 1.0);\n}}\n"


PLAIN = viewer_shader("", "c = work(st, u_time) + count(u_frame);")
FEEDBACK = viewer_shader(
    "uniform sampler2D u_doubleBuffer0;",
    "#ifdef DOUBLE_BUFFER_0\nc = mix(texture2D(u_doubleBuffer0, st).rgb, work(st, u_time), 0.1);\n"
    "#else\nc = texture2D(u_doubleBuffer0, st).rgb + count(u_frame);\n#endif",
)
POST = viewer_shader(
    "uniform sampler2D u_scene;\nvarying vec4 v_position;",
    "#ifdef POSTPROCESSING\nc = work(st + texture2D(u_scene, st).xy, u_time) + count(u_frame);\n#else\nc = v_position.xyz;\n#endif",
)
TOY = f"{WORK}void mainImage(out vec4 o, vec2 p) {{ o = vec4(work(p / iResolution.xy, iTime) + count(iFrame), 1.0); }}\n"
# glslViewer has no mainImage, so it runs the same code in its own words.
CASES = {"fullscreen": (PLAIN, PLAIN), "shadertoy": (TOY, PLAIN), "double buffer": (FEEDBACK, FEEDBACK), "post": (POST, POST)}


def frame_ms(screen: Screen, command: list[str], home: str) -> float:
    def frame() -> int:
        blue, _, red = screen.pixel(200, 200)
        return 256 * blue + red

    with running(command, env=screen.environment(home), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL):
        time.sleep(3)
        first = frame()
        time.sleep(SECONDS)
        return round(1000 * SECONDS / (frame() - first), 1)


def frames(screen: Screen, relight: str, viewer: str) -> None:
    for turns in TURNS:
        for name, texts in CASES.items():
            with tempfile.TemporaryDirectory() as home:
                ours, theirs, model = (Path(home) / file for file in ("ours.frag", "theirs.frag", "ball.obj"))
                model.write_text(sphere_obj())
                for path, text in zip((ours, theirs), texts):
                    path.write_text(text.replace("TURNS", str(turns)))
                models = [str(model)] if name == "post" else []
                window = f"-x 0 -y 0 -w {PICTURE[0]} -h {PICTURE[1]} --noncurses --nocursor".split()
                times = {
                    "relight": frame_ms(screen, [relight, "--size", "1280x720", str(ours), *models], home),
                    "glslViewer": frame_ms(screen, [viewer, str(theirs), *models, *window], home),
                }
                print(json.dumps({"frame": name, "turns": turns} | times), flush=True)


def still(screen: Screen, relight: str, viewer: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        frag, png = Path(home) / "a.frag", Path(home) / "a.png"
        commands = {
            "relight": [relight, "render", str(frag), "--size", "1280x720", "-o", str(png)],
            "glslViewer": [viewer, str(frag), *"--headless --noncurses -w 1280 -h 720 -E".split(), f"screenshot,{png}"],
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        for seed in range(9):
            for name, command in commands.items():
                frag.write_text(Workload("fullscreen", "small", seed).code_edit())
                start = time.perf_counter()
                subprocess.run(command, env=screen.environment(f"{home}/{name}"), stdin=subprocess.PIPE, capture_output=True)
                times[name].append(1000 * (time.perf_counter() - start))
                png.unlink()
        print(json.dumps({"still": "1280x720"} | {name: round(statistics.median(own)) for name, own in times.items()}))


def includes(screen: Screen, relight: str) -> None:
    """Ten files of nine more each. A number is edited, so that no compile hides the difference."""
    medians = {}
    for name in ("one file", "100 files"):
        with tempfile.TemporaryDirectory() as home:
            work, frag = Workload("fullscreen", "small", 1), Path(home) / "a.frag"
            codes = [f"#ifndef F{at}\n#define F{at}\nfloat f{at}(float x) {{\n    return sin(x) * {at}.5;\n}}\n#endif\n" for at in range(100)]
            for at, code in enumerate(codes):
                leaves = "".join(f'#include "../{at}/{at + leaf}.glsl"\n' for leaf in range(1, 10) if at % 10 == 0)
                (Path(home) / str(at // 10 * 10)).mkdir(exist_ok=True)
                (Path(home) / f"{at // 10 * 10}/{at}.glsl").write_text(leaves + code)
            header = "".join(codes) if name == "one file" else "".join(f'#include "{at}/{at}.glsl"\n' for at in range(0, 100, 10))
            frag.write_text(header + work.number_edit())
            times = []
            with running([relight, "--size", "1280x720", str(frag)], env=screen.environment(home)):
                time.sleep(2)
                samples = screen.count(work.mark) * 9 // 10
                for _ in range(25):
                    text, start = header + work.number_edit(), time.perf_counter()
                    frag.write_text(text)
                    times.append(1000 * ((screen.wait_for(work.mark, samples, 5) or float("inf")) - start))
                    time.sleep(0.5)
            medians[name] = round(statistics.median(times), 1)
    print(json.dumps({"include": "number edit"} | medians))


def main() -> None:
    relight, viewer = sys.argv[1:]
    with open_screen() as screen:
        frames(screen, relight, viewer)
        still(screen, relight, viewer)
        includes(screen, relight)


if __name__ == "__main__":
    main()
