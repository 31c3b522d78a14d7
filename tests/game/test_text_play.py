"""A view as text, its memory, and the move in a free reply."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.driving import noisy_positions, reshuffle_hidden
from support.positions import mover_views, stacked_game

from gin_env import Game, GinError, Rules

RIVAL = "2c 4c 6c 2d 4d 6d 2h 4h 6h Qh"
LOOSE, READY = "As 2s 3s 7c 8c 9c Jd Td 8s Kd", "As 2s 3s 7c 8c 9c Jd Jh Js 8s"
TURN = "pass", "pass", "draw"
POSITIONS = {
    "offer": (LOOSE, RIVAL, "7h"),
    "draw": (LOOSE, RIVAL, "5d 3c 7h", *TURN, "discard 3c", "draw", "discard 7h"),
    "discard": (LOOSE, RIVAL, "5d 3c", *TURN),
    "gin": (READY, RIVAL, "5d Jc", *TURN),
    "knock": (READY, RIVAL, "5d 3c", *TURN),
}


def test_the_text_holds_every_card_that_the_seat_has_seen_and_no_other():
    for view in mover_views(Rules(max_rounds=1), 150):
        text = view.to_text()
        assert set(re.findall(r"\b[2-9ATJQK][cdhs]\b", text)) == {
            *view.hand + view.pile + view.rival_known
        }
        assert text.endswith(f"Legal moves: {', '.join(view.legal_moves())}")


def test_hidden_cards_change_neither_the_text_nor_the_memory_and_all_else_shows():
    game, rng, texts = Game("oklahoma", seed=1), random.Random(0), []
    for _ in noisy_positions(game, 1, 200):
        other, seat = game.clone(), len(texts) % 2
        reshuffle_hidden(other.state[0], seat, rng)
        texts.append(game.view(seat).to_text())
        assert other.view(seat).to_text() == texts[-1]
    assert len(set(texts)) == len(texts)
    assert "Round 2: " in texts[-1]
    assert "upcard's value is the knock limit" in texts[-1]


def test_a_void_round_leaves_no_trace_of_the_rivals_hand():
    moves, rules = (*TURN, "discard Kd", "draw", "discard Qh"), Rules(max_turns=2)
    games = [
        stacked_game(LOOSE, rival, f"5d 3c {drawn}", *moves, rules=rules)
        for rival, drawn in ((RIVAL, "9h"), ("5c Tc Jc Qc Kc 3d 7d 8d 9d Qh", "Ah"))
    ]
    assert games[0].view(0).data.tobytes() == games[1].view(0).data.tobytes()
    assert games[0].view(0).past_rounds == (("void", 0, None, None, 2, None, (), ("Qh",)),)


@pytest.mark.parametrize(
    ("position", "reply", "move"),
    [
        ("offer", "I'll pass.", "pass"),
        ("offer", "PASS", "pass"),
        ("offer", "Pass on the 7♥, it does not help.", "pass"),
        ("offer", "Take the upcard", "take"),
        ("offer", "draw from the stock", None),
        ("offer", "take or pass", None),
        ("draw", "draw from the stock", "draw"),
        ("draw", "Take a card from the deck.", "draw"),
        ("draw", "Draw from the discard pile", "take"),
        ("draw", "I pick up the seven of hearts.", "take"),
        ("draw", "Take 7h, then I'll discard Kd.", "take"),
        ("draw", "Let me take a look. The 7h is no use, so I draw.", "draw"),
        ("draw", "I won't take the 7h; draw.", "draw"),
        ("draw", "Draw instead of taking the 7h", "draw"),
        ("draw", "I pass on the 7h and draw a card", "draw"),
        ("draw", "If I take the 7h the rival learns a lot.\n\n**Draw**", "draw"),
        ("draw", "take the Ks", None),
        ("draw", "Do not take.", None),
        ("draw", "Should I draw?", None),
        ("draw", "I need a lucky draw.", None),
        ("draw", "Take. Final answer: discard 8s", None),
        ("draw", "draw, take", None),
        ("discard", "I could discard K♦, or throw 3♣. Hm.\n\n**Discard 8♠**", "discard 8s"),
        ("discard", "Discarding Kd saves 10. But no.\n\n**Discard 8♠\ufe0f**", "discard 8s"),
        ("discard", "**Discard 8♠**. Discarding Kd gives up a run.", "discard 8s"),
        ("discard", "**Discard Kd** is tempting, but I'll discard 8s.", "discard 8s"),
        ("discard", "* **Discard Kd**: 10\n* **Discard 8s**: safe\n\nDiscard Kd", "discard Kd"),
        ("discard", "I'll discard Kd. No wait, discard 8s.", "discard 8s"),
        ("discard", "Don't discard Kd, discard the 10 of diamonds", "discard Td"),
        ("discard", '{"thought": "discard Kd first", "move": "discard 8s"}', "discard 8s"),
        ("discard", "<think>I'll discard Kd</think>throw away the king", "discard Kd"),
        ("discard", "<answer>discard 8s</answer>", "discard 8s"),
        ("discard", r"So \boxed{\text{discard 8s}}", "discard 8s"),
        ("discard", "Move: discard 8s\nNext turn I will draw and then discard Kd.", "discard 8s"),
        ("discard", "Discard As to keep the run", "discard As"),
        ("discard", "I can't knock yet. Discard: Kd", "discard Kd"),
        ("discard", "`8♠`", "discard 8s"),
        ("discard", "discard as few points as possible", None),
        ("discard", "discard the eight", None),
        ("discard", "Discard Kd or 8s", None),
        ("discard", "Discard Kd and 8s", None),
        ("discard", "I'll discard Kd, or discard 8s", None),
        ("discard", "discard Kd\ndiscard 8s", None),
        ("discard", "discard Kd\nor\ndiscard 8s", None),
        ("discard", "Discard Kd. Discard 8s.", None),
        ("discard", "1. **Discard Kd**\n2. **Discard 8s**", None),
        ("discard", "Discard Kd is fine. Final answer: discard Qs", None),
        ("discard", "Discard Kd. Actually, don't discard Kd.", None),
        ("discard", "discard 8s and knock", None),
        ("discard", "<think>I'll discard Kd", None),
        ("discard", "", None),
        ("knock", "Discard 8s and knock!", "knock 8s"),
        ("knock", "I knock with 3 deadwood, discarding the 8♠.", "knock 8s"),
        ("knock", "Knock with the 3c", "knock 3c"),
        ("knock", "I won't knock, discard 8s", "discard 8s"),
        ("knock", "Discard 8s without knocking", "discard 8s"),
        ("knock", "Knock", None),
        ("knock", "Time to knock! **Knock with the 8♠**", "knock 8s"),
        ("knock", "Gin!", None),
        ("gin", "Gin!", "knock 8s"),
        ("knock", "8s", None),
        ("knock", "big gin", None),
    ],
)
def test_a_reply_gives_the_move_that_it_settles_on_or_none(position, reply, move):
    assert stacked_game(*POSITIONS[position]).view(0).find_move(reply) == move


def test_every_legal_move_is_found_and_the_whole_prompt_is_not_a_move():
    gin = stacked_game("As 2s 3s 7c 8c 9c Jd Jh Js 4s", RIVAL, "5s", "take").view(0)
    for view in (gin, *mover_views(count=60)):
        moves = view.legal_moves()
        assert [view.find_move(f"I think so.\n**{move.upper()}**") for move in moves] == moves
        assert len(moves) == 1 or view.find_move(view.to_text()) is None


WORDS = (
    "discard knock take draw pass the of not or and 8s ♠ 10 k king spades as ** ` . , \n İ ſ kıng"
)


@settings(max_examples=300, database=None)
@given(st.sampled_from(list(POSITIONS)), st.lists(st.sampled_from([*WORDS.split(" "), *"   "])))
def test_any_reply_gives_a_legal_move_or_none(position, words):
    view = stacked_game(*POSITIONS[position]).view(0)
    for space in ("", " "):
        assert view.find_move(space.join(words)) in (None, *view.legal_moves())


@pytest.mark.parametrize("reply", [None, b"draw", "draw " * 2**20], ids=["none", "bytes", "long"])
def test_a_reply_must_be_text_of_a_sane_length(reply):
    with pytest.raises(GinError, match="a reply"):
        Game(seed=0).view(0).find_move(reply)
