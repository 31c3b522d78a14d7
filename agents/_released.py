"""Import paths of earlier releases. Each gives the very module that now does its job.

They resolve on first use, so that importing the package stays quick.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "gin_agents.play.narration": "gin_agents.narration",
    "gin_agents.protocol": "gin_agents.agent",
}


class _Moved(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        # The import system returns whatever `sys.modules` holds once a module has run.
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def keep_old_paths() -> None:
    sys.meta_path.append(_Moved())
