"""Import paths of earlier releases. Each gives the very module that now does its job.

They resolve on first use, so that importing the package stays quick.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_RENAMED = {
    "arena.chance_events": "arena.stats.chance_events",
    "arena.fonts": "arena.reports.fonts",
    "arena.jobs": "arena.play.jobs",
    "arena.luck": "arena.stats.luck",
    "arena.matches": "arena.play.matches",
    "arena.picture": "arena.reports.picture",
    "arena.progress": "arena.reports.progress",
    "arena.ratings": "arena.stats.ratings",
    "arena.referee": "arena.play.referee",
    "arena.report": "arena.reports.tables",
    "arena.sprt": "arena.stats.sprt",
    "arena.standings": "arena.stats.standings",
    "arena.statistics": "arena.stats.statistics",
    "arena.stepping": "arena.play.seating",
    "coach.advice": "coach.kernels.advice",
    "coach.facts": "coach.kernels.facts",
    "coach.judging": "coach.kernels.judging",
    "coach.prices": "coach.kernels.prices",
    "coach.reasons": "coach.kernels.reasons",
    "coach.records": "coach.kernels.records",
    "coach.words": "coach.text.words",
    "learn.actors": "learn.ppo.actors",
    "learn.advantage": "learn.ppo.advantage",
    "learn.appraisal": "learn.search.value",
    "learn.fitting": "learn.search.fitting",
    "learn.folder": "learn.runs.folder",
    "learn.hands": "learn.search.hand_model",
    "learn.launch": "learn.parallel.launch",
    "learn.learner": "learn.ppo.learner",
    "learn.losses": "learn.ppo.losses",
    "learn.minibatches": "learn.ppo.minibatches",
    "learn.monitor": "learn.runs.monitor",
    "learn.opponent": "learn.runs.opponent",
    "learn.optimiser": "learn.ppo.optimiser",
    "learn.plan": "learn.runs.plan",
    "learn.policies": "learn.ppo.policies",
    "learn.ranks": "learn.parallel.ranks",
    "learn.rollout": "learn.ppo.rollout",
    "learn.saving": "learn.runs.saving",
    "learn.selfplay": "learn.ppo.selfplay",
    "learn.stopping": "processes",
    "learn.stopwatch": "learn.ppo.stopwatch",
    "learn.sweep": "learn.sweeps.sweep",
    "learn.sweep_report": "learn.sweeps.report",
    "learn.trainer": "learn.runs.trainer",
    "model.agent": "model.policy.agent",
    "model.appraisal": "model.value.forward",
    "model.appraisal_inputs": "model.value.inputs",
    "model.critic": "model.value.ppo_critic",
    "model.custom": "model.policy.custom",
    "model.equity": "model.value.equity",
    "model.forward": "model.policy.forward",
    "model.hand_inputs": "model.hand_model.inputs",
    "model.hands": "model.hand_model.forward",
    "model.hidden": "model.value.facts",
    "model.inference": "model.policy.inference",
    "model.inputs": "model.policy.inputs",
    "model.network": "model.policy.network",
    "model.reading": "model.policy.batch",
    "play.narration": "narration",
    "arena.signals": "processes",
    "play.web.app": "play.web.server.app",
    "play.web.guards": "play.web.server.guards",
    "play.web.launch": "play.web.server.launch",
    "play.web.rivals": "play.web.server.rivals",
    "protocol": "agent",
}
MOVED = {f"gin_agents.{old}": f"gin_agents.{new}" for old, new in _RENAMED.items()}
MOVED["gin_agents.play.web.wasm.frontend"] = "gin_env.core.jit.lowering"


class _Moved(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        # The import system returns whatever `sys.modules` holds once a module has run.
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def keep_old_paths() -> None:
    sys.meta_path.append(_Moved())
