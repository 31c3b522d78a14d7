"""Fit the weights with which `evaluate` takes the cards' luck out, and write them to the package.

The loss is the variance of a round's result less its luck, over play by several agents and rules.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

import gin_agents
from gin_agents.arena.play.matches import plan_blocks
from gin_agents.arena.play.referee import Referee
from gin_agents.arena.stats import chance_events, luck
from gin_env.core.stepping import Schedule
from gin_env.storage.files import write_atomically

# Two agents, the rules, and their share of the matches.
PLAY = (
    ("champion-1", "champion-1", "standard", 0.3),
    ("champion-1", "expert", "standard", 0.1),
    ("hard", "simple", "standard", 0.1),
    ("expert", "simple", "standard", 0.15),
    ("simple", "simple", "standard", 0.1),
    ("expert", "expert", "standard", 0.1),
    ("champion-1", "expert", "oklahoma", 0.1),
    ("expert", "simple", "straight", 0.05),
)
UNITS = 32
CHUNK_ROUNDS = 512
SEED = 900_001  # No evaluation in the docs uses these deals.

Round = tuple[np.ndarray, np.ndarray, float]
"""A round's chance events, as contexts and surprises, and seat 0's result in units of the stake."""


def gather(agent: str, opponent: str, rules: str, matches: int, series: int) -> list[Round]:
    agents = [gin_agents.load(agent), gin_agents.load(opponent)]
    events, decks, rounds = chance_events.blank_events(), Schedule().decks, []
    for block in plan_blocks(2 * matches if agent == opponent else matches, rules, SEED, series):
        referee = Referee(block, agents, (agent, opponent))
        referee.play()
        games, trace, lengths = referee.replays()
        # An agent may play both halves of a pair with itself alike.
        for index in range(0, len(games), 2 if agent == opponent else 1):
            actions, scores = trace[index, : lengths[index]], games["table"]["scores"][index]
            while len(actions):
                before = (block.rules.target_score - scores).tolist()
                rows, moves = chance_events.replay_round(games[index], actions, decks, events)
                after, actions = (block.rules.target_score - scores).tolist(), actions[moves:]
                signs = (1 - 2 * events.seats[:rows, None]).astype(np.float32)
                result = (luck.equity(*after) - luck.equity(*before)) / luck.stake(*before)
                rounds.append(
                    (events.contexts[:rows].copy(), signs * events.surprises[:rows], result)
                )
    return rounds


def chunked(rounds: list[Round]) -> list[tuple[Tensor, ...]]:
    chunks = []
    for start in range(0, len(rounds), CHUNK_ROUNDS):
        contexts, surprises, results = zip(*rounds[start : start + CHUNK_ROUNDS], strict=True)
        owners = np.arange(len(results)).repeat([len(each) for each in contexts])
        arrays = np.concatenate(contexts), np.concatenate(surprises), owners
        chunks.append((*map(torch.from_numpy, arrays), torch.tensor(results)))
    return chunks


def left_over(network: nn.Module, chunk: tuple[Tensor, ...]) -> Tensor:
    contexts, surprises, owners, results = chunk
    return results.index_add(0, owners, -(network(contexts) * surprises).sum(1)).square().mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=16_000)
    parser.add_argument("--epochs", type=int, default=14)
    parser.add_argument("--out", type=Path, default=luck.WEIGHTS_FILE)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)

    rounds = []
    for series, (agent, opponent, rules, share) in enumerate(PLAY):
        rounds += gather(agent, opponent, rules, round(share * args.matches), series)
    chunks = chunked([rounds[index] for index in rng.permutation(len(rounds))])
    held_out, training = chunks[: len(chunks) // 10], chunks[len(chunks) // 10 :]
    variance = torch.cat([chunk[-1] for chunk in held_out]).square().mean()
    print(f"{len(rounds):,} rounds")

    layers = nn.Linear(chance_events.CONTEXT, UNITS), nn.Linear(UNITS, chance_events.SURPRISES)
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03)
    steps = args.epochs * len(training)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, steps, pct_start=0.1)
    for epoch in range(1, args.epochs + 1):
        for index in rng.permutation(len(training)):
            optimiser.zero_grad()
            left_over(network, training[index]).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            left = torch.stack([left_over(network, chunk) for chunk in held_out]).mean()
        print(f"epoch {epoch}: {left / variance:.1%} of held-out rounds' variance is left")

    facts = (chance_events.HandFacts, chance_events.CardFacts, chance_events.TableFacts)
    stored = {"format": luck.FORMAT, "facts": [name for each in facts for name in each._fields]}
    for name, layer in zip(luck.Weights._fields, layers, strict=True):
        stored[name] = (
            torch.vstack([layer.weight.T, layer.bias]).double().round(decimals=4).tolist()
        )
    write_atomically(args.out, json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
