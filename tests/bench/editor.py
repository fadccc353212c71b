#!/usr/bin/env python3
"""Time `relight lsp` from outside, as an editor meets it.

    editor.py RELIGHT

For a small and a 2,000-line shader, it prints the milliseconds from a keystroke to its error beside the driver's own
compile of that text, and those of a hover and a completion that are asked for while a compile runs. Then it prints
those from a keystroke to the window's picture, and from the save of that text to the window's news of it.
"""

from __future__ import annotations

import ctypes
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from screen import open_screen, running
from workload import Workload, lights

ROUNDS = 15
PAUSE = 0.15  # between two keys of someone who types fast


class Editor:
    def __init__(self, server: subprocess.Popen[bytes], path: Path) -> None:
        assert server.stdin and server.stdout
        self.input, self.output, self.uri = server.stdin, server.stdout, path.as_uri()
        self.request("initialize", {"capabilities": {}})
        self.send({"method": "initialized", "params": {}})
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": {"uri": self.uri, "text": path.read_text()}}})

    def send(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def until(self, condition: Callable[[dict[str, Any]], bool]) -> None:
        while True:
            length = int(self.output.readline().split()[1])
            self.output.readline()
            if condition(json.loads(self.output.read(length))):
                return

    def request(self, method: str, params: dict[str, Any]) -> None:
        self.send({"id": 1, "method": method, "params": params})
        self.until(lambda message: "result" in message)

    def type(self, text: str) -> None:
        params = {"textDocument": {"uri": self.uri}, "contentChanges": [{"text": text}]}
        self.send({"method": "textDocument/didChange", "params": params})


@contextmanager
def editing(relight: str, path: Path, env: dict[str, str]) -> Iterator[Editor]:
    with running([relight, "lsp"], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield Editor(server, path)


def driver() -> Callable[[str], float]:
    """A function that compiles a fragment shader in a bare context, and returns the seconds that it took."""
    egl, gl = ctypes.CDLL("libEGL.so.1"), ctypes.CDLL("libGL.so.1")
    egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = ctypes.c_void_p
    surfaceless, opengl, fragment_shader = 0x31DD, 0x30A2, 0x8B30
    display = ctypes.c_void_p(egl.eglGetPlatformDisplay(surfaceless, None, None))
    egl.eglInitialize(display, None, None)
    egl.eglBindAPI(opengl)
    assert egl.eglMakeCurrent(display, None, None, ctypes.c_void_p(egl.eglCreateContext(display, None, None, None)))

    def compile_shader(text: str) -> float:
        start, shader = time.perf_counter(), gl.glCreateShader(fragment_shader)
        gl.glShaderSource(shader, 1, ctypes.byref(ctypes.c_char_p(text.encode())), None)
        gl.glCompileShader(shader)
        gl.glDeleteShader(shader)
        return time.perf_counter() - start

    return compile_shader


def shader(light_count: int) -> str:
    calls = "".join(f"    sum += light{index}(p, n, vec3(0, 0, 1));\n" for index in range(light_count))
    head = "#version 330 core\nin vec3 p, n;\nout vec4 color;\n"
    return f"{head}{lights(light_count, 1)}\nvoid main() {{\n    float sum = 0.0;\n{calls}    color = vec4(sum);\n}}\n"


def medians(times: dict[str, list[float]]) -> dict[str, float]:
    return {f"{name}_ms": round(1000 * statistics.median(own), 1) for name, own in times.items()}


def errors(relight: str, folder: Path, text: str, compile_shader: Callable[[str], float]) -> dict[str, float]:
    path = folder / "lit.frag"
    path.write_text(text)
    times: dict[str, list[float]] = {"error": [], "driver": [], "hover": [], "completion": []}
    place = {"textDocument": {"uri": path.as_uri()}, "position": {"line": text.count("\n") - 3, "character": 13}}
    with editing(relight, path, dict(os.environ, XDG_STATE_HOME=str(folder))) as editor:
        for turn in range(ROUNDS):
            name = f"oops{turn}x"
            broken = text.replace("vec4(sum)", f"vec4({name})")
            time.sleep(PAUSE)
            start = time.perf_counter()
            editor.type(broken)
            editor.until(lambda message: name in str(message))
            times["error"].append(time.perf_counter() - start)
            times["driver"].append(compile_shader(broken))
        for turn in range(ROUNDS):
            for method in ("hover", "completion"):
                time.sleep(PAUSE)
                editor.type(f"{text}// {method} {turn}\n")
                time.sleep(0.004)
                start = time.perf_counter()
                editor.request(f"textDocument/{method}", place)
                times[method].append(time.perf_counter() - start)
    return {"lines": text.count("\n")} | medians(times)


def picture(relight: str, folder: Path) -> dict[str, float]:
    work, path, log = Workload("fullscreen", "small", 1), folder / "typed.frag", folder / "log"
    path.write_text(work.number_edit())
    times: dict[str, list[float]] = {"keystroke_to_picture": []}
    with open_screen() as screen, log.open("w") as stderr:
        env = screen.environment(str(folder))
        window = [relight, "--size", "1280x720", str(path)]
        with running(window, env=env | {"RELIGHT_LOG": "relight=trace"}, stderr=stderr), editing(relight, path, env) as editor:
            screen.wait_for(work.mark, 0, timeout=10)
            time.sleep(1)
            samples = screen.count(work.mark) * 9 // 10
            for _ in range(ROUNDS):
                text, start = work.code_edit(), time.perf_counter()
                editor.type(text)
                end = screen.wait_for(work.mark, samples, timeout=5)
                assert end, "a keystroke was missed"
                times["keystroke_to_picture"].append(end - start)
                time.sleep(1.5)
                path.write_text(text)
                editor.send({"method": "textDocument/didSave", "params": {"textDocument": {"uri": editor.uri}}})
                time.sleep(0.5)
    saves = re.findall(r"([\d.]+) TRACE: [^\n]* is saved\n.*?([\d.]+) TRACE: Reloaded", log.read_text(), re.DOTALL)
    return medians(times | {"save": [(float(end) - float(start)) / 1000 for start, end in saves]})


def main() -> None:
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    relight, compile_shader = sys.argv[1], driver()
    with tempfile.TemporaryDirectory() as scratch:
        for light_count in (3, 182):
            print(json.dumps(errors(relight, Path(scratch), shader(light_count), compile_shader)), flush=True)
        print(json.dumps(picture(relight, Path(scratch))))


if __name__ == "__main__":
    main()
