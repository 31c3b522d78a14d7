"""The two networks of a player. Each shares its weights between cards, and so between suits."""

import torch
from torch import Tensor, nn

from gin_env.observations.cards import CANDIDATES
from gin_env.observations.cards_deck import CARD_RANK, CARD_VALUE
from gin_env.observations.cards_hand import IS_FOCUS

from ..modules import Layers, with_neighbours
from ..neighbours import POOLING
from .design import Shape


class BeliefNetwork(Layers):
    """From each card's row of the deck section to the logits of each belief about that card."""

    def forward(self, deck_rows: Tensor, context: Tensor) -> Tensor:
        """From (positions, 52, columns) and (positions, columns) to (positions * 52, beliefs)."""
        hidden = (self["first"](deck_rows) + self["memory"](context)[:, None]).relu()
        if "mix_0" in self:
            hidden = self._mixed(hidden.transpose(0, 1), deck_rows.transpose(0, 1)).transpose(0, 1)
        hidden = self["second"](hidden.flatten(0, 1)).relu_()
        # The same as calling the head, but a long, thin result is several times faster so.
        weight, bias = self["head"].parameters()
        return torch.addmm(bias[:, None], weight, hidden.T).T

    def _mixed(self, state: Tensor, deck_rows: Tensor) -> Tensor:
        """Both are (52, positions, columns). A buried card is blank, and tells nothing."""
        described = deck_rows[..., [CARD_RANK, CARD_VALUE]].any(2, keepdim=True)
        for level in range(sum(name.startswith("mix_") for name in self)):
            spoken = state * described
            change = self[f"mix_{level}"](with_neighbours(state, spoken))
            state = (state + change + self[f"shared_{level}"](spoken.sum(0) * POOLING)).relu()
        return state


class PolicyNetwork(Layers):
    """Candidates are read one by one, pooled with the table, and then scored in that context."""

    def forward(self, rows: Tensor, table: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """Unmasked logits as (positions, slots), and the summary as (positions, `SUMMARY`).

        `rows` is (positions, candidates, columns), and the other two are (positions, columns).
        """
        batch = len(rows)
        # Layers get matrices: an in-place ReLU on a reshaped result costs a copy in autograd.
        cards = self["card_second"](self["card_first"](rows.flatten(0, 1)).relu_()).relu_()
        focus = rows[:, :, IS_FOCUS]
        pooling = torch.stack([torch.full_like(focus, 0.25), focus], 1)
        pooled = pooling.bmm(cards.unflatten(0, (batch, CANDIDATES))).flatten(1)
        state = self["table_first"](torch.cat([table, pooled], 1))
        state = (state + self["memory"](context)).relu_()
        state = state + self["table_second"](state).relu_()

        choices = self["choice"](cards).unflatten(0, (batch, CANDIDATES))
        choices = choices + self["context"](state)[:, None]
        discard, knock = self["card_head"](choices.relu_()).unbind(2)
        any_knock, take = self["table_head"](state).split(1, 1)
        logits = torch.cat([discard, knock + any_knock, torch.zeros_like(take), take], 1)
        return logits, self["summary"](state).relu_()


class Player(nn.Module):
    """Everything that is needed to play."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.design = shape, shape.design()
        self.belief = BeliefNetwork(self.design, "belief.")
        self.policy = PolicyNetwork(self.design, "policy.")
        nn.init.constant_(self.belief.get_parameter("head.bias"), -1.5)
