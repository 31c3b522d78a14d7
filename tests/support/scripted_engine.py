"""A gin-engine/1 program that plays its last legal move, and misbehaves as told on request 5.

Usage: scripted_engine.py FAULT [FOLDER]. With a folder, it starts a child, and leaves a file
there named for each of their process ids.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

fault = sys.argv[1]
if len(sys.argv) > 2:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    child = subprocess.Popen(["sleep", "120"])
    for pid in (os.getpid(), child.pid):
        Path(sys.argv[2], f"{pid}.pid").touch()

for count, line in enumerate(sys.stdin, 1):
    request = json.loads(line)
    reply = {"id": request["id"], "move": request["legal"][-1]}
    if fault == "chatty":
        print("thinking " * 200, file=sys.stderr)
        reply["comment"] = "x" * 2000
    elif fault == "spacious":
        reply["id"] *= 1.0
        print("\r\n")
        print(f"request {count}", file=sys.stderr)
    elif count != 5:
        pass
    elif fault == "crash":
        sys.exit("out of cheese")
    elif fault == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    elif fault == "hang":
        time.sleep(120)
    elif fault in ("flood", "flood-lines", "flood-log"):
        stream = sys.stderr if fault == "flood-log" else sys.stdout
        while True:
            stream.write(("spam\n" if fault == "flood-lines" else "spam") * 10_000)
    else:
        reply |= {
            "none": {},
            "illegal": {"move": "big-gin"},
            "nonsense": {"move": "fold"},
            "no-move": {"move": None},
            "wrong-id": {"id": -1},
            "refuse": {"error": "no \x1b[2J thanks"},
        }[fault]
    print(json.dumps(reply), end="\n\n " if fault == "spacious" else "\n", flush=True)
print("goodbye", file=sys.stderr)
