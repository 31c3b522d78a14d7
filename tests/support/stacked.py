"""Match records from stacked decks, each a move or two from a known ending. You are seat 0."""

from support.driving import deck_starting

NEARLY = "As 2s 3s 7c 8c 9c Jd Jh Js Kd"
ALL_MELDED = "As 2s 3s 7c 8c 9c Tc Jd Jh Js"
LOOSE = "4s 6c Kh Ks Kc 2h 8d 9h Qd 6h"
"""45 deadwood, or 35 once 4s and 6c are laid off on the runs of NEARLY."""
TIGHT = "4s 6c Kh Ks Kc 4h 5h 6h 7h 2d"
"""2 deadwood after the same layoffs."""
UPCARD = "Qh"
PASSES = ("pass", "pass")


def stacked_round(you, rival, stock="", moves=PASSES, first=0):
    hands = (rival, you) if first else (you, rival)
    deck = deck_starting(" ".join((*hands, UPCARD, stock)))
    return {"first": first, "deck": " ".join(deck), "moves": list(moves)}


def record_of(*rounds, rival="simple", rules="standard"):
    return {
        "format": "gin-record/1",
        "rules": rules,
        "players": ["you", rival],
        "rounds": list(rounds),
    }


def throwing_every_draw(turns, first=0):
    """A round in which both players have thrown each card that they drew. 29 turns make it void."""
    played = stacked_round(NEARLY, LOOSE, first=first)
    for card in played["deck"].split()[21 : 21 + turns]:
        played["moves"] += ["draw", f"discard {card}"]
    return played


OPENING = record_of(stacked_round(NEARLY, LOOSE, "5d", moves=()))
"""The player has the opening offer."""

# In each of these the player is about to draw, and can then end the round.
KNOCK = record_of(stacked_round(NEARLY, LOOSE, "5d"))
UNDERCUT = record_of(stacked_round(NEARLY, TIGHT, "5d"))
GIN = record_of(stacked_round(NEARLY, LOOSE, "Jc"))
BIG_GIN = record_of(stacked_round(ALL_MELDED, LOOSE, "Jc"))
LAST_DRAW = record_of(throwing_every_draw(28))
MATCH_POINT = record_of(
    stacked_round(NEARLY, LOOSE, "Jc", (*PASSES, "draw", "knock Kd")),
    stacked_round(NEARLY, LOOSE, "Ts 5d", (*PASSES, "draw", "discard Ts"), first=1),
)
"""The player leads 70 to 0, and a knock wins 30 more."""

RIVAL_KNOCKS = record_of(stacked_round(LOOSE, NEARLY, "Ts 5d"))
"""Once the player has drawn Ts and thrown it, the rival draws 5d and knocks."""

BLUNDER = record_of(
    stacked_round(NEARLY, TIGHT, "Jc 5d", (*PASSES, "draw", "discard 8c", "draw", "knock 5d")),
    rules={"knock_limit": 12},
)
"""A finished round in which the player broke up a run instead of going gin."""
