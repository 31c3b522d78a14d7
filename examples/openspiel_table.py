"""One of our agents in OpenSpiel's own game: python examples/openspiel_table.py AGENT ROUNDS"""

import sys

import numpy as np
import pyspiel

import gin_agents

agent, rounds = gin_agents.load(sys.argv[1]), int(sys.argv[2])
game, points = pyspiel.load_game("gin_rummy"), []
for number in range(rounds):
    seat = number % 2
    ours = gin_agents.as_openspiel_bot(agent, game, seat, seed=number)
    theirs = pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), 1 - seat)
    bots = [theirs, ours] if seat else [ours, theirs]
    points.append(pyspiel.evaluate_bots(game.new_initial_state(), bots, number)[seat])
print(f"{np.mean(points):+.2f} ± {1.96 * np.std(points, ddof=1) / rounds**0.5:.2f} points a round")
