"""Magnetic mirror descent (Sokota et al., 2023) as a loss: `loss = "magnetic.py:extra"`.

It pulls the policy towards a uniform magnet, and keeps each update near the policy that played.
The result is a mixed strategy, so play it as `sample:RUN`.
"""

from torch import Tensor

MAGNET, PROXIMITY = 0.05, 0.5


def extra(
    inputs: object, logits: Tensor, masks: Tensor, old_probabilities: Tensor, progress: float
) -> Tensor:
    log_policy = logits.masked_fill(~masks, -1e9).log_softmax(1)

    def divergence_from(other: Tensor) -> Tensor:
        return (log_policy.exp() * (log_policy - other.clamp(min=1e-8).log())).sum(1)

    uniform = masks / masks.sum(1, keepdim=True)
    magnet = MAGNET * (1 - 0.9 * progress) * divergence_from(uniform)
    return magnet + PROXIMITY * divergence_from(old_probabilities)
