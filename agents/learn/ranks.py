"""Data-parallel processes. Each plays its own games; all apply the same averaged gradient."""

from dataclasses import dataclass

import torch
from torch import Tensor, distributed


@dataclass(frozen=True)
class Ranks:
    rank: int = 0
    count: int = 1
    device: torch.device = torch.device("cpu")  # noqa: RUF009

    @property
    def leads(self) -> bool:
        """Only the leader reads or writes the run's folder, or prints."""
        return self.rank == 0

    def total(self, tensor: Tensor) -> Tensor:
        """Sum over ranks, in place."""
        if self.count > 1:
            distributed.all_reduce(tensor)
        return tensor

    def gather(self, tensor: Tensor) -> Tensor:
        """Every rank's tensor, stacked."""
        parts = [torch.empty_like(tensor) for _ in range(self.count)]
        if self.count == 1:
            return tensor[None]
        distributed.all_gather(parts, tensor)
        return torch.stack(parts)

    def share(self, content: bytes) -> bytes:
        """The leader's bytes, on every rank."""
        if self.count == 1:
            return content
        size = int(self.total(torch.tensor([len(content) * self.leads])))
        buffer = bytearray(content if self.leads else size)
        if size:
            distributed.broadcast(torch.frombuffer(buffer, dtype=torch.uint8), 0)
        return bytes(buffer)
