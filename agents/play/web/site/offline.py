"""What lets the service worker tell a whole version of the site from a damaged one."""

import base64
import hashlib
import json
from pathlib import PurePosixPath

PAGE, SERVICE_WORKER = "index.html", "service-worker.js"
TEXT = {".css", ".html", ".js", ".json", ".svg", ".txt", ".webmanifest"}
"""Git, or an FTP client, may change these files' line endings on their way to the host."""


def integrity(content: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"


def _hashes(name: str, content: bytes) -> str:
    """The file's integrity hashes, one for each kind of line ending. A browser accepts either."""
    if name == PAGE:  # Some hosts add a script to it, so its version is checked instead.
        return ""
    is_text = PurePosixPath(name).suffix in TEXT
    forms = [content, content.replace(b"\n", b"\r\n")] if is_text else [content]
    return " ".join(dict.fromkeys(map(integrity, forms)))


def version_of(files: dict[str, bytes]) -> str:
    hashes = {name: integrity(content) for name, content in files.items()}
    return hashlib.sha256(json.dumps(hashes).encode()).hexdigest()[:16]


def made_offline(files: dict[str, bytes], script: bytes) -> dict[str, bytes]:
    """The files with their version in the page, and a service worker that lists them."""
    version = version_of(files)
    hashes = json.dumps({name: _hashes(name, content) for name, content in files.items()})
    ending = f'<data id="version" value="{version}"></data>\n</body>'
    # The worker is written last, so a browser hears of a version only once all of it is there.
    return files | {
        PAGE: files[PAGE].replace(b"</body>", ending.encode()),
        SERVICE_WORKER: f'const VERSION = "{version}";\nconst FILES = {hashes};\n'.encode()
        + script,
    }
