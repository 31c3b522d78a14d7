import json
import random
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.driving import noisy_positions, reshuffle_hidden
from support.tables import THREE_MELDS, after_drawing, noisy_views, stacked

from gin_agents.coach import analyze, hint, load_coach, typed_position
from gin_agents.model.policy.agent import load_policy
from gin_env import Game, GinError, Record
from gin_env.game.notation import parse_move

CASES = Path(__file__).parents[1] / "data" / "coach"
SMALL = 600


def case(name):
    return Record.load(CASES / f"hint-{name}.json").replay().view(0)


def by_move(view, budget=SMALL):
    return {advice.move: advice for advice in analyze(load_coach(), view, budget=budget).moves}


def advice_for(name, move):
    """The sentences for this move, whether or not the coach would choose it."""
    actions = np.array([parse_move(move)])
    adviser = SimpleNamespace(act=lambda *_: actions, probabilities=load_coach().probabilities)
    return hint(adviser, case(name), budget=SMALL).moves[0]


def test_a_hint_has_legal_moves_best_first_each_with_a_price_and_a_point():
    for view in noisy_views(seed=1, moves=40):
        advice = hint(load_coach(), view, budget=SMALL)
        assert 1 <= len(advice.moves) <= 3
        assert {each.move for each in advice.moves} <= set(view.legal_moves())
        chances = [each.price.win_chance for each in advice.moves]
        assert chances == sorted(chances, reverse=True)
        assert all(each.favours and each.price.win_margin > 0 for each in advice.moves)
        assert json.loads(json.dumps(advice.to_json())) == advice.to_json()


def test_any_policy_can_advise_and_then_its_own_move_leads():
    easy = load_policy("easy")
    for view in noisy_views(seed=1, moves=40):
        moves = hint(easy, view, budget=100).moves
        assert moves[0].move == easy.choose(view)
        shares = np.sort(easy.probabilities(view)[0])[::-1]
        assert moves[0].probability == pytest.approx(shares[0], abs=1e-4)


def test_hidden_cards_change_neither_a_hint_nor_the_map():
    def ask():
        view = game.view(game.to_move)
        return hint(load_coach(), view, budget=200), load_coach().beliefs(view).tolist()

    game, rng = Game(seed=2), random.Random(2)
    for _ in noisy_positions(game, 2, 30):
        before, real = ask(), game.state.copy()
        reshuffle_hidden(game.state[0], game.to_move, rng)
        assert ask() == before
        game.state[:] = real


def test_threads_can_share_the_coach():
    def ask(view):
        return hint(load_coach(), view, budget=SMALL)

    views = list(noisy_views(seed=3, moves=12))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(ask, views)) == list(map(ask, views))


def test_a_waiting_seat_gets_no_hint():
    with pytest.raises(GinError, match="no move to make"):
        hint(load_coach(), Game(seed=0).view(1))


