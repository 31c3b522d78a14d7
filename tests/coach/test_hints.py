import json
import random
import re
from collections import Counter

import numpy as np
import pytest
from support import reference
from support.driving import noisy_positions, reshuffle_hidden
from support.tables import THREE_MELDS, after_drawing, noisy_views, stacked

from gin_agents.coach import hint, load_coach
from gin_agents.coach.reasons import explain
from gin_env import Game, GinError
from gin_env.game.notation import CARD_NAMES, MOVE_NAMES, parse_cards, parse_move

DANGER = np.random.default_rng(0).random(52) * 0.4


def reason(game, move):
    return explain(game.view(0), parse_move(move), DANGER)


def names(text):
    return {CARD_NAMES[card] for card in parse_cards(text)}


def could_meld(card, others):
    return any(card in meld and meld <= {card, *others} for meld in reference.MELDS)


def least_after_taking(hand, card):
    return min(reference.deadwood({*hand, card} - {thrown}) for thrown in hand)


def test_the_hint_leads_with_the_move_that_the_policy_plays():
    for view in noisy_views(seed=1, moves=60):
        advice = hint(load_coach(), view)
        assert advice.moves[0].move == load_coach().choose(view)
        assert {each.move for each in advice.moves} <= set(view.legal_moves())
        chances = [each.probability for each in advice.moves]
        assert chances == sorted(chances, reverse=True)
        assert json.loads(json.dumps(advice.to_json())) == advice.to_json()


def test_hidden_cards_do_not_change_a_hint():
    game, rng = Game(seed=2), random.Random(2)
    for _ in noisy_positions(game, 2, 40):
        before = hint(load_coach(), game.view(game.to_move))
        real = game.state.copy()
        reshuffle_hidden(game.state[0], game.to_move, rng)
        assert hint(load_coach(), game.view(game.to_move)) == before
        game.state[:] = real


def test_a_waiting_seat_gets_no_hint():
    with pytest.raises(GinError, match="no move to make"):
        hint(load_coach(), Game(seed=0).view(1))


def test_outs_in_the_pile_or_with_the_rival_are_not_live():
    hand = "As 2s 3s 7c 8c 5d 5h Qh Ks Td"
    game = stacked(hand, "6c", "Ah", moves=("pass", "take", "discard 6h", "draw"))
    assert "4 live outs (5♣ 9♣ 4♠ 5♠)" in reason(game, "discard Ks")


def test_a_card_that_fits_the_rivals_pickups_is_pointed_out():
    moves = ("pass", "take", "discard 2c", "draw", "discard Qh", "take", "discard 4d", "draw")
    game = stacked("As 2s 3s 7c 8c 5d 5h Qh Ks Td", "Qc", "Ah Qs", moves=moves)
    assert "Q♠ fits cards that the rival took" in reason(game, "discard Qs")
    assert "fits" not in reason(game, "discard Ks")


def test_knocks_gin_and_playing_on():
    game = after_drawing(f"{THREE_MELDS} 4h", "Ks")
    assert "Ends the round with 4 deadwood" in reason(game, "knock Ks")
    assert "4 unseen cards would give gin" in reason(game, "discard Ks")
    assert reason(after_drawing(f"{THREE_MELDS} 4s", "Ks"), "knock Ks").startswith("Gin: 25 points")
    assert "31 points" in reason(after_drawing(f"{THREE_MELDS} 4s", "5c"), "big-gin")


def test_the_last_turn_is_pointed_out():
    game = after_drawing(f"{THREE_MELDS} 4h", "Ks", rules={"stock_reserve": 30})
    assert "voids the round" in reason(game, "discard Ks")
    assert "would void the round" in reason(game, "knock Ks")


def check_claims(view, move, text):
    """Yield each kind of claim in a reason, with whether the slow reference bears it out."""
    card, hand = move.partition(" ")[2], set(view.hand)
    kept = hand - {card}
    if found := re.match(r"Leaves (\d+) deadwood(, the least)?", text):
        throwable = hand - {view.just_taken}
        least = min(reference.deadwood(hand - {other}) for other in throwable)
        yield "left", int(found[1]) == reference.deadwood(kept)
        yield "least", bool(found[2]) == (int(found[1]) == least)
    if found := re.search(r"(\d+) live outs? \((.*?)\)", text):
        outs = names(found[2])
        yield "live", len(outs) == int(found[1]) and outs <= set(view.unseen)
        out = min(outs)
        yield (
            "out",
            could_meld(out, kept) and least_after_taking(kept, out) < reference.deadwood(kept),
        )
    if found := re.search(r"from (\d+) to (\d+)", text):
        truth = reference.deadwood(hand), least_after_taking(hand, view.top_discard)
        yield "lowers", tuple(map(int, found.groups())) == truth
    if "would not lower" in text:
        yield "useless", least_after_taking(hand, view.top_discard) >= reference.deadwood(hand)
    if "makes no meld" in text:
        yield "no meld", not could_meld(view.top_discard, hand)
    if found := re.search(r"makes the meld (.*?) and", text):
        yield (
            "meld",
            names(found[1]) in reference.MELDS and names(found[1]) - hand == {view.top_discard},
        )
    if "cannot meld" in text:
        yield "safe", not could_meld(card, view.unseen + view.rival_known)
    if found := re.search(r"Throwing (.*?) leaves .*riskier", text):
        others = parse_cards(found[1].replace(" or", ""))
        yield "riskier", all(DANGER[others] > DANGER[parse_move(move)])


def test_every_claim_is_true_of_the_view():
    seen, rng = Counter(), random.Random(0)
    for view in noisy_views(seed=5, moves=250):
        for action in rng.sample(view.legal_actions(), min(3, len(view.legal_actions()))):
            text = explain(view, action, DANGER)
            for claim, holds in check_claims(view, MOVE_NAMES[action], text):
                assert holds, (claim, view, text)
                seen[claim] += 1
    assert len(seen) == 10, seen
