import random
import shlex
import sys
from collections import Counter

import pytest
from support.driving import dense_deck

import gin_agents
from gin_agents import as_openspiel_bot
from gin_env import Game, GinError, View, deadwood
from gin_env.game.rules import SIZES

pyspiel = pytest.importorskip("pyspiel")
spiel = pyspiel.gin_rummy
UTILS = spiel.GinRummyUtils(13, 4, 10)
GAME = pyspiel.load_game("gin_rummy")


class Watcher(gin_agents.Agent):
    """`expert`, keeping each view that it is shown."""

    def __init__(self):
        self.views, self.expert = [], gin_agents.load("expert")

    def act(self, views, rng):
        self.views.append(View(views.copy()))
        return self.expert.act(views, rng)


def names(cards):
    return set(map(UTILS.card_string, cards))


def play(game, players, deck):
    """Yield the state before each move. An illegal one raises."""
    state, cards = game.new_initial_state(), map(UTILS.card_int, deck)
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(next(cards))
        else:
            yield state
            state.apply_action_with_legality_check(players[state.current_player()](state))
    yield state


def thrower_back(rng):
    """A rival that plays at random, and often throws back the card that it has just taken."""

    def move(state):
        took = state.history()[-1] == spiel.DRAW_UPCARD_ACTION
        if took and state.current_phase() == spiel.Phase.DISCARD and rng.random() < 0.5:
            return state.prev_upcard()
        return rng.choice(state.legal_actions())

    return move


def least_deadwood(state, player):
    if state.current_player() != player:
        return state.deadwood()[player]
    return min(least_deadwood(state.child(action), player) for action in state.legal_actions())


@pytest.mark.parametrize("parameters", [{}, {"oklahoma": True}, {"knock_card": 0, "gin_bonus": 9}])
def test_the_agent_sees_its_own_side_of_the_table_whatever_the_rival_does(parameters):
    game, rng, seen = pyspiel.load_game("gin_rummy", parameters), random.Random(0), Counter()
    for number in range(30):
        agent, seat = Watcher(), number % 2
        players = [as_openspiel_bot(agent, game, seat).step, thrower_back(rng)][:: 1 - 2 * seat]
        for state in play(game, players, dense_deck(rng)):
            if state.current_player() == seat and state.current_phase() == spiel.Phase.DRAW:
                players[seat](state)
                view = agent.views[-1]
                assert set(view.hand) == names(state.hands()[seat])
                assert set(view.pile) == names([*state.discard_pile(), state.upcard()])
                assert set(view.rival_known) <= names(state.hands()[1 - seat])
                assert (view.stock_size, view.knock_limit) == (
                    state.stock_size(),
                    state.knock_card(),
                )
                assert all(e.card is None for e in view.history if e[:2] == (1, "draw"))
                seen["thrown back"] += len({e.card for e in view.history[-2:]}) == 1
        seen["won"] += state.returns()[seat] > 0
    assert seen["thrown back"] > 10
    assert seen["won"] > 15


def test_melds_and_layoffs_leave_the_least_deadwood():
    rng, seen = random.Random(1), Counter()
    players = [as_openspiel_bot("simple", GAME, seat).step for seat in (0, 1)]
    for _ in range(60):
        best = {}
        for state in play(GAME, players, dense_deck(rng)):
            mover, phase = state.current_player(), state.current_phase()
            if phase == spiel.Phase.KNOCK and len(state.hands()[mover]) == 10:
                best[mover] = deadwood(names(state.hands()[mover]))
            elif phase == spiel.Phase.LAYOFF and mover not in best:
                best[mover] = least_deadwood(state, mover)
        assert {seat: state.deadwood()[seat] for seat in best} == best
        seen.update(showdowns=bool(best), layoffs=len(state.layoffs()))
    assert min(seen.values()) > 20


@pytest.mark.parametrize(("agent", "knocks"), [("simple", True), ("py:holder.py:play", False)])
def test_at_the_wall_the_agent_chooses_whether_to_knock(agent, knocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "holder.py").write_text("play = lambda view: view.legal_moves()[0]")
    top = ["As", "2s", "3s", "7c", "8c", "9c", "Jd", "Jh", "Js", "2d"]
    deck = [card for card in Game(seed=0).rounds[0].deck if card not in top]

    def throw_the_draw(state):
        legal = state.legal_actions()
        if state.current_phase() == spiel.Phase.DISCARD:
            return state.history()[-1]
        return spiel.PASS_ACTION if spiel.PASS_ACTION in legal else spiel.DRAW_STOCK_ACTION

    states = play(GAME, [throw_the_draw] * 2, deck[:10] + top + deck[10:])
    wall = next(state for state in states if state.current_phase() == spiel.Phase.WALL)
    action = as_openspiel_bot(agent, GAME, 1).step(wall)
    assert action == (spiel.KNOCK_ACTION if knocks else spiel.PASS_ACTION)


@pytest.mark.parametrize("sizes", [(4, 3, 3), (6, 2, 4), (7, 3, 5), (13, 4, 7), (10, 4, 7)])
def test_a_small_table_is_played_to_the_end(sizes):
    game = pyspiel.load_game("gin_rummy", dict(zip(SIZES, sizes, strict=True)))
    rng, utils, ends = random.Random(0), spiel.GinRummyUtils(*sizes), Counter()
    watchers = Watcher(), Watcher()
    bots = [as_openspiel_bot(agent, game, seat) for seat, agent in enumerate(watchers)]
    # OpenSpiel's first suit is spades, which is our last in play.
    ours = "cdhs"[: sizes[1]]
    suits = str.maketrans("scdh"[: sizes[1]], ours[-1] + ours[:-1])
    for _ in range(60):
        state = game.new_initial_state()
        while not state.is_terminal():
            seat, is_drawing = state.current_player(), state.current_phase() == spiel.Phase.DRAW
            if state.is_chance_node():
                state.apply_action(rng.choice(state.legal_actions()))
                continue
            action = bots[seat].step(state)
            if is_drawing:
                held = {utils.card_string(card).translate(suits) for card in state.hands()[seat]}
                assert set(watchers[seat].views[-1].hand) == held
            state.apply_action_with_legality_check(action)
        ends[state.returns()[0] != 0] += 1
    assert ends[True] > 30


def test_an_engine_is_never_sent_a_position_that_it_must_refuse():
    spec = f"exec:{shlex.quote(sys.executable)} -m gin_agents engine expert"
    rng = random.Random(2)
    with gin_agents.load(spec, engine_timeout=120) as agent:
        players = [as_openspiel_bot(agent, GAME, 0).step, thrower_back(rng)]
        ends = [list(play(GAME, players, dense_deck(rng)))[-1] for _ in range(6)]
    assert sum(state.returns()[0] for state in ends) > 0


@pytest.mark.parametrize(
    ("agent", "game", "player", "said"),
    [
        ("simple", "gin_rummy(num_ranks=3,num_suits=3,hand_size=3)", 0, "9 cards, but .* need 10"),
        ("simple", "gin_rummy(gin_bonus=5000)", 0, "gin_bonus must be"),
        ("simple", "kuhn_poker", 0, "the game must be"),
        ("simple", "gin_rummy", 2, "the player must be 0 or 1"),
        (print, "gin_rummy", 0, "an Agent or a spec"),
    ],
)
def test_what_cannot_be_played_gets_one_line(agent, game, player, said):
    with pytest.raises(GinError, match=said):
        as_openspiel_bot(agent, pyspiel.load_game(game), player)
