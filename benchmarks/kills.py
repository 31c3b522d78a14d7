"""Kill a two-rank run at random moments, resume it each time, and count what was lost.

The run is small, and saves after every update. A kill is SIGKILL to the leader, to the other rank,
or to both. A third are aimed at start-up, and a third at a file being written. One counts as a loss
if the folder then holds less than a save that was seen before it, a file does not open, a process
hangs, or the same command fails. Each run must also end with exactly an unbroken run's weights.

Importing torch takes most of a start and touches no file, so only `--cold` of the starts are new
interpreters. The others are forked from this process. It needs Linux.
"""

import argparse
import gc
import multiprocessing
import os
import random
import select
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pathlib import Path

from scipy.stats import binomtest

from gin_agents import cli, processes
from gin_agents.learn.runs.folder import STATE_FILE, snapshots_in
from gin_agents.learn.runs.saving import digest_of, read_state
from gin_agents.model.checkpoint import open_checkpoint
from gin_agents.model.weights import POLICY_FILE
from gin_env import GinError

UPDATES = 60
CONFIG = f"""
steps = {UPDATES * 2 * 16 * 8}
games = 16
horizon = 8
minibatches = 1
belief_width = 4
card_width = 8
table_width = 8
critic_width = 8
checkpoint_minutes = 0
evaluations = 3
evaluation_matches = 4
"""
PATIENCE_SECONDS = 1200
"""Enough for a start on a busy machine. A job that takes longer has hung."""


class Job:
    """The one command that starts or resumes, in a process group of its own."""

    def __init__(self, folder: Path, cold: bool) -> None:
        self.folder, self.seen = folder, saved_decisions(folder)
        self._pipe, writing = os.pipe()
        config = str(folder.parent / "config.toml")
        words = ["train", "--resume", "--ranks", "2", "--config", config, "--out", str(folder)]
        words += ["--rank-timeout", str(2 * PATIENCE_SECONDS)]
        context = multiprocessing.get_context("fork")
        self.leader = context.Process(target=self._become, args=(words, writing, cold))
        self.leader.start()
        os.close(writing)
        self.said, self.ended = b"", False

    def _become(self, words: list[str], pipe: int, cold: bool) -> None:
        os.setsid()
        for stream in (1, 2):
            os.dup2(pipe, stream)
        if cold:
            os.execv(sys.executable, [sys.executable, "-m", "gin_agents", *words])
        sys.stdout = sys.stderr = os.fdopen(pipe, "w", buffering=1)
        processes.START_METHOD = "fork"
        sys.exit(cli.main(words))

    def watch_until(self, condition: Callable[[], bool]) -> bool:
        """Note each save as it appears. The pipe closes only once every rank has gone."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (self.ended or condition()):
            if time.monotonic() > deadline:
                return False
            if select.select([self._pipe], [], [], 0.004)[0]:
                chunk = os.read(self._pipe, 2**16)
                self.said, self.ended = self.said + chunk, not chunk
            self.seen = max(self.seen, saved_decisions(self.folder))
        return True

    def await_save(self) -> float:
        """Return the seconds that it took."""
        before, began = self.seen, time.monotonic()
        self.watch_until(lambda: self.seen > before)
        return time.monotonic() - began

    def kill(self, victim: str) -> None:
        """Before rank 1 exists, a kill meant for it falls on the leader."""
        pids = [self.leader.pid or 0]
        with suppress(OSError):
            children = Path(f"/proc/{pids[0]}/task/{pids[0]}/children").read_text().split()
            ranks = [int(pid) for pid in children if not is_helper(pid)]
            pids = {"leader": pids, "rank 1": ranks or pids, "both": pids + ranks}[victim]
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def end(self) -> str:
        """What went wrong with the job's processes, if anything did."""
        hung = not self.watch_until(lambda: False)
        if hung and self.leader.pid:
            os.killpg(self.leader.pid, signal.SIGKILL)
        self.leader.join()
        os.close(self._pipe)
        expected = self.leader.exitcode in (0, -9) or b"rank 1 died of signal 9" in self.said
        if hung or not expected or b"Traceback" in self.said:
            return f"{'hung' if hung else 'failed'}: {self.said.decode()[-500:]}"
        return ""


def is_helper(pid: str) -> bool:
    return b"resource_tracker" in Path(f"/proc/{pid}/cmdline").read_bytes()


_saves: dict[tuple[Path, int, int], int] = {}


def saved_decisions(folder: Path) -> int:
    """In the folder's state, or 0 if there is none that opens."""
    with suppress(FileNotFoundError, GinError):
        status = (folder / STATE_FILE).stat()
        version = (folder, status.st_ino, status.st_mtime_ns)
        if version not in _saves:
            _saves[version] = read_state(folder / STATE_FILE).details["spent"]["decisions"]
        return _saves[version]
    return 0


