"""The coach plays for what the rules pay: a final tally, and the better of gin and big gin."""

import json
import re

import numpy as np
import pytest
from support.consistency import assert_consistent_comparison, assert_consistent_hint
from support.stakes import solved
from support.tables import THREE_MELDS, after_drawing

from gin_agents.cli import main
from gin_agents.coach import analyze, hint, load_coach, review_match, review_round, typed_position
from gin_agents.coach.kernels.judging import BIG_MISTAKE, BLUNDER, MISTAKE
from gin_agents.model.stakes import after_round
from gin_agents.search import sample_games
from gin_env import Game, Record

PILE = "Kd Qc Qh Jd Tc 9d Js Th"
CLASSIC_MATCH = 2 * (100 + 55 * (1 + 25 / 33))


def finished(rules, seed):
    game, champion, rng = Game(rules, seed), load_coach(), np.random.default_rng(seed)
    while not game.is_over:
        is_careless = game.to_move == 0 and rng.random() < 0.2
        game.play(
            game.legal_moves()[0] if is_careless else champion.choose(game.view(game.to_move))
        )
    return game


def test_facing_a_shutout_the_knock_is_priced_as_it_plays_out():
    view = typed_position(f"{THREE_MELDS} 6h Ks", PILE, scores=(0, 90), rules="classic")
    prices = {each.move: each.price for each in hint(load_coach(), view).moves}
    knock, plays_on = prices["knock Ks"], prices["discard Ks"]
    assert knock.tally_cost < BIG_MISTAKE * CLASSIC_MATCH

    stakes, gaps = solved(view.rules, (0, 90))[0], []
    for game in sample_games(view, 1000, seed=0):
        tallies = []
        for move in ("knock Ks", "discard Ks"):
            outcome = (branch := game.clone()).play(move)
            while not outcome:
                outcome = branch.play(load_coach().choose(branch.view(branch.to_move)))
            tallies.append(
                after_round(stakes, outcome.points * (-1.0 if outcome.winner else 1.0))[1]
            )
        gaps.append(tallies[0] - tallies[1])
    noise = 2 * np.std(gaps) / len(gaps) ** 0.5
    margin = np.hypot(noise, knock.tally_cost_margin + plays_on.tally_cost_margin)
    assert plays_on.tally_cost - knock.tally_cost == pytest.approx(np.mean(gaps), abs=margin)


def test_facing_a_shutout_a_knock_with_no_way_to_gin_is_advised():
    view = typed_position("As 2s 3s 7c 8c 9c Ad 2h 3d 4c Ks", PILE, scores=(0, 90), rules="classic")
    found = hint(load_coach(), view)
    assert found.moves[0].move == "knock Ks"
    assert "shutout" in found.sentence
    plays_on = next(each for each in found.moves if each.move.startswith("discard"))
    assert plays_on.price.tally_cost > plays_on.price.tally_cost_margin
    assert "tally points behind" in plays_on.price.gap
    assert_consistent_hint(found.to_json(), view)


def test_moves_are_ranked_by_the_tally_and_only_a_tally_is_given_one(capsys):
    position = ["analyze", "--hand", "As 2s 3s 7c 8c 9c 5d 5h Js Qh", "--pile", "Kd 2c 5s"]
    assert main([*position, "--rules", "classic", "--scores", "0,60", "--json"]) == 0
    take, draw = json.loads(capsys.readouterr().out)["moves"]
    assert (take["move"], take["tally_cost"]) == ("take", 0)
    assert draw["tally"] == pytest.approx(take["tally"] - draw["tally_cost"], abs=1e-4)
    assert draw["tally"] < take["tally"] < -take["tally_margin"] < 0 < take["win_chance"] < 0.5
    view = typed_position(position[2], position[4])
    assert "tally" not in hint(load_coach(), view, budget=0).moves[0].to_json()


def test_the_tally_of_a_winning_gin_is_the_final_score_with_every_box():
    game = finished({"box_bonus": 25, "game_bonus": 100}, seed=1)
    view = typed_position(f"{THREE_MELDS} 4s Kh", PILE, scores=(90, 40), rules=game.rules)
    boxes = sum(1 - 2 * each.winner for each in game.results * 5 if each.points)
    gin = analyze(load_coach(), view, budget=0, results=game.results * 5).moves[0].price
    assert boxes
    assert gin.tally == pytest.approx(90 - 40 + gin.points + 100 + 25 * (boxes + 1), abs=1e-3)


def test_a_review_grades_by_the_tally_and_its_luck_and_costs_add_up_to_the_final_scores():
    game = finished("classic", seed=2)
    review = review_match(load_coach(), Record.from_game(game), 0, budget=800)
    account, final = review.account, game.final_scores[0] - game.final_scores[1]
    assert (account.tallies[0], account.tallies[-1]) == (pytest.approx(0, abs=1e-3), final)
    gains = np.subtract(account.tally_luck, account.tally_cost)
    assert gains[0] - gains[1] == pytest.approx(final, abs=0.01)
    steps = [step for each in review.rounds for step in each.steps]
    compared = [step.comparison for step in steps if step.comparison]
    for each in compared:
        size = np.searchsorted(
            [MISTAKE, BIG_MISTAKE, BLUNDER], round(each.tally_cost, 1) / CLASSIC_MATCH
        )
        assert each.grade == ("close", "mistake", "big_mistake", "blunder")[size]
        assert "final tally" in each.text
        assert "chance of" not in each.text
        assert_consistent_comparison(vars(each))
    assert len({each.grade for each in compared}) > 1
    assert account.costliest[0].step.comparison.tally_cost == max(
        each.tally_cost for each in compared
    )


def test_gin_is_advised_where_it_pays_more_than_big_gin_and_big_gin_is_faulted():
    game = after_drawing(f"{THREE_MELDS} 4s", "5c", rules={"gin_bonus": 50})
    found = hint(load_coach(), game.view(0), budget=400)
    assert found.moves[0].label.startswith("Gin, throwing")
    assert "pays more than big gin" in found.sentence
    game.play("big-gin")
    record = Record.from_game(game)
    (step,) = review_round(load_coach(), record, 0, 0, budget=1500).mistakes[-1:]
    assert (step.move, step.comparison.cost) == ("big-gin", 19)
    assert step.comparison.reason.startswith(
        "It claims big gin for 31 points, where these rules pay 50"
    )


def test_under_a_tally_the_smaller_of_two_sure_wins_is_faulted(tmp_path, capsys):
    game = after_drawing(f"{THREE_MELDS} 4s", "5c", rules={"gin_bonus": 50, "game_bonus": 100})
    game.play("big-gin")
    record = Record.from_json(Record.from_game(game).to_json() | {"start_scores": [90, 10]})
    record.save(tmp_path / "match.json")
    assert main(["review", str(tmp_path / "match.json"), "--figures"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "Big mistake: it cost 19.0 ± 0.0 points of the final tally" in text
    assert re.search(r"What the cards gave +[+-][\d.]+ tally points", text)
