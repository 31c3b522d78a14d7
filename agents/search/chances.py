"""A move's value as the chance of winning the match. A match that is cut off is half a win.

The critic learned its rewards at scores where much is at stake. With a long lead, or with few
rounds left, its error would outweigh all that can still change, so there the chance is worked out
from the points that it expects.
"""

import numpy as np
from numba import int16, int64

from gin_env.core.actions import BIG_GIN, DRAW, KNOCK, TAKE
from gin_env.core.cards import BIT, lowest_card
from gin_env.core.chance import Stream
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable, is_legal
from gin_env.core.melds import best_discards, deadwood
from gin_env.core.scoring import multiplier, showdown_points
from gin_env.core.state import (
    DISCARDING,
    GIN,
    ROUND_OVER,
    VOID,
    GameRecord,
    RulesRecord,
    TableRecord,
    ViewRecord,
)
from gin_env.core.stepping import Integers, last_points
from gin_env.core.table import top_discard
from gin_env.core.view import observe

from ..model.policy.forward import best_move
from ..model.value.equity import MOST_POINTS, SCALE, Doubles, look_up, win_chance
from ..model.value.forward import POINTS, POINTS_UNIT, REWARD, run_critic
from .searcher import Searcher, adopt_rules
from .values import BRANCH, DEAL, consider, deal_again, follow

NO_ACTION = -1
PRICING_TURNS = 4
TRUSTED_STAKES = 0.25
"""The critic's reward is taken as it is while a point is worth this share of one at 0 to 0."""
LEAST_RISK = 0.01
"""A move that plays on keeps at least this share of the risk of losing the match."""
POINTS_A_MATCH = 200
"""What the whole match is worth in points, where no one point changes the chance of it."""
_BEYOND_DOUBT = 1e-12


@compiled
def turns_left(table: TableRecord) -> int:
    """The turns after this one, if every card comes from the stock. The mover has drawn."""
    return min(table.stock - table.rules.stock_reserve, table.rules.max_turns - table.turns - 1)


@compiled
def ends_round(table: TableRecord, action: int) -> bool:
    return action == BIG_GIN or (action < DRAW and (action >= KNOCK or turns_left(table) == 0))


@compiled
def wins_for_sure(view: ViewRecord, action: int) -> bool:
    """Whether a legal move is gin, or takes the card for gin, and the bonus wins the match."""
    table, hand = view.table, view.hand
    if action == TAKE:
        eleven = hand | BIT[top_discard(table)]
        is_big = table.rules.big_gin and deadwood(eleven) == 0
        is_gin = best_discards(eleven, hand)[0] == 0
    else:
        is_big = action == BIG_GIN
        is_gin = KNOCK <= action < DRAW and deadwood(hand ^ BIT[action - KNOCK]) == 0
    needed = table.rules.target_score - table.scores[view.seat]
    return (is_big and showdown_points(table, 0, 0, True) >= needed) or (
        is_gin and showdown_points(table, 0, 0, False) >= needed
    )


@compiled
def sure_win(view: ViewRecord) -> int:
    """For the seat to move: a move that wins the match whatever is hidden, or NO_ACTION."""
    table, hand, knock = view.table, view.hand, NO_ACTION
    if table.phase == DISCARDING:
        knock = KNOCK + lowest_card(best_discards(hand, discardable(table, hand))[1])
    for action in (int64(BIG_GIN), int64(knock), int64(TAKE)):
        if is_legal(table, hand, action) and wins_for_sure(view, action):
            return action
    return NO_ACTION


@compiled
def _typical_win(margins: Doubles, rules: RulesRecord) -> float:
    can_knock = rules.knock_limit > 0 or rules.upcard_sets_limit
    bonuses = (int16(0), rules.undercut_bonus, rules.gin_bonus, rules.gin_bonus)
    points = rounds = 0.0
    for ending in range(0 if can_knock else GIN, VOID):
        for margin in range(MOST_POINTS):
            points += margins[ending, margin] * (margin + bonuses[ending])
            rounds += margins[ending, margin]
    return points / rounds * (1 + 0.25 * rules.spades_double)


@compiled
def _reaches_target(searcher: Searcher, score: int) -> float:
    """The chance that a seat with this score gets to the target in the rounds that are left.

    It wins half of them. The square root of its points is then near enough normal, with a
    standard deviation of half the root of a typical win.
    """
    stakes = searcher.race.stakes[0]
    wins_needed = (stakes.target - score) / stakes.typical_win
    lead = np.sqrt(stakes.rounds_left / 2) - np.sqrt(wins_needed)
    wins_a_round = 1 - 1 / (1 << min(stakes.rounds_left, 62))
    return 1.0 if lead > 3 else min(1 / (1 + np.exp(-3.3 * lead)), wins_a_round)


@compiled
def _chance_after(searcher: Searcher, points: float) -> float:
    """If the round ends with the seat winning these points, or conceding them if negative."""
    stakes, won = searcher.race.stakes[0], int64(np.floor(points + 0.5))
    own, other = stakes.own + max(won, 0), stakes.other + max(-won, 0)
    chance = win_chance(searcher.equity, stakes.target, own, other)
    if max(own, other) >= stakes.target:
        return chance
    arrives, rival_arrives = _reaches_target(searcher, own), _reaches_target(searcher, other)
    if arrives == rival_arrives == 1:
        return chance
    return (1 + arrives - rival_arrives) / 2 + arrives * rival_arrives * (chance - 0.5)


