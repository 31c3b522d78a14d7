"""Learn to imitate a dataset, with the network of ppo.py.

gin-rummy dataset champion --decisions 200000 --observation cards --no-text --out moves.parquet
python examples/clone.py moves.parquet clone.safetensors
gin-rummy train --config examples/fine_tune.toml --init clone.safetensors
"""

import argparse
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import torch
from ppo import ACTIONS, Net, Player, log_policy
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter

import gin_agents
from gin_agents.arena import play_matches

BATCH = 256


def read(rows: pa.RecordBatch) -> tuple[Tensor, ...]:
    """The network's inputs, the masks, and the chance of each move that it should learn."""

    def matrix(column: str) -> Tensor:
        return torch.tensor(rows[column].flatten().to_numpy()).view(len(rows), -1)

    if rows["probabilities"].null_count:  # A bot gives only the move that it made.
        targets = torch.eye(ACTIONS)[torch.tensor(rows["action"].to_numpy()).long()]
    else:
        targets = matrix("probabilities")
    return *Net.unpack(matrix("observation")), matrix("action_mask") > 0, targets


def clone(dataset: Path, out: Path, epochs: int, seed: int) -> None:
    file, simple = pq.ParquetFile(dataset), gin_agents.load("simple")
    details = json.loads(file.metadata.metadata[b"gin_rummy"])
    if details["observation"] != "cards-v1":
        raise SystemExit(f"{dataset} holds {details['observation']}; use --observation cards")
    writer = SummaryWriter(str(out.with_suffix(".logs")), purge_step=0)
    columns = [torch.cat(each) for each in zip(*map(read, file.iter_batches(4096)), strict=True)]

    torch.manual_seed(seed)
    net, count = Net(), len(columns[0])
    optimiser = torch.optim.Adam(net.parameters())
    steps = epochs * -(-count // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=steps)
    for epoch in range(1, epochs + 1):
        for rows in torch.randperm(count).split(BATCH):
            *inputs, masks, targets = (column[rows] for column in columns)
            log_chances = log_policy(net.think(*inputs)[0], masks)
            optimiser.zero_grad()
            (-targets * log_chances).sum(1).mean().backward()
            nn.utils.clip_grad_norm_(net.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        won = play_matches(Player(net), simple, 200, details["rules"], seed=epoch).win_rate
        writer.add_scalar("against_simple/win_rate", won, epoch * count)
        print(f"Epoch {epoch}: won {won:.0%} of 200 against simple")
    writer.close()
    gin_agents.save_policy(net, out, observation="cards")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Learn to imitate a dataset.")
    parser.add_argument("dataset", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    clone(**vars(parser.parse_args()))
