"""What speed.py times. Each function sets up and returns a `Work`.

Every workload deals its own cards and chooses its own moves inside the timed call. Where moves are
random, they are uniform over the legal ones, and an episode is one round, as it is for the peers.
"""

import random
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeAlias

import gymnasium
import numba
import numpy as np
import pyspiel
import rlcard
from numpy.typing import NDArray
from open_spiel.python.observation import make_observation

import gin_env
from gin_agents.bots.simple import simple_move
from gin_agents.search import sample_games
from gin_env.core.cards import CARDS
from gin_env.core.chance import Stream, random_below
from gin_env.core.state import ROUND_OVER, Games, Views
from gin_env.core.transition import start_match, step
from gin_env.core.view import observe

Work: TypeAlias = Callable[[], int]
"""Runs for a few milliseconds, and returns how many rounds or steps it played."""

VECTOR_SIZE = 256
WARM_UP_STEPS = 200
MID_ROUND_MOVES = 21
REPEATS = 20


def _picker() -> Callable[[Any], Any]:
    """The quickest way to choose at random in Python, for us and the peers alike."""
    chance = random.Random(0).random

    def pick(options: Sequence[int]) -> int:
        return options[int(chance() * len(options))]

    return pick


def _warmed_up(work: Work) -> Work:
    """A step costs more late in a round, so let the games drift apart before any is timed."""
    for _ in range(WARM_UP_STEPS):
        work()
    return work


@numba.njit
def _pick_from_masks(masks: NDArray[np.int8], stream: Stream) -> NDArray[np.int64]:
    actions, legal = np.empty(len(masks), np.int64), np.zeros(masks.shape[1] + 1, np.uint8)
    for index in range(len(masks)):
        found = np.uint64(0)
        for action in range(masks.shape[1]):
            legal[found] = action
            found += np.uint64(masks[index, action])
        actions[index] = legal[random_below(stream, numba.int64(found))]
    return actions


@numba.njit
def _play_rounds(games: Games, views: Views, stream: Stream, rounds: int) -> int:
    game, view = games[0], views[0]
    for number in range(rounds):
        start_match(game, number % 2)
        while game.table.phase < ROUND_OVER:
            observe(game, numba.int64(game.table.to_move), view)
            step(game, simple_move(view, stream))
    return rounds


def compiled_bots() -> Work:
    games, views = gin_env.Game(seed=0).state, gin_env.Game(seed=0).view(0).data
    stream = np.ones(1, np.uint64)
    return lambda: _play_rounds(games, views, stream, 1000)


def batch(size: int = 1024) -> Work:
    games = gin_env.Batch(size, episode="round")
    stream = np.ones(1, np.uint64)
    masks = games.reset(seed=0).action_mask

    def work() -> int:
        games.step(_pick_from_masks(masks, stream))
        return len(games)

    return _warmed_up(work)


def large_batch() -> Work:
    """A batch whose 8 MB of observations no longer fit the core's own caches."""
    return batch(4096)


def aec() -> Work:
    env, pick = gin_env.env(episode="round"), _picker()
    env.reset(seed=0)

    def work() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(pick(observation["action_mask"].nonzero()[0]))
                steps += 1
        return steps

    return work


def _vector(mode: str) -> Work:
    envs = gymnasium.make_vec(gin_env.ENV_ID, VECTOR_SIZE, mode, episode="round")
    masks, stream = envs.reset(seed=0)[0]["action_mask"], np.ones(1, np.uint64)

    def work() -> int:
        nonlocal masks
        masks = envs.step(_pick_from_masks(masks, stream))[0]["action_mask"]
        return VECTOR_SIZE

    return _warmed_up(work)


def native_vector() -> Work:
    return _vector("vector_entry_point")


def sync_vector() -> Work:
    return _vector("sync")


