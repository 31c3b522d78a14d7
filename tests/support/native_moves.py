"""Where the native build would have played otherwise than the page did."""

import json
import os
import subprocess
import sys
from functools import cache

import numpy as np

from gin_agents.model.policy.agent import load_policy
from gin_agents.model.policy.forward import best_move
from gin_agents.play.web.models import bots
from gin_agents.registry import searches, split_prefix
from gin_agents.search import grandmaster_move, load_searcher
from gin_env import Record
from gin_env.game.notation import MOVE_NAMES

load_searcher, load_policy = cache(load_searcher), cache(load_policy)


def stream_for(view):
    """As js/engine/rivals.js seeds it."""
    return np.array([(int(view["dealt"]) * 1024 + int(view["table"]["moves"])) % 2**64], np.uint64)


def native_move(name, views):
    if name in bots():
        actions = np.zeros(1, np.int64)
        bots()[name](views, stream_for(views[0]), actions)
        return MOVE_NAMES[actions[0]]
    if searches(name):
        searcher = load_searcher(
            "you", "champion" if name == "grandmaster" else split_prefix(name)[1]
        )
        return MOVE_NAMES[grandmaster_move(searcher, views[0], stream_for(views[0]))]
    return MOVE_NAMES[best_move(load_policy(name).network, views[0])]


def differences(data):
    record = Record.from_json(data)
    game = record.start()
    for number, played in enumerate(record.rounds):
        for place, move in enumerate(played.moves):
            native = native_move(record.players[game.to_move], game.view(game.to_move).data)
            if native != move:
                yield f"{record.players}, round {number}, move {place}: {native}, not {move}"
            game.play(move)


def lasting_differences(records):
    """This processor may fuse a multiply with an add, and so tip a near tie or a sample.

    A record that differs is therefore judged again, by a build that does not.
    """
    if not (differing := [each for each in records if any(differences(each))]):
        return []
    unfused = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    sent = json.dumps(differing).encode()
    return json.loads(subprocess.check_output([sys.executable, __file__], input=sent, env=unfused))


if __name__ == "__main__":
    print(json.dumps([each for record in json.load(sys.stdin) for each in differences(record)]))
