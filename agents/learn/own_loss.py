"""A user's own loss, which is added to the policy's."""

import inspect
from collections.abc import Sequence

from torch import Tensor

from gin_env.errors import quote

from ..external.importing import import_attribute
from ..model.policy.custom import NetworkError, blaming
from .ppo import Minibatch


class OwnLoss:
    """Calls `function(inputs, logits, masks)`, with any optional argument that it names."""

    def __init__(self, target: str) -> None:
        if ":" not in target:
            raise NetworkError(f"loss must be file.py:function, not {quote(target)}")
        self._name = f"the loss {target}"
        with blaming(f"cannot load {self._name}"):
            self._function = import_attribute(target)
            self._asked = inspect.signature(self._function).parameters

    def __call__(
        self, inputs: Sequence[Tensor], logits: Tensor, batch: Minibatch, progress: float
    ) -> Tensor:
        # It gets copies, since it may work in place.
        offered = {
            "choices": batch.choices.clone(),
            "old_probabilities": batch.old_probabilities.clone(),
            "advantages": batch.advantages.clone(),
            "progress": progress,
        }
        extras = {name: value for name, value in offered.items() if name in self._asked}
        seen = inputs[0].clone() if len(inputs) == 1 else tuple(each.clone() for each in inputs)
        with blaming(f"{self._name} fails"):
            loss = self._function(seen, logits.clone(), batch.masks.clone(), **extras)
        is_tensor = isinstance(loss, Tensor)
        if not is_tensor or loss.shape not in ((), (1,), (len(logits),)):
            given = f"shape {tuple(loss.shape)}" if is_tensor else f"a {type(loss).__name__}"
            wanted = "a tensor with one number, or one for each position"
            raise NetworkError(f"{self._name} must give {wanted}, not {given}")
        # Positions are picked unevenly, and the weights undo that.
        mean = (batch.weights * loss).mean() if loss.numel() > 1 else loss.sum()
        return mean + 0 * logits.nan_to_num().mean()  # So that a constant loss has a gradient too.
