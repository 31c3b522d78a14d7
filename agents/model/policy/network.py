"""The two networks of a player. Each shares its weights between cards, and so between suits."""

import torch
from torch import Tensor, nn

from gin_env.observations.cards import CANDIDATES
from gin_env.observations.cards_deck import DECK_WIDTH
from gin_env.observations.cards_hand import IS_FOCUS

from ..weights import Shape as Shape
from .forward import SUMMARY as SUMMARY
from .inputs import BELIEFS, ROW_INPUTS, TABLE_INPUTS


def dense(inputs: int, outputs: int, gain: float = 1.0) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    nn.init.zeros_(layer.bias)
    return layer


class BeliefNetwork(nn.Module):
    """From a card's row of the deck section to the logits of each belief about that card."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = dense(DECK_WIDTH, width)
        self.second = dense(width, width)
        self.head = dense(width, BELIEFS, gain=0.1)
        nn.init.constant_(self.head.bias, -1.5)

    def forward(self, deck_rows: Tensor) -> Tensor:
        hidden = self.second(self.first(deck_rows).relu_()).relu_()
        # The same as `self.head(hidden)`, but a long, thin result is several times faster so.
        return torch.addmm(self.head.bias[:, None], self.head.weight, hidden.T).T


class PolicyNetwork(nn.Module):
    """Candidates are read one by one, pooled with the table, and then scored in that context."""

    def __init__(self, card_width: int, table_width: int) -> None:
        super().__init__()
        choice_width = card_width // 2
        self.card_first = dense(ROW_INPUTS, card_width)
        self.card_second = dense(card_width, card_width)
        self.table_first = dense(TABLE_INPUTS + 2 * card_width, table_width)
        self.table_second = dense(table_width, table_width)
        self.choice = dense(card_width, choice_width)
        self.context = dense(table_width, choice_width)
        self.summary = dense(table_width, SUMMARY)
        self.card_head = dense(choice_width, 2, gain=0.1)
        self.table_head = dense(table_width, 2, gain=0.1)
        self.value_head = dense(SUMMARY, 1, gain=0.1)

    def forward(self, rows: Tensor, table: Tensor) -> tuple[Tensor, Tensor]:
        """A logit for each slot, unmasked, and a summary of the position for the critic."""
        batch = len(rows)
        # Layers get matrices: an in-place ReLU on a reshaped result costs a copy in autograd.
        cards = self.card_second(self.card_first(rows.flatten(0, 1)).relu_()).relu_()
        focus = rows[:, :, IS_FOCUS]
        pooling = torch.stack([torch.full_like(focus, 0.25), focus], 1)
        pooled = pooling.bmm(cards.unflatten(0, (batch, CANDIDATES))).flatten(1)
        state = self.table_first(torch.cat([table, pooled], 1)).relu_()
        state = state + self.table_second(state).relu_()

        choices = self.choice(cards).unflatten(0, (batch, CANDIDATES))
        choices = choices + self.context(state)[:, None]
        discard, knock = self.card_head(choices.relu_()).unbind(2)
        any_knock, take = self.table_head(state).split(1, 1)
        logits = torch.cat([discard, knock + any_knock, torch.zeros_like(take), take], 1)
        return logits, self.summary(state).relu_()


class Player(nn.Module):
    """Everything that is needed to play."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.belief = BeliefNetwork(shape.belief_width)
        self.policy = PolicyNetwork(shape.card_width, shape.table_width)
