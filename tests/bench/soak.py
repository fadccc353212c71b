#!/usr/bin/env python3
"""Thousands of saves into the real window: good, broken, half-written and deleted. It must end on the right picture,
with its memory, threads, open files and watches flat.

    soak.py RELIGHT [SAVES]
"""

from __future__ import annotations

import json
import random
import sys
import tempfile
import time
from pathlib import Path

from screen import open_screen, running
from workload import Workload

CHECKPOINTS = 10
MOST_GROWTH = 1.1  # of memory, from the second checkpoint on


def usage(pid: int) -> dict[str, int]:
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    files = [entry.read_text() for entry in (process / "fdinfo").iterdir()]
    # Mesa adds up to four threads for its shader cache as it sees fit.
    threads = [(task / "comm").read_text() for task in (process / "task").iterdir()]
    return {
        "mb": int(status["VmRSS"].split()[0]) // 1024,
        "threads": sum("disk$" not in name for name in threads),
        "files": len(files),
        "watches": sum(text.count("inotify wd:") for text in files),
    }


def save(frag: Path, work: Workload, rng: random.Random) -> None:
    text = work.number_edit() if rng.random() < 0.4 else work.code_edit()
    way = rng.choice(["good", "good", "renamed", "broken", "half", "deleted"])
    if way == "deleted":
        frag.unlink(missing_ok=True)
    elif way == "renamed":
        frag.with_suffix(".tmp").write_text(text)
        frag.with_suffix(".tmp").replace(frag)
    else:
        frag.write_text({"good": text, "broken": text.replace("lit +=", "lot +="), "half": text[: rng.randrange(len(text))]}[way])
    time.sleep(rng.choice([0, 0.005, 0.02, 0.06]))


def main() -> None:
    saves = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
    work, rng, seen = Workload("fullscreen", "small", 1), random.Random(1), []
    with open_screen() as screen, tempfile.TemporaryDirectory() as scratch:
        frag = Path(scratch) / "shaders" / "lit.frag"
        frag.parent.mkdir()
        frag.write_text(work.code_edit())
        with running([sys.argv[1], "--size", "1280x720", str(frag)], env=screen.environment(scratch)) as process:
            for checkpoint in range(1, CHECKPOINTS + 1):
                for _ in range(saves // CHECKPOINTS):
                    save(frag, work, rng)
                frag.write_text(work.code_edit())
                time.sleep(3)
                if screen.wait_for(work.mark, 300, timeout=10) is None:
                    sys.exit("the last save is not on the screen")
                seen.append(usage(process.pid))
                print(json.dumps({"saves": checkpoint * (saves // CHECKPOINTS), **seen[-1]}), flush=True)
    grown = [name for name, last in seen[-1].items() if last > seen[1][name] * (MOST_GROWTH if name == "mb" else 1)]
    if grown:
        sys.exit(f"these have grown: {', '.join(grown)}")


if __name__ == "__main__":
    main()
