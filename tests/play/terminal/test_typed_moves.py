import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.tables import THREE_MELDS, after_drawing, noisy_views, stacked

from gin_agents.play.terminal.commands import Command, understand
from gin_agents.play.terminal.slips import second_thought
from gin_env import GinError

LOOSE = "As 2s 3s 7h 7d Td Js Qh Ks 5c"
POSITIONS = {
    "offer": lambda: stacked(LOOSE, "Kc"),
    "draw": lambda: stacked(LOOSE, "Kc", moves=("take", "discard Qh", "draw", "discard 6h")),
    "loose": lambda: after_drawing(LOOSE, "Kd"),
    "took": lambda: stacked(LOOSE, "Kc", moves=("take",)),
    "knock": lambda: after_drawing(f"{THREE_MELDS} 4h", "7h"),
    "gin": lambda: after_drawing(f"{THREE_MELDS} 4s", "7h"),
    "big gin": lambda: after_drawing(f"{THREE_MELDS} 4s", "5c"),
    "rich gin": lambda: after_drawing(f"{THREE_MELDS} 4s", "5c", rules={"gin_bonus": 50}),
    "no big gin": lambda: after_drawing(f"{THREE_MELDS} 4s", "5c", rules="eaai"),
    "straight": lambda: after_drawing(f"{THREE_MELDS} 4h", "7h", rules="straight"),
}


def view_of(position):
    return POSITIONS[position]().view(0)


@pytest.mark.parametrize(
    ("position", "move", "spellings"),
    [
        ("offer", "pass", "p|PASS| pass. |\ufeffpass\r"),
        ("offer", "take", "t|take kc|K♣|take the upcard"),
        ("draw", "draw", "d|s|Draw|draw from the stock|take stock"),
        ("draw", "take", "t|6h|take 6♥|draw from the pile|take discard"),
        ("loose", "discard 7h", "7h|7H|d 7h|d7h|7 h|h7|7♥\ufe0f|Discard, 7h|seven of hearts"),
        ("loose", "discard Td", "10♦|10d|td|♦10|d 10|10|throw the ten of diamonds"),
        ("loose", "discard Kd", "kd|k d|d kd|dkd|king of diamonds"),
        ("loose", "discard Qh", "d q|qh|queen"),
        ("knock", "knock 7h", "k|knock|k 7h|k7h|KNOCK 7♥"),
        ("gin", "knock 7h", "g|gin|k|gin 7h"),
        ("big gin", "big-gin", "gin|k|big gin|BigGin|big-gin|big_gin"),
        ("rich gin", "knock 5c", "g|gin|k"),
    ],
)
def test_spellings(position, move, spellings):
    view = view_of(position)
    assert {understand(typed, view).text for typed in spellings.split("|")} == {move}


def test_commands():
    typed = ["H", "?", "map", "", "q", "Y"]
    meant = [Command.HINT, Command.HELP, Command.MAP, Command.TABLE, Command.QUIT, Command.YES]
    assert [understand(each, view_of("loose")) for each in typed] == meant


@pytest.mark.parametrize(
    ("position", "typed", "answer"),
    [
        ("loose", "dicsard 7h", "did you mean 'discard 7h'"),
        ("loose", "hnit", "did you mean 'hint'"),
        ("loose", "xyzzy", "type help"),
        ("loose", "11h", "not a card"),
        ("loose", "d 7", "which one: 7♦ or 7♥"),
        ("loose", "9", "you hold no 9"),
        ("loose", "8h", "8♥ is not in your hand"),
        ("loose", "d", "say which card"),
        ("loose", "7h 7d", "not a card"),
        ("loose", "take", "drawn already"),
        ("loose", "k", "leaves 59 deadwood, and a knock needs 10 or less"),
        ("took", "kc", "cannot go back"),
        ("offer", "d", "take the opening upcard or pass"),
        ("draw", "7h", "draw from the stock or take the top discard first"),
        ("draw", "take 7h", "the card on offer is 6♥"),
        ("knock", "gin", "leaves 4 deadwood, and gin needs none"),
        ("straight", "k", "gin needs none"),
        ("no big gin", "big gin", "these rules have no big gin"),
    ],
)
def test_what_is_wrong_is_said(position, typed, answer):
    with pytest.raises(GinError, match=answer):
        understand(typed, view_of(position))


@pytest.mark.parametrize(
    ("position", "typed", "question"),
    [
        ("gin", "7h", "You have gin"),
        ("gin", "discard 7h", "You have gin"),
        ("gin", "k 4s", "You have gin"),
        ("big gin", "knock 5c", "You have big gin"),
        ("knock", "7h", "You could knock with 4"),
        ("knock", "k", "Knock with 4 deadwood, throwing 7♥?"),
        ("knock", "k 4h", "would leave only 4"),
        ("knock", "k 7h", None),
        ("knock", "discard 7h", None),
        ("gin", "gin", None),
        ("no big gin", "gin", None),
        ("rich gin", "g", None),
        ("rich gin", "5c", "You have gin"),
        ("rich gin", "big gin", "Gin pays more than big gin"),
        ("loose", "7h", None),
    ],
)
def test_a_likely_slip_is_questioned(position, typed, question):
    view = view_of(position)
    asked = second_thought(understand(typed, view), view, at_keyboard=True)
    assert asked is None if question is None else question in asked


def test_every_legal_move_in_full_is_played_as_piped():
    for view in [*noisy_views(seed=0, moves=150), *map(view_of, POSITIONS)]:
        for text in view.legal_moves():
            move = understand(text, view)
            assert move.text == text
            assert second_thought(move, view, at_keyboard=False) is None


WORDS = "d k t p gin big take draw discard knock the of 7 7h 10 ♦ kc , . \x00 İ"


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.text(max_size=12) | st.lists(st.sampled_from(WORDS.split()), max_size=4).map(" ".join),
    st.sampled_from(list(POSITIONS)),
)
def test_any_line_is_a_command_a_legal_move_or_a_clear_error(line, position):
    view = view_of(position)
    try:
        meant = understand(line, view)
    except GinError as error:
        meant = str(error)
    if isinstance(meant, str):
        assert len(meant.splitlines()) == 1
    else:
        assert isinstance(meant, Command) or meant.text in view.legal_moves()
