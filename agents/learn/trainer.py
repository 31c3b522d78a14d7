"""The training loop of one rank: iterate, report, save, and stop cleanly."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from ..agent import Agent
from ..arena import play_matches
from ..model.agent import PolicyAgent
from ..model.checkpoint import POLICY_FILE
from ..registry import load
from .learner import DivergedError, Learner
from .monitor import Monitor, take_figures
from .plan import EVENTS, SNAPSHOTS, STATE_FILE, Plan
from .ranks import Ranks
from .saving import Spent, gather_state, restore_state, restore_weights, save_policy, save_state

BASELINES = ("simple", "expert")


@dataclass(frozen=True)
class Finish:
    policy: Path
    spent: Spent
    stopped_by: int = 0
    """The signal that ended the run early, or 0."""


def run_rank(plan: Plan, ranks: Ranks) -> Finish:
    with ExitStack() as cleanup:
        spec = plan.config.opponent
        opponent = cleanup.enter_context(load(spec)) if spec else None
        return _Trainer(plan, Learner(plan.config, ranks, opponent), cleanup).run()


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """Collect Ctrl-C and SIGTERM, so that the run stops between iterations, where it can save."""
    received: list[int] = []
    stops = (signal.SIGINT, signal.SIGTERM)
    watched = stops if threading.current_thread() is threading.main_thread() else ()
    previous = {each: signal.signal(each, lambda n, _: received.append(n)) for each in watched}
    try:
        yield received
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)


class _Trainer:
    def __init__(self, plan: Plan, learner: Learner, cleanup: ExitStack) -> None:
        self.folder, self.config = plan.folder, plan.config
        self.learner, self.ranks = learner, learner.ranks
        self.spent = restore_state(learner, plan.state) if plan.state else Spent()
        if plan.initial:
            restore_weights(learner, plan.initial)
        self._save()
        self._compile()
        self.signals = cleanup.enter_context(_noting_signals())
        self._agree(0)  # Every rank is ready before the clock starts.
        self.monitor = None
        if self.ranks.leads:
            self.monitor = cleanup.enter_context(Monitor(self.folder / EVENTS, self.spent))

    @property
    def progress(self) -> float:
        if self.config.steps:
            return min(self.spent.decisions / self.config.steps, 1)
        return min(self.spent.seconds / (60 * self.config.minutes), 1)

    def run(self) -> Finish:
        evaluations = self.config.evaluations
        began, at_start, progress_at_start = time.monotonic(), replace(self.spent), self.progress
        self.learner.stopwatch.restart()
        stopped_by = 0
        while self.progress < 1 and not stopped_by:
            evaluated = int(self.progress * evaluations)
            figures = self._iterate()
            elapsed, stopped_by = self._agree(time.monotonic() - began)
            self.spent.decisions += self.learner.rollout.slots.size * self.ranks.count
            self.spent.seconds = at_start.seconds + elapsed
            self.spent.core_seconds = at_start.core_seconds + elapsed * self.ranks.count
            if self.monitor:
                self.monitor.log(figures | take_figures(self.learner), self.spent)
                pace = elapsed / (self.progress - progress_at_start)
                self.monitor.show(self.progress, self.spent, pace * (1 - self.progress))
            overdue = self.spent.seconds - self.saved.seconds >= 60 * self.config.checkpoint_minutes
            if overdue or stopped_by or self.progress == 1:
                self._save()
            if int(self.progress * evaluations) > evaluated and not stopped_by:
                self.ranks.from_leader(self._evaluate)
            self.learner.stopwatch.lap("saving and evaluating")
        return Finish(self.folder / POLICY_FILE, self.spent, stopped_by if self.progress < 1 else 0)

    def _compile(self) -> None:
        """Run everything once at the smallest size, so that compiling uses none of the budget."""
        tiny = replace(self.config, games=16, horizon=1, minibatches=1, rules=self.config.rules[:1])
        Learner(replace(tiny, learning_rate=0), Ranks(), self.learner.opponent).iterate(0)
        if self.ranks.leads and self.config.evaluations:
            play_matches(load(BASELINES[0]), load(BASELINES[1]), 2)

    def _iterate(self) -> dict[str, float]:
        try:
            return self.learner.iterate(self.progress)
        except DivergedError as error:
            raise DivergedError(
                f"{error}; {self.folder / POLICY_FILE} keeps the weights from "
                f"{self.saved.decisions:,} decisions. Try --init with a lower learning_rate"
            ) from None

    def _agree(self, elapsed: float) -> tuple[float, int]:
        """The leader's clock and any rank's stop signal, so that all ranks decide alike."""
        own = torch.tensor([elapsed, max(self.signals, default=0)], dtype=torch.float64)
        everyone = self.ranks.gather(own)
        return float(everyone[0, 0]), int(everyone[:, 1].max())

    def _save(self) -> None:
        tensors = gather_state(self.learner)

        def write() -> None:
            save_state(self.folder / STATE_FILE, tensors, self.learner, self.spent)
            save_policy(self.folder / POLICY_FILE, self.learner, self.spent)

        self.ranks.from_leader(write)
        self.saved = replace(self.spent)

    def _evaluate(self) -> None:
        assert self.monitor is not None
        config, spent = self.config, self.spent
        snapshot = self.folder / SNAPSHOTS / f"{spent.decisions:012}.safetensors"
        save_policy(snapshot, self.learner, spent)
        opponents: dict[str, Agent] = {name: load(name) for name in BASELINES}
        if self.learner.opponent is not None:
            opponents["opponent"] = self.learner.opponent
        agent, results = PolicyAgent(self.learner.player), []
        for name, opponent in opponents.items():
            stats = play_matches(
                agent, opponent, config.evaluation_matches, config.rules[0], spent.decisions
            )
            figures = {"win_rate": stats.win_rate, "points_per_round": stats.points_per_round}
            self.monitor.log({f"against_{name}/{k}": v for k, v in figures.items()}, spent)
            low, high = stats.win_rate_ci
            results.append(f"{stats.win_rate:.0%} ({low:.0%} to {high:.0%}) against {name}")
        self.monitor.say(
            f"{self.progress:4.0%} won {', '.join(results)}; {stats.matches} matches each"
        )
