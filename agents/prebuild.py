"""Builds the library of compiled entries, by using each part of the product once.

`setup.py` runs this with only the build requirements installed: no torch, SciPy or Rich. A test
fails if it makes the product call a kernel that nothing here reaches (see `tests/conftest.py`).
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import gin_env
from gin_env.core import cards, legal, melds, scoring
from gin_env.core.actions import PASS
from gin_env.core.jit import library
from gin_env.core.tally import final_score
from gin_env.game.rules import with_house_rules
from gin_env.observations import VERSIONS

from . import coach
from .arena import play_matches
from .arena.best_response import exploitability
from .external.messages import read_request, write_request
from .learn.actors import BeliefSamples, Options, read_games
from .learn.pool.pool import Pool
from .learn.search.hand_examples import Positions
from .learn.search.lookahead import Lookahead
from .learn.search.turns import TurnRecorder
from .learn.selfplay import CRITIC_WIDTH, SelfPlay
from .model.policy.agent import load_policy
from .play.account import summarise, tell
from .processes import count_cores
from .registry import BOTS, load
from .search import load_searcher, sample_games
from .search.prices import turns_left


def _opening() -> gin_env.View:
    return gin_env.Game(seed=0).view(0)


def _short_match() -> gin_env.Game:
    game, player = gin_env.Game({"target_score": 1}, seed=0), load("simple")
    while game.to_move is not None:
        game.play(player.choose(game.view(game.to_move)))
    return game


def _views(record: gin_env.Record) -> Iterator[gin_env.View]:
    """The mover's view before each move."""
    game = record.start()
    for move in (move for played in record.rounds for move in played.moves):
        yield game.view(game.to_move or 0)
        game.play(move)


def _reviews() -> None:
    record = gin_env.Record.from_game(_short_match())
    coach.review_match(coach.load_coach(), record, 0).to_json()
    coach.rate_play(record, 0).to_json()


def _hints() -> None:
    position = coach.typed_position("As 2s 3s 7c 8c 9c Jd Jh Js 8h Kc", pile="Qh 5c")
    coach.hint(coach.load_coach(), position).to_json()
    coach.load_coach().beliefs(position)
    coach.noticed(load_policy("champion"), gin_env.Record.from_game(_short_match()), 0)


def _search() -> None:
    view = _opening()
    load("grandmaster").choose(view)
    for uniform in (False, True):
        sample_games(view, 1, uniform=uniform)
    turns_left(view.data[0]["table"])


def _training() -> None:
    rng, searcher = np.random.default_rng(0), load_searcher()
    selfplay = SelfPlay([gin_env.Rules()], 0, "match", Pool({"styles": 1}, {}, 1, rng), rng)
    selfplay.recorder = TurnRecorder(selfplay, 1)
    selfplay.observe()
    # With no views to go through, only the types count.
    rows, planes = np.zeros((1, CRITIC_WIDTH), np.float32), np.zeros((0, 0, 0), np.float32)
    options = Options(rows, np.full(rows.shape, PASS, np.int8), rows, rows)
    games, watched = (
        (selfplay.games, selfplay.views[:0]),
        BeliefSamples(planes, rows, planes, planes),
    )
    read_games(searcher.policy, *games, 0, options, planes, rows, rows, watched)
    Lookahead(selfplay, searcher.policy, searcher.value, 1).advantages(options)
    selfplay.write_critic_inputs(options, rows.copy())
    (positions := Positions(selfplay, 1, rng)).sample()
    next(positions.minibatches(searcher.hands, 1))
    selfplay.step(options, np.array([PASS]))


def _environments() -> None:
    for observation in VERSIONS:
        env = gin_env.env(observation=observation)
        env.reset(seed=0)
        env.step(env.observe(env.agent_selection)["action_mask"].argmax())
        gin_env.encode(env.view(env.agent_selection), observation)
        for size in (1, 4096):  # A large batch has a loop of its own.
            batch = gin_env.Batch(size, observation=observation)
            batch.step(batch.reset(seed=0).action_mask.argmax(1))
    vector = gin_env.GinRummyVectorEnv()
    vector.step(vector.reset(seed=0)[0]["action_mask"].argmax(1))
    vector.state()


def _policies() -> None:
    view, policy = _opening(), load_policy("champion")
    policy.choose(view)
    policy.act_on_observations(gin_env.encode(view, "cards")["observation"])


def _bots_and_matches() -> None:
    for name in BOTS:
        play_matches(load(name), load("simple"), 2, luck=True)
        exploitability(name, with_house_rules("tiny", ["max_turns=1"]))


def _games() -> None:
    """Most of these are small kernels, which Python calls for one hand or one move."""
    game = _short_match()
    record = gin_env.Record.from_game(game)
    summarise(game), list(tell(record)), final_score(game.state[0], 0)
    for view in _views(record):
        read_request(write_request(view, 0)).to_text()
    _ = view.unseen, gin_env.deadwood(view.hand), gin_env.Game(seed=0).legal_moves()
    gin_env.settle("As 2s 3s 7c 8c 9c Jd Jh Js 4h", "2c 4c 6c 2d 4d 6d 2h 5h 6h Qh")
    game = gin_env.Game(seed=0)
    while not game.results:  # A round that does not end its match is followed by a deal.
        game.play(load("simple").choose(game.view(game.to_move or 0)))
    # OpenSpiel's bot and our seat at its table call these, but OpenSpiel may not be installed.
    table, hand = view.data[0]["table"], int(view.data[0]["hand"])
    cards.lowest_card(melds.best_discards(hand, legal.discardable(table, hand))[1])
    legal.refusal(table), scoring.best_layoffs(scoring.knocker_sets(hand, 0), 0, 0)


# The slowest come first, so that the processes end together.
_USES = (_reviews, _hints, _search, _training, _environments, _policies, _bots_and_matches, _games)


def _build_for(use: Callable[[], None]) -> set[str]:
    library.building = True
    use()
    return library.used


def build() -> None:
    """Add the entries that the library lacks, and remove those that nothing uses any more."""
    with ProcessPoolExecutor(min(count_cores(), len(_USES)), get_context("spawn")) as pool:
        used = set().union(*pool.map(_build_for, _USES))
    for file in library.BUILT.iterdir():
        if file.stem not in used:
            file.unlink()
    library.BUILT.touch()  # The tests compare this time with those of the sources.


if __name__ == "__main__":
    build()
