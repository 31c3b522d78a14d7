import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.json_values import json_values

from gin_env import GinError, IllegalMoveError, NotationError
from gin_env.game.notation import (
    CARD_NAMES,
    MOVE_NAMES,
    parse_card,
    parse_cards,
    parse_deck,
    parse_move,
    pretty_card,
)

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
NEAR_MISSES = st.text("A2190TJqkcdHS♦♠♡\ufe0f ,-İ", max_size=12)


@pytest.mark.parametrize(
    "text", ["Td", "td", "TD", "10d", "10♦", "♦10", "10♢", "10♦\ufe0f", " 10 D\r\n", "dT", "１０♦"]
)
def test_spellings_of_a_card(text):
    assert parse_card(text) == 22


def test_every_card_and_move_reads_back():
    assert [parse_card(pretty_card(name)) for name in CARD_NAMES] == list(range(52))
    assert [parse_move(f" {name.upper()}\r") for name in MOVE_NAMES] == list(range(108))


@pytest.mark.parametrize(
    "text", ["As 2s Td", "as,2S,10♦", " As ,\t2s\r\nTd, ", "As\xa02s\xa0Td", "\ufeffAs 2s\u200b Td"]
)
def test_separators_between_cards(text):
    assert parse_cards(text) == [39, 40, 22]


@pytest.mark.parametrize(
    ("parse", "given_value", "said"),
    [
        (parse_card, "1d", "'1d' is not a card"),
        (parse_card, 52, "52 is not a card"),
        (parse_card, True, "True is not a card"),
        (parse_cards, "As 2s as", "duplicate card As"),
        (parse_cards, b"As", "not a list of cards"),
        (parse_deck, CARD_NAMES[1:], "not 51; missing 'Ac'"),
    ],
)
def test_errors_name_the_cause(parse, given_value, said):
    with pytest.raises(NotationError, match=said):
        parse(given_value)


@pytest.mark.parametrize("move", ["discard", "knock As 2s", "draw 3c", "", 108, -1, 1.0, None])
def test_what_is_not_a_move(move):
    with pytest.raises(IllegalMoveError):
        parse_move(move)


@seeded
@given(NEAR_MISSES | NEAR_MISSES.map("knock ".__add__) | json_values)
def test_anything_gives_a_result_or_our_own_error(value):
    for parse, limit in ((parse_card, 52), (parse_cards, 52), (parse_deck, 52), (parse_move, 108)):
        try:
            result = parse(value)
        except GinError as error:
            message = str(error)
        else:
            message = ""
            assert set(result if isinstance(result, list) else [result]) <= set(range(limit))
        assert message.isprintable()


@pytest.mark.parametrize(
    "text",
    ["[9d Td Jd] Ac 2c", "(9d,Td,Jd)(Ac;2c)", "9d Td Jd | Ac 2c", "['9d', 'Td', 'Jd'] Ac 2c"],
)
def test_a_hand_reads_back_as_it_is_printed(text):
    assert parse_cards(text) == parse_cards("9d Td Jd Ac 2c")


@pytest.mark.parametrize(
    "text",
    [
        "A♠2♠3♠ 9♣10♣J♣",
        "As2s3s9cTcJc",
        "As-2s-3s 9c–10c–Jc",
        "As 2s 3s / 9c Tc Jc",
        "As2s3s/9c10cJc",
        "♠A♠2♠3 - ♣9♣10♣J",
        "AS2S3S+9CTCJC",
    ],
)
def test_cards_may_be_run_together_or_joined(text):
    assert parse_cards(text) == parse_cards("As 2s 3s 9c Tc Jc")


@pytest.mark.parametrize(
    ("text", "said"), [("As-4s", "may be a run"), ("As2s3", "not a card"), ("As2sAs", "duplicate")]
)
def test_joined_cards_are_never_guessed(text, said):
    with pytest.raises(NotationError, match=said):
        parse_cards(text)