def _openspiel_rounds(game: Any, decide: Callable[[Any, int], int]) -> Work:
    """Cloning a root and dealing from a shuffled list avoids OpenSpiel's slow ways to do both."""
    root, rng = game.new_initial_state(), np.random.default_rng(0)

    def work() -> int:
        state, deck, steps = root.clone(), rng.permutation(CARDS).tolist(), 0
        while (player := state.current_player()) != terminal:
            if player == chance:
                state.apply_action(deck.pop())
            else:
                state.apply_action(decide(state, player))
                steps += 1
        return steps

    terminal, chance = int(pyspiel.PlayerId.TERMINAL), int(pyspiel.PlayerId.CHANCE)
    return work


def openspiel_bots() -> Work:
    game = pyspiel.load_game("gin_rummy")
    bots = [pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat) for seat in (0, 1)]
    play_round = _openspiel_rounds(game, lambda state, player: bots[player].step(state))

    def work() -> int:
        for bot in bots:
            bot.restart()
        play_round()
        return 1

    return work


def openspiel_tensor() -> Work:
    """The call that OpenSpiel's own RL environment makes. Its list is not turned into an array."""
    pick = _picker()

    def decide(state: Any, player: int) -> int:
        state.observation_tensor(player)
        return pick(state.legal_actions())

    return _openspiel_rounds(pyspiel.load_game("gin_rummy"), decide)


def openspiel_buffer() -> Work:
    """OpenSpiel's fastest way to the same tensor, which overwrites one buffer."""
    game, pick = pyspiel.load_game("gin_rummy"), _picker()
    observation = make_observation(game)

    def decide(state: Any, player: int) -> int:
        observation.set_from(state, player)
        return pick(state.legal_actions())

    return _openspiel_rounds(game, decide)


def rlcard_steps() -> Work:
    env, pick = rlcard.make("gin-rummy", config={"seed": 0}), _picker()

    def work() -> int:
        state, steps = env.reset()[0], 0
        while not env.is_over():
            state = env.step(pick(list(state["legal_actions"])))[0]
            steps += 1
        return steps

    return work


def _game_rounds(legal: Callable[[Any], Sequence[Any]]) -> Work:
    """Each round has a new `Game`, as it has a new state in OpenSpiel."""
    pick, seeds = _picker(), count()

    def work() -> int:
        game, steps = gin_env.Game(seed=next(seeds)), 1
        while game.play(pick(legal(game))) is None:
            steps += 1
        return steps

    return work


def game_ids() -> Work:
    return _game_rounds(gin_env.Game.legal_actions)


def game_text() -> Work:
    return _game_rounds(gin_env.Game.legal_moves)


def openspiel_moves() -> Work:
    pick = _picker()
    game = pyspiel.load_game("gin_rummy")
    return _openspiel_rounds(game, lambda state, _: pick(state.legal_actions()))


def _repeated(call: Callable[[], object], units: int = 1) -> Work:
    def work() -> int:
        for _ in range(REPEATS):
            call()
        return REPEATS * units

    return work


def _mid_round() -> gin_env.Game:
    game, pick = gin_env.Game(seed=0), _picker()
    for _ in range(MID_ROUND_MOVES):
        game.play(pick(game.legal_actions()))
    return game


def _openspiel_mid_round() -> Any:
    state, pick = pyspiel.load_game("gin_rummy").new_initial_state(), _picker()
    for _ in range(MID_ROUND_MOVES):
        while state.is_chance_node():
            state.apply_action(pick(state.legal_actions()))
        state.apply_action(pick(state.legal_actions()))
    return state


def game_clones() -> Work:
    return _repeated(_mid_round().clone)


def openspiel_clones() -> Work:
    return _repeated(_openspiel_mid_round().clone)


def redeals(at_once: int = 100) -> Work:
    view = _mid_round().view(0)
    return _repeated(lambda: sample_games(view, at_once, uniform=True), at_once)


def single_redeals() -> Work:
    return redeals(1)


def openspiel_redeals() -> Work:
    state, sampler = _openspiel_mid_round(), pyspiel.UniformProbabilitySampler(0.0, 1.0)
    return _repeated(lambda: state.resample_from_infostate(0, sampler))