def damage_in(folder: Path, seen: int) -> str:
    try:
        for path in [*folder.glob(POLICY_FILE), *snapshots_in(folder)]:
            open_checkpoint(path)
        states = [read_state(path) for path in folder.glob(STATE_FILE)]
    except GinError as error:
        return str(error)
    kept = states[0].details["spent"]["decisions"] if states else 0
    return f"a save at {seen} decisions was seen, but {kept} are left" if kept < seen else ""


def is_being_written(folder: Path) -> bool:
    return any(folder.rglob(".*.tmp"))


def is_mid_save(folder: Path) -> bool:
    policies = [open_checkpoint(path) for path in folder.glob(POLICY_FILE)]
    published = policies[0].details["training"]["spent"]["decisions"] if policies else 0
    return is_being_written(folder) or published != saved_decisions(folder)


def outcome_of(folder: Path) -> list[str]:
    files = [
        read_state(folder / STATE_FILE),
        *map(open_checkpoint, [folder, *snapshots_in(folder)]),
    ]
    return [digest_of(file.arrays) for file in files]


def run_unbroken(folder: Path, cold: bool) -> float:
    """The seconds to its first save."""
    job = Job(folder, cold)
    seconds = job.await_save()
    if problem := job.end():
        raise SystemExit(f"An unbroken run {problem}")
    return seconds


class Experiment:
    def __init__(self, scratch: Path, seed: int) -> None:
        self.scratch, self.rng = scratch, random.Random(seed)
        (scratch / "config.toml").write_text(CONFIG)
        # Once in this process, so that its forks have the compiled code.
        warm_up = ["--config", str(scratch / "config.toml"), "--out", str(scratch / "warm-up")]
        with redirect_stdout(sys.stderr):
            cli.main(["train", *warm_up, "--ranks", "1", "--steps", "1"])
        gc.freeze()  # Or each fork's first collection would copy the whole heap.
        self.start_seconds = {
            cold: run_unbroken(scratch / f"unbroken-{cold}", cold) for cold in (True, False)
        }
        self.expected = outcome_of(scratch / "unbroken-True")
        self.moments: Counter[str] = Counter()
        self.runs = self.exact = self.losses = 0

    @property
    def folder(self) -> Path:
        return self.scratch / f"run-{self.runs}"

    def try_a_kill(self, cold: bool) -> None:
        """A job that finishes before its kill arrives is not counted as one."""
        job, victim = Job(self.folder, cold), self.rng.choice(["leader", "rank 1", "both"])
        before, aim = job.seen, self.rng.choice(["start-up", "any update", "a save"])
        span = self.start_seconds[cold]
        if aim != "start-up":  # Timed afresh, to follow the machine's load.
            self.start_seconds[cold] = job.await_save()
            span = 4 * job.await_save()
        moment = time.monotonic() + self.rng.uniform(0, span)
        job.watch_until(lambda: time.monotonic() > moment)
        if aim == "a save":
            job.watch_until(lambda: is_being_written(self.folder))
        job.kill(victim)
        seen = job.seen
        problem = job.end() or damage_in(self.folder, seen)
        if job.leader.exitcode == 0 and not problem:
            self.judge_run()
            return
        phase = "in start-up" if job.seen == before else "in training"
        if not problem and job.seen > before and is_mid_save(self.folder):
            phase = "in a save"
        self.moments[phase] += 1
        if problem:  # The run counts as spoilt, and the next kill gets a new one.
            self.losses, self.runs = self.losses + 1, self.runs + 1
        start = "new" if cold else "forked"
        line = f"{self.moments.total():4} {start} process, {victim} killed {phase} at {job.seen:,}"
        print(line, problem, file=sys.stderr)

    def judge_run(self) -> None:
        self.exact += outcome_of(self.folder) == self.expected
        self.runs += 1

    def finish(self) -> None:
        self.losses += bool(Job(self.folder, cold=False).end())
        self.judge_run()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--cold", type=int, default=10, help="kills of new interpreters")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TMPDIR"] = tempfile.tempdir = scratch  # For what killed jobs leave behind.
        trial = Experiment(Path(scratch), args.seed)
        cold = trial.rng.sample(range(args.kills), min(args.cold, args.kills))
        while (done := trial.moments.total()) < args.kills:
            trial.try_a_kill(done in cold)
        trial.finish()
    bound = binomtest(min(trial.losses, args.kills), args.kills).proportion_ci().high
    moments = ", ".join(f"{count} {phase}" for phase, count in trial.moments.most_common())
    print(f"{args.kills} kills ({len(cold)} of new interpreters): {moments}")
    print(f"Lost more than the last save: {trial.losses} (95% interval up to {bound:.1%})")
    print(f"Runs that ended exactly as an unbroken one: {trial.exact} of {trial.runs}")
    return int(trial.losses > 0 or trial.exact < trial.runs)


if __name__ == "__main__":
    raise SystemExit(main())
