#!/usr/bin/env python3
"""Measure shader viewers from outside: write a file, watch the screen. Needs Xvfb only.

    stopwatch.py latency --edit code 'relight=relight --size 1280x720 {files}' 'floor=./floor {scene} {frag}'
    stopwatch.py latency --edit number 'relight=relight --size 1280x720 {files}' 'floor=./floor --number {scene} {frag}'
    stopwatch.py saves --scene mesh 'relight=relight --size 1280x720 {files}'

Each viewer is NAME=COMMAND. {frag} is the fragment shader; {files} is that, plus the vertex
shader and the model in the mesh and default scenes. {scene} tells the floor what to feed, as
the program given with --relight reports it. For latency, {host} is a C++ file of 5,000 lines
with the fragment shader in a string. One JSON line is printed for each viewer.

latency  milliseconds from the start of a save until nine tenths of the picture show it
saves    which of the ways that editors save a file reach the screen
idle     CPU use and memory while nothing changes, and milliseconds from launch to first picture
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from screen import Screen, open_screen, running
from workload import LIGHTS, SCENES, Workload, in_host, sphere_obj, vertex_shader

PAST_A_SECOND = 1.1  # so that a viewer that compares whole-second timestamps gets a fair chance
PICTURE_SIZE = (984, 666)  # what relight's panels leave of the window


class NoPicture(Exception):
    """The viewer never showed the shader that it was started with."""


@dataclass
class Viewer:
    screen: Screen
    process: subprocess.Popen[bytes]
    work: Workload
    frag: Path
    samples: int
    startup: float

    def shown(self, timeout: float) -> float | None:
        return self.screen.wait_for(self.work.mark, self.samples * 9 // 10, timeout)


def described_scene(relight: str, files: list[Path]) -> str:
    """What relight feeds to a shader on a model, in the floor's words."""
    _, vertex, model = files
    inspection = [relight, "inspect", "--json", "--size", "x".join(map(str, PICTURE_SIZE)), *map(str, files)]
    report = json.loads(subprocess.run(inspection, check=True, capture_output=True).stdout)
    lines = [f"size {PICTURE_SIZE[0]} {PICTURE_SIZE[1]}", f"vertex {vertex}", f"model {model}"]
    lines += [f"attribute {attribute['name']} {attribute['role']}" for attribute in report["attributes"]]
    for uniform in (parameter for parameter in report["parameters"] if parameter["kind"] == "uniform"):
        if uniform["type"].startswith("sampler"):
            lines.append(f"sampler {uniform['name']} {uniform['type']}")
        else:
            values = uniform["value"] if isinstance(uniform["value"], list) else [uniform["value"]]
            lines.append(f"uniform {uniform['name']} {len(values)} {' '.join(map(str, values))}")
    return "\n".join(lines) + "\n"


