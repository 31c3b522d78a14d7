"""Fitting the search's two networks on the trainer's own games.

With `lookahead`, the value network keeps up with the policy all through a run. In the last phase,
`search_share`, the policy is frozen and plays its likeliest moves, and both networks learn.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...model.dense import Floats
from ...model.hand_model.forward import pack_hands
from ...model.hand_model.inputs import MELDED_COUNTS
from ...model.hand_model.judge import LOG_MOST_ODDS
from ...model.hand_model.network import HandModel
from ...model.search_networks import SearchWeights, shipped_search_weights
from ...model.value import forward as value
from ...model.value.luck import LUCK_FEATURES
from ...model.value.network import ValueNetwork
from ..actors import Options
from ..config import Config
from ..optimiser import Optimiser
from ..policies import Policy
from ..selfplay import SelfPlay
from .hand_examples import HandExamples, Positions
from .lookahead import Lookahead
from .turns import TurnRecorder

Losses = dict[str, Tensor]

_VALUE_RATE, _HANDS_RATE, _WEIGHT_DECAY, _WARM_UP_STEPS = 6e-4, 1e-3, 0.01, 50
_VALUE_MINIBATCH, _HANDS_MINIBATCH = 2048, 192
_TD_LAMBDA = 0.7
_MASKED = -1e9


class SearchTrainer:
    def __init__(
        self,
        config: Config,
        policy: Policy,
        selfplay: SelfPlay,
        make_optimiser: Callable[..., Optimiser],
        rng: np.random.Generator,
    ) -> None:
        """Both networks start as the champion's, until `start_from` gives others."""
        self._config, self._policy, self._selfplay, self._rng = config, policy, selfplay, rng
        self._value, self._hands = ValueNetwork(), HandModel()
        self.start_from(shipped_search_weights())
        self._value_optimiser = make_optimiser("value_optimiser", value=self._value)
        self._hands_optimiser = make_optimiser("hands_optimiser", hands=self._hands)
        self._turns = TurnRecorder(selfplay, config.horizon)
        self._lookahead: Lookahead | None = None
        if config.lookahead:
            selfplay.recorder = self._turns

    def start_from(self, weights: SearchWeights) -> None:
        for network, layers in ((self._hands, weights.hands), (self._value, weights.value)):
            network.load_state_dict({name: torch.from_numpy(w) for name, w in layers.items()})

    @property
    def has_learnt(self) -> bool:
        """Whether the value network has taken a step, for `lookahead` or in the last phase."""
        return bool(self._value_optimiser.state["steps"])

    def look_ahead(self, options: Options) -> Floats:
        if self._lookahead is None:  # The networks have changed since the last rollout.
            networks = self._policy.actor, value.pack_value(_arrays(self._value))
            self._lookahead = Lookahead(self._selfplay, *networks, self._config.lookahead_turns)
        return self._lookahead.advantages(options)

    def keep_up(self) -> dict[str, float]:
        """After an iteration of PPO, teach the value network from the same moves."""
        self._lookahead = None
        return _fit(self._value_optimiser, self._value_losses(epochs=1), _VALUE_RATE)

    def iterate(self, progress: float) -> dict[str, float]:
        """One iteration of the last phase, whose `progress` runs from 0 to 1."""
        selfplay, rng, config = self._selfplay, self._rng, self._config
        selfplay.recorder, positions = self._turns, Positions(selfplay, config.horizon, rng)
        for step in range(config.horizon):
            selfplay.observe()
            positions.sample()
            options = self._policy.read(step, selfplay)
            actions = options.actions_of(options.probabilities.argmax(1))
            self._turns.explore(options, actions, rng)
            selfplay.step(options, actions)
        self._value_optimiser.stopwatch.lap("games")
        # One iteration has few rounds. With a slower fall, the networks end fitted to the last few.
        share = (1.01 - progress) ** 2
        figures = _fit(self._value_optimiser, self._value_losses(epochs=2), _VALUE_RATE * share)
        self._hands.start_missing_judge()
        minibatches = positions.minibatches(pack_hands(_arrays(self._hands)), _HANDS_MINIBATCH)
        hand_losses = map(self._hand_losses, minibatches)
        return figures | _fit(self._hands_optimiser, hand_losses, _HANDS_RATE * share)

    def _outputs(self, rows: np.ndarray) -> tuple[Tensor, Tensor, Tensor]:
        """For these decisions: all the outputs, the three values, and the luck in each value."""
        turns, optimiser = self._turns.buffers, self._value_optimiser
        cards, owners = optimiser.tensors(*self._turns.loose_cards(rows))
        with optimiser.autocast():
            hidden = self._value(cards, owners, optimiser.rows(turns.table, rows))
        outputs = self._value["head"](hidden.float())  # Rounding here would bias the values.
        blocks = torch.stack([outputs[:, at : at + 1 + LUCK_FEATURES] for at in value.VALUES], 1)
        luck = blocks[..., 1:] * optimiser.rows(turns.luck_features, rows)[:, None]
        return outputs, blocks[..., 0], luck.sum(2)

    def _value_losses(self, epochs: int) -> Iterator[Losses]:
        turns, rows_of = self._turns.finish(), self._value_optimiser.rows
        values, luck = np.zeros((2, *turns.outcomes.shape), np.float32)
        asked = np.flatnonzero(turns.asked)
        for rows in np.array_split(asked, len(asked) // _VALUE_MINIBATCH + 1):
            with torch.no_grad():
                _, found, lucky = self._outputs(rows)
            values.reshape(-1, 3)[rows], luck.reshape(-1, 3)[rows] = found.cpu(), lucky.cpu()
        returns, usable = turns.returns(values, luck, _TD_LAMBDA)

        # Every rank must take the same number of steps, however many of its turns are usable.
        wanted = epochs * self._config.horizon * self._config.games // 2
        order = np.resize(self._rng.permutation(np.flatnonzero(usable)), wanted)
        for rows in np.array_split(order, -(-wanted // _VALUE_MINIBATCH)):
            outputs, found, lucky = self._outputs(rows)
            errors = (found + lucky - rows_of(returns, rows)).square().mean(0)
            takes = functional.binary_cross_entropy_with_logits(
                outputs[:, value.TAKES], rows_of(turns.takes, rows)
            )
            cases = rows_of(turns.knock_cases, rows)
            logits = outputs.gather(1, value.KNOCKS + cases.clamp(min=0)[:, None])[:, 0]
            logits = logits + torch.where(cases < value.KNOCK_CASES // 2, -value.SURE, value.SURE)
            knocks = functional.binary_cross_entropy_with_logits(
                logits, rows_of(turns.knocks, rows), 4.0 * (cases >= 0)
            )
            edges, is_read = self._value.edges(rows_of(turns.table, rows))
            losses = {
                "search/payoff": errors[0],
                "search/points": 0.2 * errors[1],
                "search/chance": 0.2 * errors[2],
                "search/moves": 0.05 * (takes + knocks),
                "search/edge": (is_read * (edges - rows_of(turns.edges, rows)).square()).mean(),
            }
            yield {name: loss * bool(usable.any()) for name, loss in losses.items()}

    def _hand_losses(self, examples: HandExamples[np.ndarray]) -> Losses:
        network, seen = self._hands, HandExamples(*self._hands_optimiser.tensors(*examples))
        with self._hands_optimiser.autocast():
            state, whole = network.trunk(seen.cards, seen.context, seen.possible)
            picks = network.pick_logits(state, seen.stages, seen.picks, seen.have, seen.outs)
        state, whole, picks = state.float(), whole.float(), picks + _MASKED * (1 - seen.free)

        def card_loss(head: str, truths: Tensor, counted: Tensor) -> Tensor:
            logits = network[head](state)[..., 0].T
            loss = functional.binary_cross_entropy_with_logits(logits, truths, counted)
            return loss / counted.mean().clamp(min=1e-9)

        counts = torch.arange(MELDED_COUNTS, device=whole.device)
        too_many = counts > (seen.held * seen.unseen).sum(1, keepdim=True)
        melded = network["melded_head"](whole) + _MASKED * too_many
        given = network["given_melded"](torch.cat([whole, counts == seen.melded[:, None]], 1))
        deadwood = network["deadwood_head"](given.relu())
        is_real = network.verdicts(seen.finished, seen.context, whole) + LOG_MOST_ODDS
        mistakes = functional.softplus(-is_real[:, 0]) + functional.softplus(is_real[:, 1:]).mean(1)
        return {
            "search/held_cards": 8 * card_loss("held_head", seen.held, seen.unseen),
            "search/dangers": 4 * card_loss("danger_head", seen.dangers, seen.own),
            "search/melded": functional.cross_entropy(melded, seen.melded),
            "search/deadwood": functional.cross_entropy(deadwood, seen.deadwood),
            "search/melded_distance": _ranked_probability_score(melded, seen.melded),
            "search/deadwood_distance": 0.5 * _ranked_probability_score(deadwood, seen.deadwood),
            "search/picks": -4 * (picks.log_softmax(2) * seen.next_cards).sum(2).mean(),
            "search/judge": mistakes.mean(),
        }


def _arrays(network: torch.nn.Module) -> dict[str, Floats]:
    return {name: each.numpy(force=True) for name, each in network.state_dict().items()}


def _ranked_probability_score(logits: Tensor, truths: Tensor) -> Tensor:
    """A proper loss for (positions, ordered classes) that grows with the distance from the truth.

    Cross-entropy alone barely notices when every guess at the deadwood is a point too low.
    """
    is_reached = torch.arange(logits.shape[1], device=logits.device) >= truths[:, None]
    return (logits.softmax(1).cumsum(1) - is_reached.float()).square().sum(1).mean()


def _fit(optimiser: Optimiser, minibatches: Iterable[Losses], rate: float) -> dict[str, float]:
    """Take a step on the sum of each minibatch's losses, and return their means."""
    totals: Counter[str] = Counter()
    for losses in minibatches:
        warm_up = min((int(optimiser.state["steps"]) + 1) / _WARM_UP_STEPS, 1)
        optimiser.minimise(torch.stack([*losses.values()]).sum(), rate * warm_up, _WEIGHT_DECAY)
        totals.update({name: loss.item() for name, loss in losses.items()} | {"steps": 1})
    steps = totals.pop("steps")
    return {name: total / steps for name, total in totals.items()}
