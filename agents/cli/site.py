"""Write the browser game as static files, which any web host can serve under any path.

Run it again to bring a site up to date. Other files in the folder are left alone.
"""

import argparse
import shlex
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")


def run(args: argparse.Namespace) -> None:
    from ..play.web.site import write_site

    size = write_site(args.folder)
    print(f"Wrote the game to {args.folder} ({size / 1e6:.1f} MB). To try it:")
    print(f"  python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(args.folder))}")