def test_the_coach_needs_neither_torch_nor_the_games():
    program = (
        "import sys, gin_env; from gin_agents.coach import hint, load_coach;"
        "hint(load_coach(), gin_env.Game(seed=0).view(0), budget=0);"
        "assert not {'torch', 'gin_agents.play'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_choosing_a_move_does_not_flatter_its_price():
    # The jacks mirror each other, so whichever is chosen is truly no better than the other.
    view = after_drawing("As 2s 3s 3c 4c 5c 7c 8c 9c Jh", "Jd", rules="straight").view(0)
    leads = []
    for seed in range(30):
        moves = analyze(load_coach(), view, seed=seed, budget=500).moves
        if moves[0].move in ("discard Jh", "discard Jd"):
            (other,) = (each for each in moves[1:] if each.move[-2] == "J")
            leads.append(moves[0].price.points - other.price.points)
    assert len(leads) > 15
    assert abs(np.mean(leads)) < 3 * np.std(leads) / len(leads) ** 0.5


def test_a_take_that_makes_no_meld_is_explained_by_the_cards_that_would_help():
    advice = advice_for("take-useless", "take")
    assert (
        advice.favours
        == "J♠ goes with your J♦ 10♠, and can raise the cards that would help you from 6 to 10."
    )
    assert "no meld" not in advice.reason


def test_refusing_a_meld_has_its_reason():
    advice = advice_for("decline-meld", "draw")
    assert "melding 9♣ would leave 10♠ loose" in advice.favours
    assert advice.gives_up.startswith("It passes up the meld 9♣ 9♥ 9♠")


def test_a_dearer_discard_says_what_it_buys():
    advice = advice_for("discard-no-but", "discard 2c")
    assert "It keeps the chance of a meld with J♣, which throwing 10♣ loses." in advice.favours
    assert advice.gives_up == "It leaves 31 deadwood, where throwing 10♣ would leave 23."


@pytest.mark.parametrize(
    ("name", "move", "deadwood"),
    [("silent-on-knock", "discard Ah", 7), ("void-over-knock", "discard 8d", 4)],
)
def test_passing_up_a_knock_tells_both_sides(name, move, deadwood):
    advice = advice_for(name, move)
    assert "would be undercut about" in advice.favours
    assert f"passes up a knock with {deadwood} deadwood" in advice.gives_up
    offered = hint(load_coach(), case(name), budget=SMALL).moves
    assert {each.move.split()[0] for each in offered} == {"knock", "discard"}


def test_no_out_is_promised_when_no_draw_is_left():
    for advice in by_move(case("outs-no-draw")).values():
        assert not re.search("gin,|would help|chance of a meld", advice.reason)


def test_at_match_point_the_knock_wins_the_match_though_it_scores_less():
    moves = by_move(case("match-point"), budget=8000)
    knock, plays_on = moves["knock 7h"], moves["discard 7h"]
    assert knock.price.points < plays_on.price.points
    assert knock.price.win_chance > 0.9
    assert "wins the match" in knock.favours
    assert "wins the match" in plays_on.gives_up


def test_outs_in_the_pile_or_with_the_rival_do_not_count():
    hand = "As 2s 3s 7c 8c 5d 5h Qh Ks Td"
    game = stacked(hand, "6c", moves=("pass", "take", "discard 9d"))
    assert "the 4 cards that would help" in by_move(game.view(0))["draw"].favours


def test_one_sentence_names_the_move_a_reason_and_the_cards_that_are_as_good():
    view = typed_position("As 2s 3s 3c 4c 5c 7c 8c 9c Jh Jd", "Js Jc", rules="straight")
    found = hint(load_coach(), view)
    assert set(found.equal) == {"discard Jh", "discard Jd"}
    assert re.fullmatch(
        r"Discard (J♥ \(J♦|J♦ \(J♥) would do as well\), because [^.]+\.", found.sentence
    )
    lone = hint(load_coach(), typed_position("As 2s 3s 7c 8c 9c 5d 9h Js Qs", "4d Ks"), budget=400)
    assert lone.equal == ("take",)
    assert lone.sentence.startswith("Take K♠, because K♠ makes the meld J♠ Q♠ K♠")


def test_a_throw_out_of_a_meld_says_that_the_hand_regroups():
    moves = by_move(typed_position("4c 4h 4s Kc Kh Ks Ad 2c 2s 3c 3d", "Qh 5c"))
    for move in ("discard 4s", "knock 4s"):
        assert "It regroups your hand around the meld 2♣ 3♣ 4♣." in moves[move].favours
    assert "regroups" not in moves["discard Ks"].reason


def test_ctrl_c_ends_an_analysis_that_would_take_hours():
    view = Game(seed=0).view(0)
    before, threads = analyze(load_coach(), view, budget=100), set(threading.enumerate())
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        analyze(load_coach(), view, budget=10**9)
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
        assert not thread.is_alive()
    assert analyze(load_coach(), view, budget=100) == before


def test_gin_is_called_gin():
    (gin,) = hint(load_coach(), after_drawing(f"{THREE_MELDS} 5c", "Ks").view(0)).moves
    assert (gin.move, gin.label) == ("knock Ks", "Gin, throwing K♠")
    assert gin.reason.startswith("Gin scores 25 points")
    big = hint(load_coach(), after_drawing(f"{THREE_MELDS} 4s", "5c").view(0), budget=SMALL)
    assert [each.reason[:28] for each in big.moves] == ["All 11 cards meld: 31 points"]
