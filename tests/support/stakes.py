"""A round's stakes at any rules and scores."""

from gin_agents.model.curves import new_curves
from gin_agents.model.stakes import blank_stakes, solve
from gin_env import Game


def view_at(rules, scores, rounds=0, seat=0):
    views = Game(rules, seed=0).view(seat).data.copy()
    views["table"]["scores"], views["rounds"] = scores, rounds
    return views


def solved(rules, scores=(0, 0), edge=0.0, rounds=0):
    stakes, work = blank_stakes(1)[0], new_curves()[0]["solver"]
    solve(stakes, view_at(rules, scores, rounds)[0]["table"], rounds, edge, work)
    return stakes, work
