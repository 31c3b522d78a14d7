"""Starting a run's ranks: as children of this process, or as the workers of `torchrun`."""

import ctypes
import multiprocessing
import os
import platform
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import torch
from torch import distributed

from gin_env.errors import GinError, quote

from .plan import Plan, Request, make_plan
from .ranks import Ranks
from .trainer import Finish, run_rank

_DEFAULT_RANKS = 2
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


def train(request: Request) -> Finish | None:
    """Train as asked. Under `torchrun`, every rank but the leader returns None."""
    with ExitStack() as cleanup:
        if "WORLD_SIZE" in os.environ and "RANK" in os.environ:
            return _train_as_worker(request, cleanup)
        device = _device(request.device, 0)
        plan = make_plan(request, cleanup)
        count = request.ranks or _default_count(plan, device)
        if count > 1:
            cleanup.enter_context(_children(plan, count, request.device))
        prepare_process()
        return run_rank(plan, Ranks(0, count, device))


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


def _default_count(plan: Plan, device: torch.device) -> int:
    if plan.state:
        return plan.state.details["ranks"]
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _DEFAULT_RANKS) if device.type == "cpu" else 1


def _device(name: str, local_rank: int) -> torch.device:
    try:
        device = torch.device(name)
        if device == torch.device("cuda") and torch.cuda.is_available():
            device = torch.device("cuda", local_rank % torch.cuda.device_count())
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0][:160]
        raise GinError(f"cannot use device {quote(name)}: {reason}") from None
    return device


def _train_as_worker(request: Request, cleanup: ExitStack) -> Finish | None:
    if request.ranks is not None:
        raise GinError("torchrun sets the number of ranks, so leave out --ranks")
    device = _device(request.device, int(os.environ.get("LOCAL_RANK", 0)))
    distributed.init_process_group("gloo")
    cleanup.callback(distributed.destroy_process_group)
    ranks = Ranks(distributed.get_rank(), distributed.get_world_size(), device)
    prepare_process()
    finish = run_rank(ranks.from_leader(lambda: make_plan(request, cleanup)), ranks)
    return finish if ranks.leads else None


def _meet(rendezvous: Path, rank: int, count: int) -> None:
    if sys.platform in ("linux", "darwin"):
        os.environ["GLOO_SOCKET_IFNAME"] = "lo" if sys.platform == "linux" else "lo0"
    distributed.init_process_group("gloo", rendezvous.as_uri(), rank=rank, world_size=count)


@contextmanager
def _children(plan: Plan, count: int, device: str) -> Iterator[None]:
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        rendezvous = Path(scratch, "rendezvous")
        # Children inherit this, so a Ctrl-C while they are still importing prints no traceback.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for rank in range(1, count):
                child = context.Process(target=_child, args=(rendezvous, rank, count, device))
                child.start()
                cleanup.callback(child.join)
                cleanup.callback(child.kill)
                cleanup.callback(child.join, 2)
        finally:
            signal.signal(signal.SIGINT, handler)
        _meet(rendezvous, 0, count)
        cleanup.callback(distributed.destroy_process_group)
        Ranks(0, count).share(plan)
        yield


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _child(rendezvous: Path, rank: int, count: int, device: str) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _meet(rendezvous, rank, count)
    prepare_process()
    ranks = Ranks(rank, count, _device(device, rank))
    # The leader reports errors, and if it is gone there is nobody left to tell.
    with suppress(GinError):
        run_rank(ranks.share(None), ranks)
    distributed.destroy_process_group()
