"""Starting a run's ranks: as children of this process, or as the workers of `torchrun`."""

import ctypes
import os
import platform
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import torch
from torch import distributed

from gin_env.errors import GinError

from ...processes import Signals, Worker, count_cores, stop
from ..runs.plan import Plan, Request, make_plan
from ..runs.trainer import Finish, run_rank
from .ranks import CPU, Ranks, device_named, has_feature

_DEFAULT_RANKS = 1 if sys.platform == "win32" else 2  # Gloo may find no interface there.
_RANKS_ON_ANY_MACHINE = 8
# These are glibc's numbers for two options of `mallopt`.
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
            device = device_named(request.device, 0)
            plan = make_plan(request, cleanup)
            count = 1 if plan.finished else request.ranks or _default_count(plan, device)
            ranks = Ranks(0, count, device, signals, request.rank_timeout)
            if count > 1:
                _join_children(request, ranks, cleanup)
        if ranks.leads:
            signals.notice = "Saving after this update. Ctrl-C again stops at once."
        prepare_process(ranks.device)
        finish = run_rank(ranks.share(plan), ranks)
        return finish if ranks.leads else None


def under_torchrun() -> bool:
    return "WORLD_SIZE" in os.environ and "RANK" in os.environ


def prepare_process(device: torch.device = CPU) -> None:
    """Tune this process for training. On matrices this small, one thread a rank is fastest."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    if has_feature(device, "avx512_bf16") and not has_feature(device, "amx_bf16"):
        # This hands products from MKL to oneDNN, which is twice as fast on AMD's recent cores.
        # Without AMX, oneDNN still multiplies in float32.
        torch.set_float32_matmul_precision("medium")
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each step's tensors go back to the system and are faulted in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(_TRIM_THRESHOLD, 2**28)
        libc.mallopt(_MMAP_THRESHOLD, 2**25)


def _most_ranks() -> int:
    return max(count_cores(), _RANKS_ON_ANY_MACHINE)


def _default_count(plan: Plan, device: torch.device) -> int:
    if plan.state and device.type in ("cpu", "cuda"):
        return min(plan.state.details["ranks"], _most_ranks())
    return min(count_cores(), _DEFAULT_RANKS) if device.type == "cpu" else 1


def _join_workers(request: Request, signals: Signals, cleanup: ExitStack) -> Ranks:
    if request.ranks is not None:
        raise GinError("torchrun sets the number of ranks, so leave out --ranks")
    names = ("RANK", "WORLD_SIZE", "LOCAL_RANK")
    try:
        rank, count, local_rank = (int(os.environ.get(name, 0)) for name in names)
    except ValueError:
        raise GinError(f"the variables {', '.join(names)} must be whole numbers") from None
    ranks = Ranks(
        rank, count, device_named(request.device, local_rank), signals, request.rank_timeout
    )
    cleanup.enter_context(ranks.joined(lambda: next(distributed.rendezvous("env://"))[0]))
    return ranks


def _join_children(request: Request, ranks: Ranks, cleanup: ExitStack) -> None:
    if sys.platform in ("linux", "darwin"):
        os.environ["GLOO_SOCKET_IFNAME"] = "lo" if sys.platform == "linux" else "lo0"
    store = str(Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "store"))
    children: list[Worker] = []
    cleanup.callback(stop, children)
    for rank in range(1, ranks.count):
        children.append(Worker(_child, request, store, rank, ranks.count))
    ranks.find_death = partial(_find_death, children)
    cleanup.enter_context(ranks.joined(partial(distributed.FileStore, store)))
    # Stop the children first, so that leaving the process group never waits on one of them.
    cleanup.push(lambda failure, *_: stop(children, patience=0 if failure else 5))


def _find_death(children: Sequence[Worker], seconds: float) -> str:
    for rank, child in enumerate(children, 1):
        if child.status(seconds / len(children)):
            return f"rank {rank} {child.fate()}"
    return ""


def _child(request: Request, store: str, rank: int, count: int) -> None:
    try:
        with Signals().watched() as signals:
            ranks = Ranks(rank, count, signals=signals, timeout=request.rank_timeout)
            with ranks.joined(partial(distributed.FileStore, store)):
                ranks.device = device_named(request.device, rank)
                prepare_process(ranks.device)
                run_rank(ranks.share(None), ranks)
    except GinError:
        sys.exit(1)  # The leader reports it, and if it is gone there is nobody left to tell.
