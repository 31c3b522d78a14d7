"""The browser game as static files: what `gin-rummy site` writes, and `gin-rummy play` serves."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from posixpath import dirname, normpath

from gin_env.errors import GinError
from gin_env.storage.files import write_atomically

from .. import wasm
from .engine_data import engine_data
from .offline import PAGE, SERVICE_WORKER, TEXT, made_offline, version_of

__all__ = ["DATA", "MEDIA_TYPES", "PAGE", "STATIC", "site_files", "write_site"]

STATIC = Path(__file__).parents[1] / "static"
DATA = "engine/data.json"
STYLES = "css/page.css"

MEDIA_TYPES = {
    ".bin": "application/octet-stream",
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
"""Every kind of file in the site. The system's own table is often wrong on Windows."""

_WEIGHTS = re.compile(r"engine/[\w-]+\.bin")
_PRELOADS = b"<!-- preloads -->"
_IMPORT = re.compile(r'^(?:import|export) [^;(=]*?"(\.[^"]+)";', re.MULTILINE)
_STYLE_LINKS = re.compile(r'(?:<link rel="stylesheet" .*\n)+')
_COMMENT = re.compile(r"^ *(?:/\*\*?\s.*?\*/|//[^\n]*)", re.DOTALL | re.MULTILINE)
_INDENT = re.compile(r"^ +", re.MULTILINE)


def _imported(files: dict[str, bytes], *entries: str) -> list[str]:
    """These scripts and all that they import before they run, nearest first."""
    found = list(entries)
    for name in found:
        for path in _IMPORT.findall(files[name].decode()):
            if (script := normpath(f"{dirname(name)}/{path}")) not in found:
                found.append(script)
    return found


def _preloads(files: dict[str, bytes]) -> bytes:
    """Links to the scripts that the page needs to open, which leaves out the study screens.

    Without them, a browser finds the scripts one level of imports at a time.
    """
    scripts = _imported(files, "js/workers/threads.js") + _imported(files, "js/app.js")
    links = [("modulepreload", name) for name in dict.fromkeys(scripts)]
    # The engine's worker asks for these late, and finds them in the page's HTTP cache.
    links += [("prefetch", name) for name in (DATA, f"engine/{wasm.MODULE.name}")]
    return "\n".join(f'<link rel="{kind}" href="{name}">' for kind, name in links).encode()


def _join_styles(files: dict[str, bytes]) -> None:
    """Replace the page's style sheets with one, since each request delays the first paint."""
    links = _STYLE_LINKS.search(page := files[PAGE].decode())
    assert links
    files[STYLES] = b"\n".join(files.pop(name) for name in re.findall(r"css/[^\"]+", links[0]))
    files[PAGE] = page.replace(links[0], f'<link rel="stylesheet" href="{STYLES}">\n').encode()


def _read(path: Path) -> bytes:
    if path.suffix not in TEXT:
        return path.read_bytes()
    text = path.read_text("utf-8")
    if path.suffix in (".js", ".css"):
        # Comments and indentation are a quarter of the bytes. Line numbers stay as they are.
        # This would change a string that spans lines, and the scripts have none.
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
        text = _INDENT.sub("", text)
    return text.encode()


def site_files(
    rivals: Mapping[str, str] | None = None, coach: str = "champion", served: bool = False
) -> dict[str, bytes]:
    """Each file by its path. `rivals` has the specs of more rivals, by their names.

    A `served` page asks its server for the command line's options.
    """
    data, weights = engine_data(rivals or {}, coach)
    files = weights | {
        path.relative_to(STATIC).as_posix(): _read(path)
        for path in sorted(STATIC.rglob("*"))
        if path.suffix in MEDIA_TYPES and path.name != wasm.DESCRIPTION.name
    }
    _join_styles(files)
    script = files.pop(SERVICE_WORKER)
    data |= {"served": served, "build": version_of(files | {DATA: json.dumps(data).encode()})}
    files[DATA] = json.dumps(data, separators=(",", ":")).encode()
    files[PAGE] = files[PAGE].replace(_PRELOADS, _preloads(files))
    return made_offline(files, script)


def _earlier_site(folder: Path) -> set[str]:
    """The files of a site that was written here before, which its service worker lists."""
    worker, page = (
        path.read_bytes() if path.is_file() else b""
        for path in (folder / SERVICE_WORKER, folder / PAGE)
    )
    listing = re.match(rb'const VERSION = "\w+";\s+const FILES = (.*)', worker)
    if not listing:
        return set()
    names = {SERVICE_WORKER, *re.findall(r'"([^"]+)":', listing[1].decode(errors="replace"))}
    return names if b'src="js/support.js"' in page else names - {PAGE}


def write_site(
    folder: Path, rivals: Mapping[str, str] | None = None, coach: str = "champion"
) -> int:
    """Write the site, or bring an earlier one up to date. Returns its size in bytes."""
    files = site_files(rivals, coach)
    if folder.exists() and not folder.is_dir():
        raise GinError(f"{folder} is a file, not a folder")
    ours = _earlier_site(folder)
    for name, content in files.items():
        path = folder / name
        if path.exists() and not (
            path.is_file() and (name in ours or path.read_bytes() == content)
        ):
            raise GinError(f"{path} is not this game's, and would be lost; use another folder")
    for name, content in files.items():
        write_atomically(folder / name, content)
    # A rival that has been withdrawn must not stay published.
    for name in filter(_WEIGHTS.fullmatch, ours - files.keys()):
        (folder / name).unlink(missing_ok=True)
    return sum(map(len, files.values()))
