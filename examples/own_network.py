"""A small network that reads the round's `history`, and knows nothing of melds or deadwood.

python train.py --config examples/own_network.toml --out runs/own
gin-rummy evaluate runs/own@examples/own_network.py:HistoryNetwork simple
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gin_env.observations.history import DEALT, DISCARD, DRAW, ME, RIVAL, TAKE, UPCARD

MARKS = 4


def mark_cards(history: Tensor) -> Tensor:
    """Replay (positions, events, 3) rows of (event, actor, card + 1) into marks on the cards.

    The result is (positions, 4 suits, 13 ranks, 4 marks). The marks are: in my hand, discarded, the
    rival's recent interest, and named by the latest event.
    """
    lengths = history[..., 0].count_nonzero(1)[:, None]
    event, actor, card = history[:, : int(lengths.max())].unbind(2)
    age = lengths - 1 - torch.arange(event.shape[1], device=history.device)
    gained = (event == DEALT) | (event == DRAW) | (event == TAKE)
    change = gained.float() - (event == DISCARD).float()
    held, thrown = change * (actor == ME), event == DISCARD
    rival_interest = change * (actor == RIVAL) * 0.95 ** age.clamp(min=0)
    effects = torch.stack([held, thrown, rival_interest, age == 0], 2)
    places = (card * (event <= UPCARD)).long()  # Place 0 collects the rows that name no card.
    marks = effects.new_zeros(len(history), 53, MARKS)
    marks.scatter_add_(1, places[..., None].expand_as(effects), effects)
    return marks[:, 1:].unflatten(1, (4, 13))


class HistoryNetwork(nn.Module):
    """Each card is read with the cards that could meld with it, by weights that all cards share."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.card = nn.Sequential(
            nn.Linear(6 * MARKS + 1, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.table = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.ReLU())
        self.card_head = nn.Linear(width, 1)
        self.table_head = nn.Linear(2 * width, 6)

    def forward(self, history: Tensor) -> tuple[Tensor, Tensor]:
        marks = mark_cards(history)
        in_run = functional.pad(marks, (0, 0, 2, 2)).unfold(2, 5, 1).flatten(3)
        in_set = marks.sum(1, keepdim=True) - marks
        points = torch.arange(1, 14, device=marks.device).clamp(max=10) / 5 - 1
        points = points[:, None].expand(len(marks), 4, 13, 1)
        cards = self.card(torch.cat([in_run, in_set, points], 3).flatten(1, 2))

        held, _, _, latest = marks.flatten(1, 2).unbind(2)
        table = self.table((torch.stack([held / 4, latest], 1) @ cards).flatten(1))
        value, any_knock, other_moves = self.table_head(table).split([1, 1, 4], 1)
        discards = self.card_head(cards)[..., 0]
        # In the order of the action ids: 52 discards, 52 knocks, draw, take, pass and big gin.
        return torch.cat([discards, discards + any_knock, other_moves], 1), value