@contextmanager
def launch(command: str, args: argparse.Namespace, prepare: Callable[[Path, Workload], None] | None = None) -> Iterator[Viewer]:
    with open_screen() as screen, tempfile.TemporaryDirectory() as scratch:
        work, folder = Workload(args.scene, args.size, args.seed), Path(scratch) / "shaders"
        folder.mkdir()
        frag, vert, model = folder / "lit.frag", folder / "lit.vert", Path(scratch) / "ball.obj"
        frag.write_text(work.number_edit())
        files = [frag]
        if args.scene != "fullscreen":
            vert.write_text(vertex_shader(args.scene))
            model.write_text(sphere_obj())
            files += [vert, model]
        if "{host}" in command:
            frag = frag.with_suffix(".cpp")
            frag.write_text(in_host(files[0].read_text()))
        if prepare:
            prepare(frag, work)
        scene = Path(scratch) / "scene.txt"
        scene.write_text(described_scene(args.relight, files) if args.relight and len(files) > 1 else "")
        words = shlex.split(command.format(frag=frag, host=frag, scene=scene, files=" ".join(map(str, files))))
        env = screen.environment(scratch)
        start = time.perf_counter()
        with running(words, env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            first = screen.wait_for(work.mark, 0, timeout=10)
            if first is None:
                raise NoPicture(command)
            time.sleep(PAST_A_SECOND)
            yield Viewer(screen, process, work, frag, screen.count(work.mark), first - start)


def latency(command: str, args: argparse.Namespace) -> dict[str, object]:
    times, pauses = [], random.Random(args.seed)
    with launch(command, args) as viewer:
        edit = viewer.work.code_edit if args.edit == "code" else viewer.work.number_edit
        for _ in range(args.count):
            text = in_host(edit()) if "{host}" in command else edit()
            time.sleep(pauses.uniform(0.05, 2) if args.at_random else args.gap * pauses.uniform(1, 1.5))
            start = time.perf_counter()
            viewer.frag.write_text(text)
            if (end := viewer.shown(timeout=5)) is not None:
                times.append(round(1000 * (end - start), 1))
    spread = {"median_ms": round(statistics.median(times), 1), "ninth_tenth_ms": sorted(times)[(9 * len(times) - 1) // 10], "max_ms": max(times)} if times else {}
    return {**spread, "shown": len(times), "missed": args.count - len(times)}


def in_place(frag: Path, work: Workload) -> None:
    frag.write_text(work.code_edit())


def rename_over(frag: Path, work: Workload) -> None:
    temporary = frag.with_suffix(".tmp")
    temporary.write_text(work.code_edit())
    temporary.replace(frag)


def move_away_then_create(frag: Path, work: Workload) -> None:
    backup = frag.rename(f"{frag}~")
    time.sleep(0.02)
    in_place(frag, work)
    backup.unlink()


def delete_for_a_second(frag: Path, work: Workload) -> None:
    frag.unlink()
    time.sleep(1)
    in_place(frag, work)


def slow_write(frag: Path, work: Workload) -> None:
    text = work.code_edit()
    with frag.open("w") as file:
        for part in (text[: len(text) // 2], text[len(text) // 2 :]):
            time.sleep(0.3)
            file.write(part)
            file.flush()


def same_timestamp(frag: Path, work: Workload) -> None:
    before = frag.stat()
    frag.write_text(work.number_edit())
    os.utime(frag, ns=(before.st_atime_ns, before.st_mtime_ns))


def twice_in_a_second(frag: Path, work: Workload) -> None:
    time.sleep(1.02 - time.time() % 1)
    in_place(frag, work)
    time.sleep(0.8)
    in_place(frag, work)


def burst(frag: Path, work: Workload) -> None:
    time.sleep(1.02 - time.time() % 1)
    for _ in range(100):
        in_place(frag, work)
        time.sleep(0.008)


def folder_replaced(frag: Path, work: Workload) -> None:
    folder = frag.parent
    fresh = Path(shutil.copytree(folder, f"{folder}.new"))
    shutil.rmtree(folder)
    fresh.rename(folder)
    time.sleep(PAST_A_SECOND)
    in_place(frag, work)


def link_elsewhere(frag: Path, work: Workload) -> None:
    frag.symlink_to(frag.rename(frag.parent.parent / "elsewhere.frag"))


def link_target_replaced(frag: Path, work: Workload) -> None:
    rename_over(frag.resolve(), work)


def write_include(frag: Path, work: Workload) -> None:
    (frag.parent.parent / "mark.glsl").write_text(f"float included() {{ return {work.next_mark() / 255:.4f}; }}\n")


def include_elsewhere(frag: Path, work: Workload) -> None:
    write_include(frag, work)
    frag.write_text(work.text("included()", header='#include "../mark.glsl"'))


def bom_and_crlf(frag: Path, work: Workload) -> None:
    frag.write_text(work.code_edit(), encoding="utf-8-sig", newline="\r\n")


def latin1_comment(frag: Path, work: Workload) -> None:
    frag.write_text("// lumière\n" + work.code_edit(), encoding="latin-1")


def error_keeps_picture(frag: Path, work: Workload) -> None:
    frag.write_text(work.text("not_declared"))
    time.sleep(1.5)


def error_then_fix(frag: Path, work: Workload) -> None:
    error_keeps_picture(frag, work)
    in_place(frag, work)


SAVES = [
    in_place, rename_over, move_away_then_create, delete_for_a_second, slow_write, same_timestamp,
    twice_in_a_second, burst, folder_replaced, link_target_replaced, write_include, bom_and_crlf,
    latin1_comment, error_keeps_picture, error_then_fix,
]  # fmt: skip
SET_UP: dict[object, Callable[[Path, Workload], None]] = {link_target_replaced: link_elsewhere, write_include: include_elsewhere}


def reaches_screen(save: Callable[[Path, Workload], None], command: str, args: argparse.Namespace) -> bool:
    try:
        with launch(command, args, SET_UP.get(save)) as viewer:
            save(viewer.frag, viewer.work)
            # A third of the picture is enough here: an error overlay may cover the rest.
            reached = viewer.screen.wait_for(viewer.work.mark, viewer.samples // 3, timeout=2.5)
            time.sleep(0.3)
            stayed = viewer.screen.count(viewer.work.mark) >= viewer.samples // 3
            return reached is not None and stayed and viewer.process.poll() is None
    except NoPicture:
        return False


def saves(command: str, args: argparse.Namespace) -> dict[str, object]:
    failed = [save.__name__ for save in SAVES if not reaches_screen(save, command, args)]
    return {"passed": len(SAVES) - len(failed), "of": len(SAVES), "failed": failed}


def idle(command: str, args: argparse.Namespace) -> dict[str, object]:
    seconds = 5
    with launch(command, args) as viewer:
        proc = Path(f"/proc/{viewer.process.pid}")

        def cpu_seconds() -> float:
            user, system = (proc / "stat").read_text().rpartition(")")[2].split()[11:13]
            return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

        time.sleep(2)
        before = cpu_seconds()
        time.sleep(seconds)
        resident = int((proc / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return {
            "cpu_percent": round(100 * (cpu_seconds() - before) / seconds, 1),
            "resident_mb": round(resident / 2**20),
            "startup_ms": round(1000 * viewer.startup),
        }


def main() -> None:
    modes = {mode.__name__: mode for mode in (latency, saves, idle)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("viewers", nargs="+", metavar="NAME=COMMAND")
    parser.add_argument("--edit", choices=["code", "number"], default="code")
    parser.add_argument("--scene", choices=SCENES, default="fullscreen")
    parser.add_argument("--size", choices=LIGHTS, default="small")
    parser.add_argument("--count", type=int, default=15, help="saves to time")
    parser.add_argument("--gap", type=float, default=PAST_A_SECOND, help="least seconds between saves")
    parser.add_argument("--at-random", action="store_true", help="save at any moment up to two seconds after the last")
    parser.add_argument("--relight", help="the program that tells the floor what to feed")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    args = parser.parse_args()
    for viewer in args.viewers:
        name, command = viewer.split("=", 1)
        print(json.dumps({"viewer": name} | modes[args.mode](command, args)), flush=True)


if __name__ == "__main__":
    main()
