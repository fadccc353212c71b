#!/usr/bin/env python3
"""Random clicks, drags, keys, sizes, saves and typing in the real window, with a language server beside it.

    random_use.py RELIGHT [MINUTES]

It prints the memory of both once a minute. It fails if either ends or panics, or if the last quarter of the run takes much more
memory than the first half.
"""

from __future__ import annotations

import json
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from editor import Editor
from screen import HEIGHT, WIDTH, open_screen, running
from soak import usage

EXAMPLES = ["default", "ggx", "deferred", "spot_shadow", "many_lights"]
KEYS = "s t w p m b g f n r 1 2 space period Escape Escape Escape Tab Return Left Up plus minus ctrl+z ctrl+y ctrl+s l".split()
MOST_GROWTH = 1.15
NUMBER = re.compile(r"\b\d+\.\d+\b")


def gesture(rng: random.Random) -> str:
    """One action, as arguments for xdotool."""

    def point() -> str:
        return f"mousemove {rng.randrange(WIDTH)} {rng.randrange(HEIGHT)}"

    size = f"{rng.randrange(480, WIDTH)} {rng.randrange(320, HEIGHT)}"
    weights = {
        f"{point()} sleep 0.03 click 1": 8,
        f"mousemove {rng.randrange(WIDTH)} 15 sleep 0.03 click 1 mousemove_relative 0 {rng.randrange(200)} sleep 0.1 click 1": 2,
        f"{point()} sleep 0.03 mousedown 1 {point()} sleep 0.05 {point()} sleep 0.05 mouseup 1": 6,
        f"{point()} click {rng.choice([3, 4, 5])}": 3,
        f"search --name relight$ windowfocus key {rng.choice(KEYS)}": 8,
        f"search --name relight$ windowsize {rng.choice([size, f'{WIDTH} {HEIGHT}'])}": 1,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def edited(text: str, rng: random.Random) -> str:
    """The text with another number, with other code, or cut short."""
    number = rng.choice(list(NUMBER.finditer(text)))
    value = f"{float(number[0]) * rng.uniform(0.8, 1.2):.4f}"
    code = f"({value} * {'abs(' * rng.randrange(4)}1.0"
    other = rng.choice([value, code + ")" * code.count("("), value + " oops"])
    return text[: number.start()] + other + text[number.end() :]


def main() -> None:
    relight = str(Path(sys.argv[1]).resolve())
    minutes = int(sys.argv[2]) if len(sys.argv) > 2 else 60
    rng = random.Random(1)
    seen: list[dict[str, int]] = []
    with open_screen() as screen, tempfile.TemporaryDirectory() as scratch:
        # With no PATH and no session bus, a random click can start no editor and no dialog.
        env = screen.environment(scratch) | {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "HOME": scratch}
        own_env = env | {"PATH": ""}
        for name in EXAMPLES:
            subprocess.run([relight, "new", name, "--from", name], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        paths = [Path(scratch, name, f"{name}.frag") for name in EXAMPLES]
        texts = {path: path.read_text() for path in paths}
        with (
            Path(scratch, "errors").open("w") as log,
            running([relight, "--size", f"{WIDTH}x{HEIGHT}", str(paths[0])], env=own_env, cwd=scratch, stderr=log) as window,
            running([relight, "lsp"], env=own_env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as server,
        ):
            editor = Editor(server, paths[0])
            threading.Thread(target=editor.output.read, daemon=True).start()
            actions = 0
            for minute in range(1, minutes + 1):
                end = time.monotonic() + 60
                while time.monotonic() < end:
                    actions += 1
                    subprocess.run(["xdotool", *gesture(rng).split()], env=env, capture_output=True, check=False)
                    if rng.random() < 0.1:
                        editor.type(edited(texts[paths[0]], rng))
                    if rng.random() < 0.1:
                        for path, text in texts.items():
                            path.write_text(edited(text, rng))
                    time.sleep(rng.choice([0.02, 0.1, 0.6]))
                    if window.poll() is not None or server.poll() is not None:
                        sys.exit(f"a process has ended after {actions} actions:\n{Path(log.name).read_text()[-2000:]}")
                _, is_panic, message = Path(log.name).read_text().partition("panicked at")
                if is_panic:
                    sys.exit(f"a thread has panicked at{message[:2000]}")
                seen.append(usage(window.pid) | {"server_mb": usage(server.pid)["mb"]})
                print(json.dumps({"minute": minute, "actions": actions, **seen[-1]}), flush=True)
    quarter = max(minutes // 4, 1)
    for name in ("mb", "server_mb"):
        if max(own[name] for own in seen[-quarter:]) > MOST_GROWTH * max(own[name] for own in seen[: 2 * quarter]):
            sys.exit(f"{name} has not levelled off")


if __name__ == "__main__":
    main()
