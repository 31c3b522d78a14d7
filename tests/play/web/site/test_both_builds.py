"""The page's WebAssembly against the native build."""

from dataclasses import asdict
from itertools import chain, cycle

import pytest
from support import native_moves
from support.page_engine import as_json

from gin_agents.levels import LEVELS
from gin_agents.narration import narrate, narrate_match, narrate_tally
from gin_agents.play.web.wasm.__main__ import changed_sources
from gin_agents.registry import BOTS
from gin_env import Record
from gin_env.game.rules import FULL_PRESETS, SIZES

HOUSE = {"tie_undercuts": False, "spades_double": True, "upcard_sets_limit": True, "ace_limit": 1}
HOUSE |= {"next_dealer": "loser"}
RULES = [
    *FULL_PRESETS,
    HOUSE | {"box_bonus": 20},
    {"max_turns": 9, "max_rounds": 3, "knock_limit": 40},
]
MATCHES = 100


def test_the_module_was_built_from_these_sources():
    assert changed_sources() == [], "run `make wasm`, and commit what it writes"


@pytest.fixture(scope="module")
def matches(page):
    searching = [("grandmaster", "champion"), ("easy", "grandmaster"), ("grandmaster", "expert")]
    pairs = chain(searching, zip(cycle([*LEVELS, *BOTS]), cycle([*LEVELS, "expert"])))
    # Seven players and seven sets of rules would otherwise always meet in the same pairs.
    return [
        page("self-play", players=players, rules=RULES[(deal + deal // 7) % len(RULES)], deal=deal)
        for deal, players in zip(range(MATCHES), pairs, strict=False)
    ]


def test_every_move_of_a_hundred_matches_is_the_same(matches):
    assert native_moves.lasting_differences([each["record"] for each in matches]) == []


def standing(game, players):
    return {
        "rules": game.rules.name or "custom",
        "rule_values": {key: each for key, each in vars(game.rules).items() if key not in SIZES},
        "target": game.rules.target_score,
        "scores": game.scores,
        "rounds": [
            {"kind": outcome.kind, "winner": outcome.winner, "points": outcome.points}
            for outcome in game.results
        ],
        "is_over": True,
        "winner": game.winner,
        "verdict": narrate_match(game.scores, game.winner, players),
        "final_scores": game.final_scores,
        "tally": [{"label": label, "points": added} for label, added in narrate_tally(game.tally)],
    }


def test_every_score_and_sentence_of_those_matches_is_the_same(matches):
    endings = set()
    for match in matches:
        record = Record.from_json(match["record"])
        game = record.replay()
        assert record.to_json() == match["record"]
        assert match["standing"] == as_json(standing(game, record.players))
        for index, (outcome, shown) in enumerate(zip(game.results, match["results"], strict=True)):
            told = narrate(outcome, game.rules, record.players).to_json()
            last = game.final_view(outcome.knocker or 0, index).history[-1]._asdict()
            assert shown == as_json(asdict(outcome) | told) | {"last_moves": shown["last_moves"]}
            assert shown["last_moves"][-1] == last
            endings |= {outcome.kind, outcome.multiplier, match["standing"]["winner"] is None}
    assert endings >= {"knock", "undercut", "gin", "big-gin", "void", 2, False}
