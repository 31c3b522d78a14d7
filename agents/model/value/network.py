"""The value network in PyTorch, for training. `forward.py` is the same in compiled code."""

from torch import Tensor, cat

from ..modules import Layers
from .forward import CARD_WIDTH, DESIGN, POOLING
from .inputs import TABLE_INPUTS


class ValueNetwork(Layers):
    def __init__(self) -> None:
        super().__init__(DESIGN)

    def forward(self, loose_cards: Tensor, owners: Tensor, table: Tensor) -> Tensor:
        """The last hidden layer, which `head` turns into the outputs.

        `loose_cards` has a row for each loose card of every position. Its owner is twice the
        position's place in `table`, plus 1 if the card is not the mover's.
        """
        cards = self["card_second"](self["card_first"](loose_cards).relu_()).relu_()
        pooled = table.new_zeros(2 * len(table), CARD_WIDTH).index_add_(0, owners, cards.float())
        joined = cat([pooled.view(len(table), 2 * CARD_WIDTH) * POOLING, table], 1)
        return self["second"](self["first"](joined).relu_()).relu_()

    def edges(self, table: Tensor) -> tuple[Tensor, Tensor]:
        """Two of (positions,): the edge that the memory implies, and 1 where there is a memory."""
        side, memory = table[:, TABLE_INPUTS], table[:, TABLE_INPUTS + 1 :]
        return self["edge_head"](side[:, None] * memory)[:, 0], side.abs()
