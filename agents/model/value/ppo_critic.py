"""PPO's critic sees both hands, and knows who the opponent is. It exists only in training."""

from torch import Tensor

from gin_env.observations.columns import Names

from ..layers import Design, Layer
from ..modules import Layers
from ..policy.design import SUMMARY
from .facts import FACT_COLUMNS
from .luck import LUCK_FEATURES


def critic_design(width: int, opponent: Names = ()) -> Design:
    layers = {
        "first": Layer(("facts", SUMMARY, SUMMARY, "opponent"), width),
        "second": Layer((width,), width // 2),
        "head": Layer((width // 2,), 1 + LUCK_FEATURES, gain=0.1),
    }
    return Design(layers, {"facts": FACT_COLUMNS, "opponent": opponent})


class Critic(Layers):
    def __init__(self, width: int, opponent: Names = ()) -> None:
        super().__init__(critic_design(width, opponent))

    def forward(self, inputs: Tensor, luck_features: Tensor) -> tuple[Tensor, Tensor]:
        """The mover's expected reward, and how far the card then drawn changed it."""
        outputs = self["head"](self["second"](self["first"](inputs).relu_()).relu_())
        return outputs[..., 0], (outputs[..., 1:] * luck_features).sum(-1)
