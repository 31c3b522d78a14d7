"""Write the browser game as static files, which any web host can serve under any path.

Run it again to bring a site up to date. Other files in the folder are left alone.
"""

import argparse
from pathlib import Path

from ..processes import shell_command

PREVIEW = ["python", "-m", "http.server", "8522", "--bind", "127.0.0.1", "--directory"]
"""A port of its own, since a browser keeps the game's cache and saved matches by port."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--rival",
        action="append",
        default=[],
        metavar="[LABEL=]AGENT",
        help="also offer a checkpoint, a level or either after search:; may be repeated",
    )
    parser.add_argument(
        "--coach",
        default="champion",
        metavar="SPEC",
        help="who advises: a level, a checkpoint or a run (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> None:
    from ..play.labels import named_rivals
    from ..play.web.site import write_site

    rivals = named_rivals(args.rival)
    size = write_site(args.folder, rivals, args.coach)
    for name, spec in rivals.items():
        print(f"The lobby offers {spec} as {name}.")
    print(f"Wrote the game to {args.folder} ({size / 1e6:.1f} MB). To try it:")
    print(f"  {shell_command([*PREVIEW, args.folder])}")
