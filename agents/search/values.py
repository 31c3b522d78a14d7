"""The value of a move: make it in a sampled deal, play on a little, and ask the critic.

Values are rewards as in training: the change in the chance of winning the match, over its typical
swing at this score. The luck of each draw is taken out, which lowers the noise and adds no bias.
"""

from numba import int64, uint64

from gin_env.core.actions import BIG_GIN, DISCARD, DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import CARDS, lowest_card
from gin_env.core.chance import Stream, random_below
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable, refusal
from gin_env.core.melds import best_discards
from gin_env.core.past import forget
from gin_env.core.scoring import multiplier
from gin_env.core.state import DISCARDING, MUST_DRAW, ROUND_OVER, GameRecord, ViewRecord
from gin_env.core.stepping import last_points
from gin_env.core.transition import step
from gin_env.core.view import observe
from gin_env.observations.cards import KNOCK_SLOTS, SLOTS

from ..model.dense import sigmoid
from ..model.hand_model.forward import read_round, sample_hand
from ..model.policy.forward import PROBABILITIES_AT, best_move, likeliest_action
from ..model.value.equity import Doubles
from ..model.value.facts import round_reward, would_meld
from ..model.value.forward import (
    KNOCKS,
    POINTS,
    POINTS_UNIT,
    REWARD,
    SURE,
    TAKES,
    draw_luck,
    knock_case,
    run_reading_critic,
)
from .deals import build_deal
from .searcher import Searcher, adopt_rules, rival_style

DEAL, BRANCH = range(2)
# Beyond this logit, the critic's word on whether the policy would take saves asking the policy.
_SURE = 4.0
# What a discard that the rival melds costs on average.
_FEEDING_COST = 0.23


@compiled
def follow(searcher: Searcher, action: int, turns: int, out: Doubles) -> None:
    """Make a move in a copy of the searcher's deal, and let the policy play both seats on.

    If the deal remembers earlier rounds, the mover reads the rival, who takes and knocks as read.
    `out` gets a reward and round points for the mover after each number of turns, from one up.
    """
    games, view, says = searcher.games, searcher.views[0], searcher.critic.work
    games[BRANCH] = games[DEAL]
    game = games[BRANCH]
    table, seat = game.table, int64(game.table.to_move)
    unit, turn, lucky_reward, lucky_points = POINTS_UNIT * multiplier(table), -1, 0.0, 0.0
    while table.phase < ROUND_OVER:
        sign, move = 1 if table.to_move == seat else -1, action if turn < 0 else -1
        if table.phase != DISCARDING and move not in (TAKE, PASS):
            run_reading_critic(searcher.critic, game, searcher.equity, seat)
            if turn >= 0:
                out[2 * turn] = sign * says[REWARD] - lucky_reward
                out[2 * turn + 1] = (sign * says[POINTS] - lucky_points) * unit
                turn += 1
                if turn == turns:
                    return
                if table.phase == MUST_DRAW or abs(says[TAKES]) > _SURE:
                    move = TAKE if table.phase != MUST_DRAW and says[TAKES] > 0 else refusal(table)
        if move < 0:
            observe(game, int64(table.to_move), view)
            is_read = table.to_move != seat and game.remembered > 0
            move = (
                _rivals_move(searcher, game, view) if is_read else best_move(searcher.policy, view)
            )
        if move == DRAW:
            reward, points = draw_luck(searcher.critic, game, searcher.equity)
            lucky_reward, lucky_points = lucky_reward + sign * reward, lucky_points + sign * points
        elif move in (TAKE, PASS):
            _bury_top_of_stock(game)
        step(game, move)
        turn = max(turn, 0)
    won = last_points(game, seat)
    reward = round_reward(games[DEAL], searcher.equity, seat, won)
    for later in range(turn, turns):
        out[2 * later], out[2 * later + 1] = reward - lucky_reward, won - lucky_points * unit


@compiled
def feeding_luck(game: GameRecord, action: int, danger: float) -> float:
    """The reward that is owed to whether the rival melds a discard, which has this chance.

    That is a third of the noise in a discard's value.
    """
    fed = would_meld(game.hands[1 - game.table.to_move], action - DISCARD)
    return _FEEDING_COST * (danger - fed)


@compiled
def _rivals_move(searcher: Searcher, game: GameRecord, view: ViewRecord) -> int:
    """A sound player's move, but for the knock, on which the critic gave its word at the draw."""
    forget(view)
    policy, move = searcher.policy, best_move(searcher.policy, view)
    if view.table.phase != DISCARDING or move == BIG_GIN:
        return move
    left, best = best_discards(view.hand, discardable(view.table, view.hand))
    if left == 0 or left > view.table.knock_limit:
        return move
    departure = searcher.critic.work[KNOCKS + knock_case(left, move >= KNOCK)]
    chance = sigmoid(departure + (SURE if move >= KNOCK else -SURE))
    # Every branch of a deal has the same stream, so they meet the same rival.
    if random_below(game.stream, 100) + 0.5 < 100 * chance:
        return move if move >= KNOCK else KNOCK + lowest_card(best)
    policy.work[PROBABILITIES_AT + KNOCK_SLOTS : PROBABILITIES_AT + SLOTS] = -1
    return likeliest_action(policy)


@compiled
def _bury_top_of_stock(game: GameRecord) -> None:
    """The order is random, so no odds change, and all branches draw alike on the same turn."""
    top = CARDS - game.table.stock
    skipped = game.deck[top]
    for card in range(top, CARDS - 1):
        game.deck[card] = game.deck[card + 1]
    game.deck[CARDS - 1] = skipped


@compiled
def consider(searcher: Searcher, view: ViewRecord) -> None:
    """Get ready to deal for this view."""
    adopt_rules(searcher, view.table.rules)
    read_round(searcher.hands, view, rival_style(searcher, view))


@compiled
def deal_again(searcher: Searcher, view: ViewRecord, stream: Stream) -> None:
    build_deal(view, sample_hand(searcher.hands, view, stream), stream, searcher.games[DEAL])
    searcher.games[DEAL].stream[0] = stream[0] ^ stream[0] >> uint64(29)
