"""The same as `gin-rummy evaluate`."""

import sys

from gin_agents.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["evaluate", *sys.argv[1:]]))
