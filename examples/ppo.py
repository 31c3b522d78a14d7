"""Self-play PPO for Gin Rummy in one file, to be read and changed.

    python examples/ppo.py --seed 0 --out ppo.safetensors
    tensorboard --logdir ppo.logs
    gin-rummy evaluate ppo.safetensors@examples/ppo.py:Net simple
    gin-rummy play --terminal --rival ppo.safetensors@examples/ppo.py:Net

One network plays both seats, and an episode is one round. Two things differ from the PPO of a
textbook, and are marked MASKS and TURNS below.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter

import gin_agents
import gin_env
from gin_agents.arena import play_matches
from gin_env.observations.cards import HAND_START, IDS_START, SLOTS_START, TABLE_START

ACTIONS, KNOCK, DRAW = 108, 52, 104  # The ids are 52 discards, 52 knocks, and four other moves.
CARDS, CANDIDATES = 52, 11
POINTS_UNIT = 25  # Rewards of about 1 suit a network's first guesses.
NEVER = -1e9


@dataclass
class Settings:
    """Each of these is a flag, as in --learning-rate 0.001."""

    seed: int = 0
    minutes: float = 4.0
    rules: str = "standard"
    games: int = 256  # They are played side by side.
    horizon: int = 64  # Each game makes this many decisions between updates.
    minibatches: int = 16
    learning_rate: float = 8e-3
    gae_lambda: float = 0.95
    clip: float = 0.2
    entropy: float = 0.01
    knock_barrier: float = 0.06
    evaluations: int = 8


class Net(nn.Module):
    """From the `cards` encoding (docs/cards-encoding.md) to a logit for each action, and a value.

    The candidates are the cards in hand, and the top discard when it is on offer. One small network
    reads them all, so what it learns about one card serves for every other.
    """

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        card_inputs = HAND_START // CARDS + (TABLE_START - HAND_START) // CANDIDATES
        self.card = nn.Sequential(nn.Linear(card_inputs, width), nn.ReLU())
        self.table = nn.Sequential(
            nn.Linear(IDS_START - TABLE_START + 2 * width, 2 * width),
            nn.ReLU(),
            nn.Linear(2 * width, 2 * width),
            nn.ReLU(),
        )
        self.choice, self.context = nn.Linear(width, width // 2), nn.Linear(2 * width, width // 2)
        self.card_head, self.table_head = nn.Linear(width // 2, 2), nn.Linear(2 * width, 4)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        return self.think(*self.unpack(observations))

    @staticmethod
    def unpack(observations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The candidates' rows, the table's row, and the action id in each of the 24 slots."""
        ids = observations[:, IDS_START:SLOTS_START].long()
        deck = observations[:, :HAND_START].unflatten(1, (CARDS, -1))
        hand = observations[:, HAND_START:TABLE_START].unflatten(1, (CANDIDATES, -1))
        rows = torch.cat([hand, deck[torch.arange(len(ids))[:, None], ids]], 2)
        table, slots = observations[:, TABLE_START:IDS_START], observations[:, SLOTS_START:]
        return rows, table.clone(), slots.long()

    def think(self, rows: Tensor, table: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
        cards = self.card(rows)
        on_offer = rows[:, None, :, 0]  # A row's first column marks the top discard.
        pooled = torch.cat([on_offer, torch.full_like(on_offer, 0.25)], 1) @ cards
        state = self.table(torch.cat([table, pooled.flatten(1)], 1))
        choices = (self.choice(cards) + self.context(state)[:, None]).relu()
        discard, knock = self.card_head(choices).unbind(2)
        any_knock, leave, take, value = self.table_head(state).split(1, 1)
        by_slot = log_policy(torch.cat([discard, knock + any_knock, leave, take], 1), slots >= 0)
        # An empty slot holds -1, and so its logit goes to a spare last column.
        logits = by_slot.new_full((len(rows), ACTIONS + 1), NEVER)
        return logits.scatter(1, slots % (ACTIONS + 1), by_slot)[:, :ACTIONS], value[:, 0]


def log_policy(logits: Tensor, masks: Tensor) -> Tensor:
    """MASKS: illegal moves get no probability, both in play and in the update.

    If only play were masked, PPO's ratio would compare two different policies. Minus infinity
    would make the entropy NaN, so a large number stands in for it.
    """
    return logits.masked_fill(~masks, NEVER).log_softmax(1)


class Decisions(NamedTuple):
    """A row for each decision, from the side of the seat that made it."""

    rows: Tensor
    table: Tensor
    slots: Tensor
    masks: Tensor
    actions: Tensor
    log_chances: Tensor
    values: Tensor
    rewards: Tensor
    signs: Tensor  # 1 if the same seat moves next, -1 if the other does, 0 if the round ended.


class Games:
    def __init__(self, settings: Settings) -> None:
        self.batch = gin_env.Batch(settings.games, settings.rules, "round", observation="cards")
        self.step = self.batch.reset(seed=settings.seed)

    @torch.no_grad()
    def play(self, net: Net) -> Decisions:
        """Make one decision in every game. The batch reuses its arrays, so they are copied."""
        inputs = net.unpack(torch.from_numpy(self.step.observation))
        masks, movers = torch.tensor(self.step.action_mask > 0), torch.tensor(self.step.to_move)
        logits, values = net.think(*inputs)
        log_chances = log_policy(logits, masks)
        actions = log_chances.exp().multinomial(1)
        self.step = step = self.batch.step(actions[:, 0].numpy())
        rewards = torch.tensor(step.rewards).gather(1, movers[:, None].long())[:, 0] / POINTS_UNIT
        signs = torch.where(torch.tensor(step.to_move) == movers, 1.0, -1.0)
        signs[torch.tensor(step.terminated)] = 0
        played = log_chances.gather(1, actions)[:, 0]
        return Decisions(*inputs, masks, actions, played, values, rewards, signs)

    @torch.no_grad()
    def values(self, net: Net) -> Tensor:
        return net(torch.from_numpy(self.step.observation))[1]


def estimate_advantages(steps: list[Decisions], last_values: Tensor, gae_lambda: float) -> Tensor:
    """TURNS: generalised advantage estimation, along the decisions of both seats.

    What is good for one seat is bad for the other, so the next value changes sign when the turn
    passes. A turn is two decisions, a draw and a discard, so the signs do not simply alternate.
    """
    advantages, following, next_values = [], torch.zeros_like(last_values), last_values
    for step in reversed(steps):
        surprise = step.rewards + step.signs * next_values - step.values
        following, next_values = surprise + gae_lambda * step.signs * following, step.values
        advantages.append(following)
    return torch.cat(advantages[::-1])


def losses(net: Net, seen: Decisions, advantages: Tensor, clip: float) -> dict[str, Tensor]:
    logits, values = net.think(seen.rows, seen.table, seen.slots)
    log_chances = log_policy(logits, seen.masks)
    ratio = (log_chances.gather(1, seen.actions)[:, 0] - seen.log_chances).exp()
    scaled = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    # Early on it pays to knock at once, and entropy is too weak to keep trying the other choice.
    # This barrier pushes back just as hard however sure the policy is.
    play_on, knock = log_chances[:, :KNOCK].logsumexp(1), log_chances[:, KNOCK:DRAW].logsumexp(1)
    has_both = torch.minimum(play_on, knock) > NEVER / 2
    return {
        "policy": -torch.minimum(ratio * scaled, ratio.clamp(1 - clip, 1 + clip) * scaled).mean(),
        "value": (values - (seen.values + advantages)).square().mean(),
        "entropy": -(log_chances.exp() * log_chances).sum(1).mean(),
        "barrier": (has_both * (play_on + knock)).mean(),
    }


class Player(gin_agents.Agent):
    """The network as an agent, which plays its likeliest legal move."""

    def __init__(self, net: Net) -> None:
        self.net = net

    @torch.no_grad()
    def act(self, views: Any, rng: np.random.Generator) -> np.ndarray:
        seen = gin_env.encode(views, "cards")
        logits, _ = self.net(torch.from_numpy(seen["observation"]))
        return log_policy(logits, torch.from_numpy(seen["action_mask"] > 0)).argmax(1).numpy()


def train(settings: Settings, out: Path) -> list[tuple[int, float]]:
    """Return the curve: the decisions so far, and the share of matches won against `simple`."""
    torch.manual_seed(settings.seed)
    torch.set_num_threads(1)  # Matrices this small gain little from a second thread.
    net, games, simple = Net(), Games(settings), gin_agents.load("simple")
    optimiser = torch.optim.Adam(net.parameters(), betas=(0.9, 0.99))
    writer = SummaryWriter(str(out.with_suffix(".logs")), purge_step=0)
    curve: list[tuple[int, float]] = []
    began, progress, decisions = time.monotonic(), 0.0, 0
    while progress < 1:
        steps = [games.play(net) for _ in range(settings.horizon)]
        advantages = estimate_advantages(steps, games.values(net), settings.gae_lambda)
        rollout = [torch.cat(column) for column in zip(*steps, strict=True)]
        decisions += len(advantages)

        optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - progress)
        for rows in torch.randperm(len(advantages)).chunk(settings.minibatches):
            seen = Decisions(*(column[rows] for column in rollout))
            parts = losses(net, seen, advantages[rows], settings.clip)
            bonus = settings.entropy * parts["entropy"] + settings.knock_barrier * parts["barrier"]
            optimiser.zero_grad()
            (parts["policy"] + parts["value"] - (1 - 0.9 * progress) * bonus).backward()
            nn.utils.clip_grad_norm_(net.parameters(), 1.0)
            optimiser.step()
        for name, loss in parts.items():
            writer.add_scalar(f"losses/{name}", loss.item(), decisions)

        progress = min((time.monotonic() - began) / (60 * settings.minutes), 1)
        if progress == 1 or int(progress * settings.evaluations) > len(curve):
            won = play_matches(Player(net), simple, 200, settings.rules, seed=decisions).win_rate
            curve.append((decisions, won))
            writer.add_scalar("against_simple/win_rate", won, decisions)
            gin_agents.save_policy(net, out, observation="cards")
            print(f"{progress:4.0%} {decisions:10,} decisions; won {won:.0%} of 200 against simple")
    writer.close()
    return curve


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy by self-play with PPO.")
    parser.add_argument("--out", type=Path, default=Path("runs/ppo.safetensors"))
    for name, default in vars(Settings()).items():
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(flag, type=type(default), default=default, help=f"default: {default}")
    arguments = vars(parser.parse_args())
    out = arguments.pop("out")
    train(Settings(**arguments), out)
    print(f"Next: gin-rummy evaluate {out}@{__file__}:Net simple")


if __name__ == "__main__":
    main()
