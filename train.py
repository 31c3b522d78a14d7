"""The same as `gin-rummy train`."""

import sys

from gin_agents.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["train", *sys.argv[1:]]))
