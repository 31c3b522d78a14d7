"""The training loop of one rank: iterate, save, report, and stop cleanly."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from gin_env.errors import GinError

from ...agent import Agent
from ...arena import MatchStats, play_matches
from ...arena.best_response import count_histories, exploit_upcard
from ...model.weights import POLICY_FILE
from ...processes import Stopped, say
from ...registry import load
from ..config import Config
from ..learner import DivergedError, Learner
from ..parallel.ranks import Ranks
from .folder import EVENTS, STATE_FILE, clear_history, snapshot_path, write_config
from .monitor import Monitor
from .plan import Plan, progress_of
from .saving import Spent, gather_state, restore_state, restore_weights, training_of, write_state

BASELINES = ("simple", "expert")
# A larger game than this takes too long to walk at every evaluation.
_MOST_HISTORIES = 10**8


@dataclass(frozen=True)
class Finish:
    policy: Path
    spent: Spent
    stopped_by: int = 0
    """The signal that ended the run early, or 0."""
    agent_spec: str = ""
    has_search: bool = False


def run_rank(plan: Plan, ranks: Ranks) -> Finish:
    with ExitStack() as cleanup, _within_memory(plan.config):
        opponents = [cleanup.enter_context(each.loaded()) for each in plan.opponents]
        trainer = _Trainer(plan, Learner(plan.config, ranks, *opponents))
        stopped_by = 0 if plan.finished else trainer.run(cleanup)
    policy = plan.folder / POLICY_FILE
    has_search = bool(trainer.learner.search and trainer.learner.search.has_learnt)
    return Finish(policy, trainer.spent, stopped_by, plan.config.agent_spec(policy), has_search)


@contextmanager
def _within_memory(config: Config) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # Torch's allocator for the CPU has no error of its own.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate" in str(error):
            raise GinError(
                f"not enough memory for games = {config.games:,} and horizon = {config.horizon:,}; "
                "lower one of them, or the network's size"
            ) from None
        raise


def _won(stats: MatchStats) -> str:
    low, high = stats.win_rate_ci
    return f"{stats.win_rate:.0%} ({low:.0%} to {high:.0%})"


class _Trainer:
    def __init__(self, plan: Plan, learner: Learner) -> None:
        self.plan, self.folder, self.config = plan, plan.folder, plan.config
        self.learner, self.ranks, self.signals = learner, learner.ranks, learner.ranks.signals
        self.monitor: Monitor | None = None
        self._began = self._cores_began = 0.0
        self.spent = self.saved = restore_state(learner, plan.state) if plan.state else Spent()
        self.best: dict[str, Any] | None = plan.state.details.get("best") if plan.state else None
        """The evaluation that went best against the run's one opponent."""
        if plan.initial:
            restore_weights(learner, plan.initial)
        if plan.state and self.ranks.leads:
            self._publish(plan.state.details)

    @property
    def progress(self) -> float:
        return progress_of(self.config, self.spent)

    def run(self, cleanup: ExitStack) -> int:
        """Return the signal that stopped the run short of its length, or 0."""
        self._compile()
        self._agree(0, 0)  # Every rank is ready before the clock starts.
        self.signals.give_up_if_asked()
        if self.ranks.leads:
            self.monitor = cleanup.enter_context(Monitor(self.folder / EVENTS, self.spent))
        if self.plan.initial and self.config.evaluations and self._opponent():
            self._evaluate()  # Training may never do better against it than its starting point.
        self._began, self._cores_began = time.monotonic(), self.ranks.core_seconds()
        at_start, progress_at_start, decisions = self.spent, self.progress, 0
        self.learner.stopwatch.restart()
        self.signals.deferring, stopped_by = True, 0
        while self.progress < 1 and not stopped_by:
            evaluated, snapshots = self._evaluations_due(), self._snapshots_due()
            figures = self._iterate()
            decisions += self.learner.decisions_per_iteration * self.ranks.count
            clocks = time.monotonic() - self._began, self.ranks.core_seconds() - self._cores_began
            seconds, core_seconds, stopped_by = self._agree(*clocks)
            self.spent = at_start + Spent(decisions, seconds, core_seconds)

            first, evaluating = self.saved is at_start, self._evaluations_due() > evaluated
            overdue = self.spent.seconds - self.saved.seconds >= 60 * self.config.checkpoint_minutes
            if snapshot := self._snapshots_due() > snapshots:
                self.learner.take_snapshot()
            if first or overdue or evaluating or snapshot or stopped_by or self.progress == 1:
                self._save(replaces=first and self.plan.replaces, snapshot=snapshot)
            if self.monitor:
                self.monitor.log(figures | self.learner.take_figures(), self.spent)
                pace = seconds / max(self.progress - progress_at_start, 1e-12)
                self.monitor.show(self.progress, self.spent, pace * (1 - self.progress))
            if evaluating and not stopped_by:
                stopped_by = self._evaluate_unless_stopped()
            self.learner.stopwatch.lap("saving and evaluating")
        return stopped_by if self.progress < 1 else 0

    def _evaluations_due(self) -> int:
        return int(self.progress * self.config.evaluations)

    def _snapshots_due(self) -> int:
        interval = self.config.snapshot_steps
        return self.spent.decisions // interval if interval else self._evaluations_due()

    def _compile(self) -> None:
        """Run everything once at the smallest size, so that compiling uses none of the budget."""
        learner = Learner(self.config.smallest(), Ranks(), *self.learner.pool.agents.values())
        learner.iterate(0)
        if self.config.search_share:
            learner.iterate(1)
        for name in BASELINES if self.config.evaluations else ():
            play_matches(learner.agent(), load(name), 2)

    def _iterate(self) -> dict[str, float]:
        try:
            return self.learner.iterate(self.progress)
        except DivergedError as error:
            kept = f"{self.folder / POLICY_FILE} keeps the weights from {self.saved.decisions:,}"
            advice = f"{kept} decisions. Try --init with" if self.saved.decisions else "try"
            raise DivergedError(f"{error}; {advice} a lower learning_rate") from None

    def _agree(self, seconds: float, core_seconds: float) -> tuple[float, float, int]:
        """The leader's clock, all processor time and any signal, so that ranks decide alike."""
        own = torch.tensor([seconds, core_seconds, self.signals.received], dtype=torch.float64)
        clocks, cores, signals = self.ranks.gather(own).T.tolist()
        return clocks[0], sum(cores), int(max(signals))

    def _save(self, **occasion: bool) -> None:
        arrays, details = gather_state(self.learner, self.spent)
        if self.ranks.leads:
            plan_arrays, plan_details = self.plan.to_save()
            details |= plan_details | occasion | {"best": self.best}
            write_state(self.folder / STATE_FILE, arrays | plan_arrays, details)
            self._publish(details)
        self.saved = self.spent

    def _publish(self, details: dict[str, Any]) -> None:
        """Write the policy, config and snapshot for a saved state.

        Resuming does this again, in case the run was killed part of the way through.
        """
        training = training_of(details)
        self.learner.save_policy(self.folder / POLICY_FILE, training)
        write_config(self.folder, self.config.updated(details["config"]))
        if details.get("replaces"):
            clear_history(self.folder)
        if details.get("snapshot"):
            self.learner.save_policy(snapshot_path(self.folder, self.spent.decisions), training)

    def _evaluate_unless_stopped(self) -> int:
        """Evaluate, or return a signal that comes first. The run has just saved, so it can stop."""
        try:
            self.signals.deferring = False
            self.signals.give_up_if_asked()
            self._evaluate()
            self.signals.deferring = True
        except Stopped as stop:
            return stop.number
        return 0

    def _opponent(self) -> Agent | None:
        return self.learner.pool.agents.get(self.config.opponent)

    def _evaluate(self) -> None:
        opponents: dict[str, Agent] = {name: load(name) for name in BASELINES}
        if opponent := self._opponent():
            opponents["opponent"] = opponent
        results = {name: self._play_together(opponent) for name, opponent in opponents.items()}
        exploitable = self._exploitability()
        if not self.monitor:
            return
        lines = []
        for name, stats in results.items():
            figures = {"win_rate": stats.win_rate, "points_per_round": stats.points_per_round}
            self.monitor.log({f"against_{name}/{k}": v for k, v in figures.items()}, self.spent)
            lines.append(f"{_won(stats)} against {name}")
        say(f"{self.progress:4.0%} won {', '.join(lines)}; {stats.matches} matches each")
        if exploitable:
            self.monitor.log({f"exploitability/{k}": v for k, v in exploitable.items()}, self.spent)
            ways = ", ".join(f"{points:.3f} {way}" for way, points in exploitable.items())
            say(f"     exploitability {ways}")
        if opponent:
            self._report_best(results["opponent"])

    def _exploitability(self) -> dict[str, float]:
        """In a game small enough to walk. Each rank takes its share of the upcards."""
        rules, ranks, began = self.config.rules[0], self.ranks, time.monotonic()
        if count_histories(rules) > _MOST_HISTORIES:
            return {}
        agents = [self.learner.policy.agent(sample=sample) for sample in (True, False)]
        totals, cores_began = torch.zeros(2, dtype=torch.float64), ranks.core_seconds()
        for upcard in rules.deck[ranks.rank :: ranks.count]:
            parts = exploit_upcard(agents, rules, upcard)
            totals += torch.tensor([each.exploitability for each in parts], dtype=totals.dtype)
        sampled, greedy = ranks.gather(totals).sum(0).tolist()
        # It can take longer than the training between two evaluations, so the clocks skip it.
        self._began += time.monotonic() - began
        self._cores_began += ranks.core_seconds() - cores_began
        return {"sampled": sampled, "greedy": greedy}

    def _report_best(self, stats: MatchStats) -> None:
        if not self.best or stats.win_rate > self.best["win_rate"]:
            self.best = {"win_rate": stats.win_rate, "won": _won(stats), "at": self.spent.decisions}
        if self.progress == 1:
            when = f"after {self.best['at']:,} decisions" if self.best["at"] else "at the start"
            say(f"The best seen against the opponent was {self.best['won']}, {when}.")

    def _play_together(self, opponent: Agent) -> MatchStats:
        """Each rank plays its share of the deals, so that none stands idle."""
        config, rank, stats = self.config, self.ranks.rank, MatchStats()
        if pairs := len(range(2 * rank, config.evaluation_matches, 2 * self.ranks.count)):
            seed = self.spent.decisions + rank
            stats = play_matches(self.learner.agent(), opponent, 2 * pairs, config.rules[0], seed)
        return sum(self.ranks.gather_objects(stats), MatchStats())
