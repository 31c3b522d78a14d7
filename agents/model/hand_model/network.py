"""The hand model in PyTorch, for training. `forward.py` is the same in compiled code."""

import torch
from torch import Tensor

from ..modules import Layers, with_neighbours
from ..neighbours import POOLING
from .forward import DESIGN, MIXES


def _by_card(by_position: Tensor) -> Tensor:
    """Swap the first two axes, and copy.

    Later sums would be several times slower on a mere view.
    """
    return by_position.transpose(0, 1).contiguous()


class HandModel(Layers):
    def __init__(self) -> None:
        super().__init__(DESIGN)

    def trunk(self, rows: Tensor, context: Tensor, possible: Tensor) -> tuple[Tensor, Tensor]:
        """Units for each card, as (52, positions, units), and for each position's whole hand."""

        def shared(state: Tensor) -> Tensor:
            return torch.cat([context, (pooling * state).sum(0)], 1)

        state = self["card"](_by_card(rows)).relu()
        pooling = _by_card(possible)[..., None] * POOLING
        for block in MIXES:
            change = self[f"{block}_mix"](with_neighbours(state, state))
            state = state + (change + self[f"{block}_shared"](shared(state))).relu()
        return state, self["whole"](shared(state)).relu()

    def pick_logits(
        self, state: Tensor, stages: Tensor, picks: Tensor, have: Tensor, outs: Tensor
    ) -> Tensor:
        """(positions, partly built hands, 52): the logit that each card is picked next."""
        # Unlike a transpose, this is contiguous in the backward pass too.
        by_position = torch.stack(state.unbind(), 1)
        keys, picked, as_out = (self[name](by_position) for name in ("key", "picked", "out"))
        stage = self["stage"](torch.cat([stages, have @ picked], 2))
        opened = (outs.flatten(1, 2) @ as_out).unflatten(1, outs.shape[1:3])
        hidden = self["pick"](torch.cat([picks, opened], 3)) + keys[:, None] + stage[:, :, None]
        return self["choice_head"](self["choice"](hidden.relu_()).relu())[..., 0]

    def verdicts(self, hands: Tensor, context: Tensor, whole: Tensor) -> Tensor:
        """(positions, finished hands): the log of the chance, uncapped, that each is kept."""
        shared = torch.cat([context, whole], 1)[:, None].expand(-1, hands.shape[1], -1)
        inputs = torch.cat([hands, shared], 2)
        return self["judge_head"](self["judge"](inputs).relu())[..., 0]

    @torch.no_grad()
    def start_missing_judge(self) -> None:
        """An older file's judge is all zeros, which cannot learn. Every rank draws the same one."""
        weight = self.get_parameter("judge.weight")
        if not weight.any():
            drawn = torch.randn(weight.shape, generator=torch.Generator().manual_seed(0))
            weight.copy_(drawn * DESIGN.layers["judge"].gain / weight.shape[1] ** 0.5)
