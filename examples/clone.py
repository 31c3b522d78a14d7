"""Learn to imitate a dataset: python examples/clone.py moves.parquet clone.safetensors"""

import sys

import pyarrow.parquet as pq
import torch
from torch import nn

import gin_agents


class Net(nn.Sequential):
    def __init__(self) -> None:
        super().__init__(nn.Flatten(), nn.Linear(520, 256), nn.ReLU(), nn.Linear(256, 108))


if __name__ == "__main__":
    net, file = Net(), pq.ParquetFile(sys.argv[1])
    optimiser = torch.optim.Adam(net.parameters(), 2e-3)
    for rows in file.iter_batches(256, columns=["observation", "action_mask", "action"]):
        seen, mask = (
            torch.tensor(rows[at].flatten().to_numpy()).view(len(rows), -1) for at in (0, 1)
        )
        logits = net(seen.float()).masked_fill(mask == 0, -1e9)
        optimiser.zero_grad()
        nn.functional.cross_entropy(logits, torch.tensor(rows["action"].to_numpy())).backward()
        optimiser.step()
    gin_agents.save_policy(net, sys.argv[2], observation="planes")
