"""A view as text, its memory, and the move in a reply."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.driving import noisy_positions, reshuffle_hidden
from support.positions import mover_views, stacked_game

from gin_env import RULE_FIELDS, Game, GinError, Rules

RIVAL = "2c 4c 6c 2d 4d 6d 2h 4h 6h Qh"
LOOSE, READY = "As 2s 3s 7c 8c 9c Jd Td 8s Kd", "As 2s 3s 7c 8c 9c Jd Jh Js 8s"
TURN = "pass", "pass", "draw"
POSITIONS = {
    "offer": (LOOSE, RIVAL, "7h"),
    "draw": (LOOSE, RIVAL, "5d 3c 7h", *TURN, "discard 3c", "draw", "discard 7h"),
    "discard": (LOOSE, RIVAL, "5d 3c", *TURN),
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


def rules_told(**fields):
    return Game(Rules(**fields), seed=0).view(0).to_text().partition("\nScore:")[0]


@pytest.mark.parametrize("rule", RULE_FIELDS, ids=lambda rule: rule.name)
def test_every_rule_that_has_an_effect_changes_the_text(rule):
    needs = {"upcard_sets_limit": True} if rule.name == "ace_limit" else {}
    if rule.choices or rule.is_switch:
        values = rule.choices or (True, False)
    else:
        values = rule.default, rule.default - 1 if rule.default else 1
    assert len({rules_told(**needs, **{rule.name: value}) for value in values}) == len(values)


@pytest.mark.parametrize(
    ("fields", "said", "unsaid"),
    [
        ({}, "after 200 discards", "tally"),
        ({"tie_undercuts": False}, "less than you", "no more than you"),
        ({"knock_limit": 0}, "knock only with", "undercut"),
        ({"big_gin": False, "ace_limit": 7}, "is gin", "Big gin|an ace sets"),
        ({"next_dealer": "winner"}, "the winner deals", "alternates"),
        ({"swap_after_void": False}, "the same player deals", "alternates"),
    ],
)
def test_the_text_tells_only_the_rules_in_force(fields, said, unsaid):
    assert said in rules_told(**fields)
    assert not re.search(unsaid, rules_told(**fields))


@pytest.mark.parametrize(
    ("position", "reply", "move"),
    [
        ("offer", "PASS", "pass"),
        ("offer", "Take the upcard.", "take"),
        ("offer", "I'll pass.", None),
        ("offer", "I decline to take the 7h.", None),
        ("offer", "Move: draw", None),
        ("offer", "Move: take or pass", None),
        ("offer", "Either **take** or **pass**", None),
        ("offer", "I will not **take**.", None),
        ("offer", "Should I **take**?", None),
        ("draw", "Move: draw from the stock", "draw"),
        ("draw", "Move: Draw from the discard pile", "take"),
        ("draw", "Move: take 7♥", "take"),
        ("draw", "Move: take Ks", None),
        ("draw", "Move: 7h", None),
        ("draw", '{"action": "draw", "card": null}', "draw"),
        ("draw", '{"action": "draw", "source": "discard pile"}', "take"),
        ("draw", '{"action": "draw", "card": "7h"}', None),
        ("draw", "If I take the 7h the rival learns a lot.\n\n**Draw**", "draw"),
        ("discard", "Move: discard Kd\nAlternative move: discard 8s", "discard Kd"),
        ("discard", "Move: discard Kd\nAlternative: **discard 8s**", "discard Kd"),
        ("discard", "Move: discard Kd\nOthers:\n- Move: discard 8s", "discard Kd"),
        ("discard", "Move: discard Kd\nNo, wait.\n**Discard 8s**", None),
        ("discard", "Move: discard Kd\nNo, wait.\nFinal answer: discard 8s", "discard 8s"),
        ("discard", "Move: discard Kd\nFinal answer: discard Qs", None),
        ("discard", "Move: discard Kd\nMove: disc", None),
        ("discard", "Move: discard Kd\nOr \\boxed{discard 8s}", None),
        ("discard", "Move: discard Kd, but only if it is safe", None),
        ("discard", "Move: ~~discard Kd~~", None),
        ("discard", "Discarding Kd sheds ten, but the eight is safer.\nMove: 8s", "discard 8s"),
        ("discard", "\ufeffHm.\r\n**Move:**\xa0Discard the 10 of Diamonds.\r\n", "discard Td"),
        ("discard", "### Final Answer：\n\n`discard 8♠\ufe0f`", "discard 8s"),
        ("discard", "I keep the eight. **Move: discard Kd**", "discard Kd"),
        ("discard", "The card to keep is the **Kd**.", None),
        ("discard", "1. **Discard Kd**\n2. **Discard 8s**", None),
        ("discard", "**Discard Kd** is tempting, but no.", None),
        ("discard", "discard Kd\ndiscard 8s", None),
        ("discard", '{"thought": "discard Kd {first}", "move": "discard 8s"}', "discard 8s"),
        ("discard", 'Move:\n```json\n{\n"Action": "discard",\n"card": "Kd"\n}\n```', "discard Kd"),
        ("discard", '{"move": {"action": "discard", "card": "Kd"}}', "discard Kd"),
        ("discard", 'Move: discard Kd\n{"deadwood": 28}', "discard Kd"),
        ("discard", '[\n{"move": "discard Kd"},\n{"move": "discard 8s"}\n]', None),
        ("discard", '{"move": "discard Kd", "card": "8s"}', None),
        ("discard", '{"move": "discard Kd", "move": "discard 8s"}', None),
        ("discard", r"\boxed{\text{discard } K\diamondsuit}", "discard Kd"),
        ("discard", r"Final answer: $\boxed{\textbf{discard 8s}}$", "discard 8s"),
        ("discard", r"\boxed{discard Kd} or else \boxed{discard 8s}", None),
        ("discard", "\\boxed{discard Kd}\nNo, rather \\boxed{discard", None),
        ("discard", "<answer>\nMove: discard 8s\n</answer>", "discard 8s"),
        ("discard", "<think>\nMove: discard Kd\n</think>discard 8s", "discard 8s"),
        ("discard", "Move: discard Kd\n</think>I am not sure.", None),
        ("discard", "[THINK]So discard Kd. Hm, the rival took a", None),
        ("discard", "<think>\nMove: discard Kd", None),
        ("discard", "`8♠`", "discard 8s"),
        ("discard", "", None),
        ("knock", "Move: knock 8s\nExplanation: the best choice is discarding 8s", "knock 8s"),
        ("knock", "Move: Knock with the 3c", "knock 3c"),
        ("knock", "Move: discard 8s and knock for 3", None),
        ("knock", '{"move": "discard 8s", "knock": false}', "discard 8s"),
        ("knock", '{"move": "discard 8s", "knock": true}', "knock 8s"),
        ("knock", '{"move": "discard 8s", "knock": "yes"}', None),
        ("knock", '{"move": "knock 8s", "knock": false}', None),
        ("knock", "Knock", None),
        ("knock", "8s", None),
        ("knock", "big gin", None),
    ],
)
def test_a_reply_gives_the_move_that_it_marks_or_none(position, reply, move):
    assert stacked_game(*POSITIONS[position]).view(0).find_move(reply) == move


MARKS = (
    "Move: {}",
    "**Final answer:** {}.",
    '{{"move": "{}"}}',
    "So $\\boxed{{\\text{{{}}}}}$.",
    "<answer>{}</answer>",
)
PROSE = (
    "I will {}.",
    "The best move is to {}",
    "Alternative move: {}",
    "My final choice: {}!",
    "**{}** looks good, therefore",
    "Do not {}, or should I?",
    "- {} (it's {{safe}}, they'd say \"no)",
    "\n",
)


def test_prose_never_changes_a_marked_answer_and_never_is_one():
    rng = random.Random(0)
    for view in mover_views(count=200):
        moves = view.legal_moves()
        before, after = (
            rng.choice(" \n").join(each.format(rng.choice(moves)) for each in rng.sample(PROSE, 4))
            for _ in range(2)
        )
        assert view.find_move(f"{before}\n{after}") is None
        move = rng.choice(moves)
        for mark in MARKS:
            assert view.find_move(f"{before}\n{mark.format(move)}\n{after}") == move
        assert view.find_move(f"{before}\n{after}\n**{move}**") == move


@pytest.mark.parametrize(
    "unit",
    ["Gin! ", '{"a":', '{"', '{"\\"', "\\boxed{", "<answer>", "**", "Move:", " \n", "\u0301\u0323"],
)
def test_the_longest_reply_is_read(unit):
    """Any pattern that backtracked would take hours here."""
    assert Game(seed=0).view(0).find_move("x\n" + unit * (1_000_000 // len(unit)) + "x") is None


def test_every_legal_move_is_found_and_the_whole_prompt_is_not_a_move():
    gin = stacked_game("As 2s 3s 7c 8c 9c Jd Jh Js 4s", RIVAL, "5s", "take").view(0)
    for view in (gin, *mover_views(count=60)):
        moves = view.legal_moves()
        assert [view.find_move(f"I think so.\n**{move.upper()}**") for move in moves] == moves
        assert view.find_move(view.to_text()) is None


WORDS = 'discard knock take draw the of 8s ♠ 10 king spades as ** Move: {"move": " } \n İ ſ kıng'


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
