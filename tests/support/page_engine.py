"""The page's engine without a browser, run by the Node that comes with Playwright."""

import json
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path


class PageEngine:
    def __init__(self, site):
        (site / "package.json").write_text('{"type": "module"}')
        driver = Path(find_spec("playwright").origin).with_name("driver")
        node = shutil.which("node", path=driver) or "node"
        command = [node, Path(__file__).with_suffix(".mjs"), site]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, **pipes, encoding="utf-8")

    def __call__(self, path, record=None, **body):
        """The reply, or a refusal's `error` and `kind`."""
        request = {"path": path, "body": {"record": record, **body}}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def without(value, *keys):
    """JSON without these keys at any depth. A test names each field that one side may lack."""
    if isinstance(value, dict):
        return {key: without(part, *keys) for key, part in value.items() if key not in keys}
    return [without(part, *keys) for part in value] if isinstance(value, list) else value


def as_json(value):
    return json.loads(json.dumps(value))
