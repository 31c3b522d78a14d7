"""Starting a run's ranks: as children of this process, or as the workers of `torchrun`."""

import ctypes
import multiprocessing
import os
import platform
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing import connection, resource_tracker
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import torch
from torch import distributed

from gin_env.errors import GinError, quote

from ..runs.plan import Plan, Request, make_plan
from ..runs.trainer import Finish, run_rank
from .ranks import Ranks
from .stopping import STOP_SIGNALS, Signals

START_METHOD = "spawn"
_DEFAULT_RANKS = 2
_RANKS_ON_ANY_MACHINE = 8
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


def train(request: Request, signals: Signals | None = None) -> Finish | None:
    """Train as asked. Under `torchrun`, every rank but the leader returns None."""
    with (signals or Signals()).watched() as signals, ExitStack() as cleanup:
        if under_torchrun():
            ranks = _join_workers(request, signals, cleanup)
            plan = make_plan(request, cleanup) if ranks.leads else None
        else:
            if (request.ranks or 0) > _most_ranks():
                raise GinError(f"this machine takes {_most_ranks()} ranks at most")
            device = _device(request.device, 0)
            plan = make_plan(request, cleanup)
            count = 1 if plan.finished else request.ranks or _default_count(plan, device)
            ranks = Ranks(0, count, device, signals, request.rank_timeout)
            if count > 1:
                _join_children(request, ranks, cleanup)
        if ranks.leads:
            signals.notice = "Saving after this update. Ctrl-C again stops at once."
        prepare_process()
        finish = run_rank(ranks.share(plan), ranks)
        return finish if ranks.leads else None


def under_torchrun() -> bool:
    return "WORLD_SIZE" in os.environ and "RANK" in os.environ


def prepare_process() -> None:
    """One thread a rank beats several threads on matrices this small."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    features = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    if features.get("avx512_bf16") and not features.get("amx_bf16"):
        # This hands products from MKL to oneDNN, which is twice as fast on AMD's recent cores.
        # Without AMX, oneDNN still multiplies in float32.
        torch.backends.mkldnn.matmul.fp32_precision = "bf16"  # type: ignore[attr-defined]
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each step's tensors go back to the system and are faulted in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(_TRIM_THRESHOLD, 2**28)
        libc.mallopt(_MMAP_THRESHOLD, 2**25)


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _most_ranks() -> int:
    return max(count_cores(), _RANKS_ON_ANY_MACHINE)


def _default_count(plan: Plan, device: torch.device) -> int:
    if plan.state and device.type in ("cpu", "cuda"):
        return min(plan.state.details["ranks"], _most_ranks())
    return min(count_cores(), _DEFAULT_RANKS) if device.type == "cpu" else 1


def _device(name: str, local_rank: int) -> torch.device:
    try:
        device = torch.device(name.strip().lower())
        if device == torch.device("cuda") and torch.cuda.is_available():
            device = torch.device("cuda", local_rank % torch.cuda.device_count())
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0][:160]
        raise GinError(f"cannot use device {quote(name)}: {reason}") from None
    return device


def _join_workers(request: Request, signals: Signals, cleanup: ExitStack) -> Ranks:
    if request.ranks is not None:
        raise GinError("torchrun sets the number of ranks, so leave out --ranks")
    names = ("RANK", "WORLD_SIZE", "LOCAL_RANK")
    try:
        rank, count, local_rank = (int(os.environ.get(name, 0)) for name in names)
    except ValueError:
        raise GinError(f"the variables {', '.join(names)} must be whole numbers") from None
    ranks = Ranks(rank, count, _device(request.device, local_rank), signals, request.rank_timeout)
    cleanup.enter_context(ranks.joined(lambda: next(distributed.rendezvous("env://"))[0]))
    return ranks


def _join_children(request: Request, ranks: Ranks, cleanup: ExitStack) -> None:
    if sys.platform in ("linux", "darwin"):
        os.environ["GLOO_SOCKET_IFNAME"] = "lo" if sys.platform == "linux" else "lo0"
    store = str(Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "store"))
    context: Any = multiprocessing.get_context(START_METHOD)
    children: list[BaseProcess] = [
        context.Process(target=_child, args=(request, store, rank, ranks.count))
        for rank in range(1, ranks.count)
    ]
    cleanup.callback(_dismiss, children)
    with _signals_held():
        for child in children:
            child.start()
    ranks.find_death = partial(_find_death, children)
    cleanup.enter_context(ranks.joined(partial(distributed.FileStore, store)))
    # Children that are gone leave no exchange open.
    cleanup.push(lambda failure, *_: _dismiss(children, grace=0 if failure else 5))


@contextmanager
def _signals_held() -> Iterator[None]:
    """Children inherit this, so a Ctrl-C while they are still importing prints no traceback."""
    with ExitStack() as cleanup:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # Starting it would undo the mask.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
            cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _dismiss(children: Sequence[BaseProcess], grace: float = 0) -> None:
    for child in children:
        if child.pid is not None:
            child.join(grace)
            child.kill()
            child.join()


def _find_death(children: Sequence[BaseProcess], seconds: float) -> str:
    ended = connection.wait([child.sentinel for child in children], seconds)
    for rank, child in enumerate(children, 1):
        child.join(seconds if child.sentinel in ended else 0)
        if status := child.exitcode:
            how = f"exited with status {status}" if status > 0 else f"died of signal {-status}"
            return f"rank {rank} {how}"
    return ""


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _child(request: Request, store: str, rank: int, count: int) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with Signals().watched() as signals:
            if sys.platform != "win32":
                signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
            ranks = Ranks(rank, count, signals=signals, timeout=request.rank_timeout)
            with ranks.joined(partial(distributed.FileStore, store)):
                ranks.device = _device(request.device, rank)
                prepare_process()
                run_rank(ranks.share(None), ranks)
    except (GinError, KeyboardInterrupt):
        sys.exit(1)  # The leader reports it, and if it is gone there is nobody left to tell.