@compiled
def _worth_of_a_point(searcher: Searcher) -> float:
    typical = searcher.race.stakes[0].typical_win
    return (_chance_after(searcher, typical) - _chance_after(searcher, -typical)) / (2 * typical)


@compiled
def weigh_stakes(searcher: Searcher, table: TableRecord, seat: int, rounds: int) -> None:
    """Fill the searcher's stakes. `rounds` counts the finished ones."""
    adopt_rules(searcher, table.rules)
    stakes, equity = searcher.race.stakes[0], searcher.equity
    stakes.target, stakes.own, stakes.other = table.rules.target_score, 0, 0
    stakes.rounds_left = max(table.rules.max_rounds - rounds - (table.phase < ROUND_OVER), 0)
    stakes.typical_win = _typical_win(searcher.margins, table.rules)
    at_the_start = max(_worth_of_a_point(searcher), _BEYOND_DOUBT)
    stakes.own, stakes.other = table.scores[seat], table.scores[1 - seat]
    stakes.chance = _chance_after(searcher, 0.0)
    if table.phase < ROUND_OVER:
        per_point = _worth_of_a_point(searcher)
        stakes.per_point = per_point if per_point > _BEYOND_DOUBT else 0.0
        stakes.swing = look_up(equity, stakes.target, stakes.own, stakes.other, SCALE)
        in_time = _reaches_target(searcher, stakes.own) * _reaches_target(searcher, stakes.other)
        stakes.trust = in_time * min(stakes.per_point / (TRUSTED_STAKES * at_the_start), 1)


@compiled
def _as_chance(searcher: Searcher, reward: float, points: float, is_over: bool) -> float:
    """What a reward and a round's points come to. Until it is over, they are the critic's."""
    stakes = searcher.race.stakes[0]
    by_reward = stakes.chance + stakes.swing * reward
    if stakes.trust == 1:
        return by_reward
    # A win and a loss of one size, at the odds that give these points on average.
    size = points if is_over else np.sqrt(points**2 + stakes.typical_win**2)
    wins = 1.0 if is_over else (1 + points / size) / 2
    by_points = wins * _chance_after(searcher, size) + (1 - wins) * _chance_after(searcher, -size)
    return stakes.trust * by_reward + (1 - stakes.trust) * by_points


@compiled
def as_points(searcher: Searcher, chance: float, points: float) -> float:
    """A gain in the chance and in the round's points, on a scale that is the same at any score."""
    per_point = searcher.race.stakes[0].per_point
    return chance / per_point if per_point else points + POINTS_A_MATCH * chance


@compiled
def best_chance(searcher: Searcher, view: ViewRecord, action: int) -> float:
    """The most that a move's chance can be, whatever the critic says."""
    if ends_round(view.table, action) or wins_for_sure(view, action):
        return 1.0
    return 1 - LEAST_RISK * (1 - searcher.race.stakes[0].chance)


@compiled
def prepare(searcher: Searcher, view: ViewRecord) -> None:
    """Get ready to deal for this view, and to value its moves."""
    consider(searcher, view)
    weigh_stakes(searcher, view.table, int64(view.seat), int64(view.rounds))


@compiled
def play_move(searcher: Searcher, action: int, turns: int) -> tuple[float, float]:
    """The chance of the match and the round's points, for a move in the searcher's deal.

    With the luck of the draws taken out, one deal's chance may lie outside 0 to 1.
    """
    values, last = searcher.scratch, 2 * (turns - 1)
    follow(searcher, action, turns, values)
    reward, points = values[last], values[last + 1]
    if ends_round(searcher.games[DEAL].table, action):
        return _chance_after(searcher, points), points
    branch, seat = searcher.games[BRANCH], int64(searcher.games[DEAL].table.to_move)
    is_over = branch.table.phase >= ROUND_OVER
    scored = np.float64(last_points(branch, seat)) if is_over else points
    return _as_chance(searcher, reward, scored, is_over), points


@compiled
def play_out(
    searcher: Searcher,
    view: ViewRecord,
    actions: Integers,
    deals: int,
    stream: Stream,
    wins: Doubles,
    points: Doubles,
) -> None:
    """Make each legal action in the same fresh deals, for the seat to move.

    Its chance of winning the match and its round points go to `deal * len(actions) + action`.
    """
    prepare(searcher, view)
    for deal in range(deals):
        deal_again(searcher, view, stream)
        for index in range(len(actions)):
            place = deal * len(actions) + index
            chance, points[place] = play_move(searcher, actions[index], PRICING_TURNS)
            wins[place] = 1.0 if wins_for_sure(view, actions[index]) else chance


@compiled
def appraise(searcher: Searcher, game: GameRecord, seat: int) -> float:
    """A seat's chance of winning the match, with both hands seen: never for a round in play."""
    table, mover, view = game.table, int64(game.table.to_move), searcher.views[0]
    weigh_stakes(searcher, table, mover, int64(game.rounds))
    chance = searcher.race.stakes[0].chance
    if table.phase < ROUND_OVER:
        observe(game, mover, view)
        if sure_win(view) != NO_ACTION:
            chance = 1.0
        elif table.phase == DISCARDING:
            searcher.games[DEAL] = game
            chance = play_move(searcher, best_move(searcher.policy, view), 1)[0]
        else:
            run_critic(searcher.critic, game, searcher.equity)
            says, unit = searcher.critic.work, POINTS_UNIT * multiplier(table)
            reward, points = np.float64(says[REWARD]), np.float64(says[POINTS] * unit)
            chance = _as_chance(searcher, reward, points, False)
    chance = min(max(chance, 0), 1)
    return chance if seat == mover else 1 - chance
