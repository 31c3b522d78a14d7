"""`module:attribute`, where the module may also be a `.py` file's path."""

import sys
import zlib
from functools import reduce
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

_homes: dict[str, Path] = {}
"""The folder of each top-level module that came in with a user's file."""


def import_attribute(target: str) -> Any:
    """The attribute that `target` names. Whatever its module raises on import is passed on."""
    name, _, attribute = target.rpartition(":")
    invalidate_caches()
    if name.endswith(".py"):
        module = _import_file(Path(name).expanduser().resolve(strict=True))
    else:
        if str(Path.cwd()) not in sys.path:
            sys.path.insert(0, str(Path.cwd()))
        module = import_module(name)
    return reduce(getattr, attribute.split("."), module)


def _import_file(file: Path) -> ModuleType:
    """Import a file so that it can import its neighbours, as it can when it is run."""
    folder = file.parent
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    _forget_namesakes(folder)
    before = set(sys.modules)
    try:
        own = find_spec(file.stem) if file.stem.isidentifier() else None
        if own and own.origin and Path(own.origin).resolve() == file:
            return import_module(file.stem)
        return _import_under_a_free_name(file)
    finally:
        _homes.update({name: folder for name in set(sys.modules) - before if _holds(folder, name)})


def _holds(folder: Path, name: str) -> bool:
    return "." not in name and PathFinder.find_spec(name, [str(folder)]) is not None


def _forget_namesakes(folder: Path) -> None:
    """Unload other folders' modules, so that `new/agent.py` does not get `old/network.py`."""
    taken = {name for name, home in _homes.items() if home != folder and _holds(folder, name)}
    for name in [name for name in sys.modules if name.partition(".")[0] in taken]:
        del sys.modules[name]


def _import_under_a_free_name(file: Path) -> ModuleType:
    """Import a file whose own name is invalid or taken, like `agent.v2.py` or `random.py`."""
    name = f"_users_file_{zlib.crc32(bytes(file)):08x}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
