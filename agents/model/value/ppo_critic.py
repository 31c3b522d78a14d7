"""The critic sees both hands. It exists only in training."""

from torch import Tensor, nn

from ..policy.network import SUMMARY, dense
from .facts import FACTS, LUCK_FEATURES

# The hidden facts, then the policy's summaries of the mover's and the other seat's positions.
CRITIC_INPUTS = FACTS + 2 * SUMMARY


class Critic(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = dense(CRITIC_INPUTS, width)
        self.second = dense(width, width // 2)
        self.head = dense(width // 2, 1 + LUCK_FEATURES, gain=0.1)

    def forward(self, inputs: Tensor, luck_features: Tensor) -> tuple[Tensor, Tensor]:
        """The mover's expected reward, and how far the card then drawn changed it."""
        outputs = self.head(self.second(self.first(inputs).relu_()).relu_())
        return outputs[..., 0], (outputs[..., 1:] * luck_features).sum(-1)
