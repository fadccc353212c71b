"""A private X screen whose pixels can be read without asking the program that drew them."""

from __future__ import annotations

import mmap
import os
import shlex
import signal
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

WIDTH, HEIGHT = 1280, 720
GRID = 40  # pixels between samples
TOLERANCE = 2  # 8-bit levels
LEAST_SAMPLES = 12  # fewer matching samples than this is a widget, not the picture


class Screen:
    def __init__(self, display: str, framebuffer: Path) -> None:
        self.display = display
        with framebuffer.open("rb") as file:
            self._xwd = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        header = struct.unpack(">20I", self._xwd[:80])
        header_size, bytes_per_line, colours = header[0], header[12], header[19]
        first = header_size + 12 * colours
        self._first, self._bytes_per_line = first, bytes_per_line
        self._rows = [first + y * bytes_per_line for y in range(GRID // 2, HEIGHT, GRID)]

    def environment(self, home: str) -> dict[str, str]:
        """For a program that is to show on this screen, with empty caches and state under `home`."""
        homes = {f"XDG_{kind}_HOME": f"{home}/{kind}" for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
        return {k: v for k, v in os.environ.items() if k != "WAYLAND_DISPLAY"} | homes | {"DISPLAY": self.display}

    def pixel(self, x: int, y: int) -> bytes:
        start = self._first + y * self._bytes_per_line + 4 * x
        return self._xwd[start : start + 3]

    def count(self, mark: int) -> int:
        """How many samples show `mark`: red at that level, blue at its complement."""
        step, found = 4 * GRID, 0
        for row in self._rows:
            start, end = row + step // 2, row + 4 * WIDTH
            blues, reds = self._xwd[start:end:step], self._xwd[start + 2 : end : step]
            found += sum(
                abs(red - mark) <= TOLERANCE and abs(255 - blue - mark) <= TOLERANCE
                for red, blue in zip(reds, blues)
            )
        return found

    def wait_for(self, mark: int, samples: int, timeout: float) -> float | None:
        """The clock when `samples` samples first show `mark`, or None after `timeout` seconds."""
        deadline = time.perf_counter() + timeout
        while (now := time.perf_counter()) < deadline:
            if self.count(mark) >= max(samples, LEAST_SAMPLES):
                return now
            time.sleep(0.001)
        return None


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[Any]]:
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGTERM)
            try:
                process.wait(3)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()


@contextmanager
def open_screen(width: int = WIDTH, height: int = HEIGHT) -> Iterator[Screen]:
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        read_end, write_end = os.pipe()
        command = f"Xvfb -displayfd {write_end} -nolisten tcp -noreset -screen 0 {width}x{height}x24 -fbdir {folder}"
        with running(shlex.split(command), pass_fds=[write_end], stderr=subprocess.DEVNULL):
            os.close(write_end)
            with os.fdopen(read_end) as pipe:
                number = pipe.readline().strip()
            yield Screen(f":{number}", Path(folder) / "Xvfb_screen0")
