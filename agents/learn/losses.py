"""The three losses: PPO for the policy, regression for the critic, and the beliefs' log-loss."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from gin_env.observations.cards import KNOCK_SLOTS, LEAVE_SLOT, SLOTS, TAKE_SLOT
from gin_env.observations.cards_deck import RIVAL_HOLDS, STOCK, UNSEEN

from ..model.critic import Critic
from ..model.inputs import EXTENDS, HELD, MELDED, WANTED
from ..model.network import BeliefNetwork, PolicyNetwork

Figures = dict[str, Tensor]

# The policy also guesses the return from its own view, which shapes its summary for the critic.
_OWN_VALUE_WEIGHT = 0.3
_PLAY_ON, _KNOCK = slice(KNOCK_SLOTS), slice(KNOCK_SLOTS, LEAVE_SLOT)
_LEAVE, _TAKE = slice(LEAVE_SLOT, TAKE_SLOT), slice(TAKE_SLOT, SLOTS)


class Bonuses(NamedTuple):
    entropy: float
    knock: float
    take: float


class Lessons(NamedTuple):
    rows: Tensor
    table_rows: Tensor
    allowed: Tensor
    slots: Tensor
    chances: Tensor
    advantages: Tensor
    returns: Tensor
    weights: Tensor


def _doubt(log_chances: Tensor, allowed: Tensor, one: slice, other: slice) -> Tensor:
    """A log barrier between two kinds of move, where both are allowed.

    Entropy stops pushing back once the policy is sure, and by then it has settled on always
    knocking at once. A barrier pushes just as hard however sure the policy is.
    """
    both = allowed[:, one].any(1) & allowed[:, other].any(1)
    return both * (log_chances[:, one].logsumexp(1) + log_chances[:, other].logsumexp(1))


def policy_loss(
    policy: PolicyNetwork, lessons: Lessons, clip: float, bonuses: Bonuses
) -> tuple[Tensor, Figures]:
    def mean(values: Tensor) -> Tensor:
        return (lessons.weights * values).mean()

    logits, summaries = policy(lessons.rows, lessons.table_rows)
    log_chances = logits.masked_fill(~lessons.allowed, -1e9).log_softmax(1)
    log_ratio = log_chances.gather(1, lessons.slots[:, None])[:, 0] - lessons.chances.log()
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - clip, 1 + clip)
    gain = mean(torch.minimum(ratio * lessons.advantages, clipped * lessons.advantages))

    entropy = -mean((log_chances.exp() * log_chances).sum(1))
    doubt = bonuses.knock * _doubt(log_chances, lessons.allowed, _PLAY_ON, _KNOCK)
    doubt = doubt + bonuses.take * _doubt(log_chances, lessons.allowed, _LEAVE, _TAKE)
    own_value = functional.mse_loss(policy.value_head(summaries)[:, 0], lessons.returns)

    bonus = bonuses.entropy * entropy + mean(doubt)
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
