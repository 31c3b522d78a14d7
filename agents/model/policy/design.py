"""The layers of a player: a network of beliefs about the rival's hand, and the policy."""

from dataclasses import dataclass

from gin_env.observations.cards_deck import DECK_COLUMNS
from gin_env.observations.memory import MEMORY_COLUMNS

from ..layers import Design, Layer
from ..stakes import CURVE_COLUMNS
from .inputs import BELIEFS, ROW_COLUMNS, TABLE_INPUT_COLUMNS

SUMMARY = 32
"""The units of the policy's last hidden layer, which sums up a position for PPO's critic."""
CONTEXT_INPUTS = len(MEMORY_COLUMNS) + len(CURVE_COLUMNS)
"""What stays the same for a whole round: the memory of the rival, and the payoff curve."""
GROUPS = {
    "deck": DECK_COLUMNS,
    "candidate": ROW_COLUMNS,
    "table": TABLE_INPUT_COLUMNS,
    "memory": MEMORY_COLUMNS,
    "payoffs": CURVE_COLUMNS,
}


@dataclass(frozen=True)
class Shape:
    belief_width: int
    card_width: int
    table_width: int
    belief_depth: int = 0
    """How many layers pass messages between cards, as in `neighbours.py`."""

    def design(self) -> Design:
        belief, card, table = self.belief_width, self.card_width, self.table_width
        layers = {
            "belief.first": Layer(("deck",), belief),
            "belief.memory": Layer(("memory", "payoffs"), belief, gain=0),
            "belief.second": Layer((belief,), belief),
            "belief.head": Layer((belief,), BELIEFS, gain=0.1),
            "policy.card_first": Layer(("candidate",), card),
            "policy.card_second": Layer((card,), card),
            "policy.table_first": Layer(("table", card, card), table),
            "policy.memory": Layer(("memory", "payoffs"), table, gain=0),
            "policy.table_second": Layer((table,), table),
            "policy.choice": Layer((card,), card // 2),
            "policy.context": Layer((table,), card // 2),
            "policy.summary": Layer((table,), SUMMARY),
            "policy.card_head": Layer((card // 2,), 2, gain=0.1),
            "policy.table_head": Layer((table,), 2, gain=0.1),
            "policy.value_head": Layer((SUMMARY,), 1, gain=0.1),
        }
        for level in range(self.belief_depth):
            layers[f"belief.mix_{level}"] = Layer((belief, belief), belief, gain=0.5)
            layers[f"belief.shared_{level}"] = Layer((belief,), belief, gain=0.5)
        return Design(layers, GROUPS)
