"""The three losses: PPO for the policy, regression for the critic, and the beliefs' log-loss."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from gin_env.observations.cards import KNOCK_SLOTS, LEAVE_SLOT
from gin_env.observations.cards_deck import RIVAL_HOLDS, STOCK, UNSEEN

from ..model.inputs import EXTENDS, HELD, MELDED, WANTED
from ..model.network import BeliefNetwork, PolicyNetwork
from .critic import Critic

Figures = dict[str, Tensor]

# The policy also guesses the return from its own view, which shapes its summary for the critic.
_OWN_VALUE_WEIGHT = 0.3


class Lessons(NamedTuple):
    rows: Tensor
    table_rows: Tensor
    allowed: Tensor
    slots: Tensor
    chances: Tensor
    advantages: Tensor
    returns: Tensor
    weights: Tensor


def policy_loss(
    policy: PolicyNetwork, lessons: Lessons, clip: float, entropy_bonus: float, knock_bonus: float
) -> tuple[Tensor, Figures]:
    def mean(values: Tensor) -> Tensor:
        return (lessons.weights * values).mean()

    logits, summaries = policy(lessons.rows, lessons.table_rows)
    log_chances = logits.masked_fill(~lessons.allowed, -1e9).log_softmax(1)
    log_ratio = log_chances.gather(1, lessons.slots[:, None])[:, 0] - lessons.chances.log()
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - clip, 1 + clip)
    gain = mean(torch.minimum(ratio * lessons.advantages, clipped * lessons.advantages))

    chances = log_chances.exp()
    entropy = -mean((chances * log_chances).sum(1))
    knock = chances[:, KNOCK_SLOTS:LEAVE_SLOT].sum(1).clamp(1e-6, 1 - 1e-6)
    knock_entropy = -mean(knock * knock.log() + (1 - knock) * (1 - knock).log())
    own_value = functional.mse_loss(policy.value_head(summaries)[:, 0], lessons.returns)

    bonus = entropy_bonus * entropy + knock_bonus * knock_entropy
    with torch.no_grad():
        figures = {
            "losses/policy": -gain,
            "losses/own_value": own_value.detach(),
            "policy/entropy": entropy.detach(),
            "policy/kl": mean(ratio - 1 - log_ratio),
            "policy/clip_fraction": mean(ratio != clipped),
        }
    return _OWN_VALUE_WEIGHT * own_value - gain - bonus, figures


def critic_loss(critic: Critic, inputs: Tensor, luck_features: Tensor, outcomes: Tensor) -> Tensor:
    """`outcomes` are returns with their own draw's luck left in, so that luck is learnt too."""
    values, luck = critic(inputs, luck_features)
    return functional.mse_loss(values + luck, outcomes)


def belief_loss(belief: BeliefNetwork, deck_rows: Tensor, targets: Tensor) -> Tensor:
    unseen, known = deck_rows[:, UNSEEN], deck_rows[:, RIVAL_HOLDS]
    # Buried cards have no description, and the rival cannot want what they already hold.
    described = deck_rows[:, STOCK].gt(0).float()
    counted = torch.empty_like(targets)
    counted[:, HELD], counted[:, MELDED] = unseen, unseen + known
    counted[:, WANTED] = counted[:, EXTENDS] = described - known
    return functional.binary_cross_entropy_with_logits(belief(deck_rows), targets, counted)
