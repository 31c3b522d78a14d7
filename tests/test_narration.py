import pytest
from support.tables import THREE_MELDS, stacked

from gin_agents.narration import narrate, narrate_match, narrate_move
from gin_env import Event, Rules, settle

YOU_KNOCK, THEY_KNOCK = ("you", "champion"), ("champion", "You")
LOOSE = "4s Tc 2d 3d Kh Qh Jh 9d 9h 9s"


def told(knocker, defender, names, rules=Rules()):  # noqa: B008
    return str(narrate(settle(knocker, defender, rules), rules, names))


def test_a_knock_with_layoffs_in_both_persons():
    assert told(f"{THREE_MELDS} 4h", LOOSE, YOU_KNOCK) == (
        "You knock and score 1 point. You have 4 deadwood. "
        "Champion lays off 10♣ 4♠, leaving 5 deadwood. 5 − 4 = 1 point."
    )
    assert told(f"{THREE_MELDS} 2h", LOOSE, THEY_KNOCK) == (
        "Champion knocks and scores 3 points. Champion has 2 deadwood. "
        "You lay off 10♣ 4♠, leaving 5 deadwood. 5 − 2 = 3 points."
    )


def test_an_undercut_uses_the_bonus_in_force():
    text = told(f"{THREE_MELDS} 8h", LOOSE, YOU_KNOCK, Rules(undercut_bonus=10))
    assert text.startswith("Champion undercuts you and scores 13 points.")
    assert text.endswith("10 for the undercut + 8 − 5 = 13 points.")


def test_a_tie_is_explained():
    text = told(f"{THREE_MELDS} 4h", "Ad 3d Kh Qh Jh Th 9h 8h 7h 6h", THEY_KNOCK)
    assert text.startswith("You undercut Champion and score 25 points.")
    assert "You lay off nothing and have 4 deadwood. A tie goes to the defender" in text


@pytest.mark.parametrize(
    ("extra", "headline", "arithmetic"),
    [
        ("5c", "Champion goes gin and scores 44 points.", "25 for gin + 19 deadwood = 44 points."),
        (
            "5c 6c",
            "Champion goes big gin and scores 50",
            "31 for big gin + 19 deadwood = 50 points.",
        ),
    ],
)
def test_gin_and_big_gin(extra, headline, arithmetic):
    text = told(f"{THREE_MELDS} {extra}", LOOSE, THEY_KNOCK)
    assert text.startswith(headline)
    assert text.endswith(f"You have 19 deadwood. {arithmetic}")


def test_a_void_round():
    game = stacked(f"{THREE_MELDS} Ks", "Kc", moves=("take", "discard Ks"), rules={"max_turns": 1})
    assert narrate(game.results[0], game.rules, YOU_KNOCK).to_json() == {
        "headline": "The round is void.",
        "details": ["Nobody knocked in time, so nobody scores."],
    }


def test_moves_and_match_results():
    assert narrate_move(Event(1, "draw", None), YOU_KNOCK) == "Champion draws from the stock."
    assert narrate_move(Event(0, "draw", "Td"), YOU_KNOCK) == "You draw 10♦ from the stock."
    assert narrate_move(Event(1, "pass", "As"), ("you", "py:a:b")) == "py:a:b passes on A♠."
    assert narrate_match((40, 103), 1, YOU_KNOCK) == "Champion wins the match, 103 to 40."
    assert narrate_match((103, 40), 0, YOU_KNOCK) == "You win the match, 103 to 40."
    assert "no winner" in narrate_match((3, 0), None, YOU_KNOCK)
