"""Import paths of earlier releases. Each gives the very module that now does its job."""

import sys
from importlib import import_module

MOVED = {
    "aec": "envs.aec",
    "batch": "envs.batch",
    "core.cache": "core.jit.fingerprint",
    "files": "storage.files",
    "hands": "game.hands",
    "jsontext": "storage.jsontext",
    "notation": "game.notation",
    "outcome": "game.outcome",
    "record": "game.record",
    "rules": "game.rules",
    "seeding": "game.seeding",
    "single": "envs.single",
    "vector": "envs.vector",
    "view": "game.view",
}


def keep_old_paths() -> None:
    for old, new in MOVED.items():
        module = sys.modules[f"gin_env.{old}"] = import_module(f"gin_env.{new}")
        package, _, name = f"gin_env.{old}".rpartition(".")
        setattr(sys.modules[package], name, module)
