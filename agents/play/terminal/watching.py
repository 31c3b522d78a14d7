"""One round between two agents, told move by move with all cards showing."""

import time
from collections.abc import Sequence

import numpy as np

from gin_env.game.match import Game
from gin_env.game.notation import MOVE_NAMES, pretty_card
from gin_env.game.rules import Rules
from gin_env.game.view import Phase, View
from gin_env.storage.jsontext import printable

from ...agent import Agent
from ...faults import ask_for_one
from ...narration import Person, move_label, narrate, narrate_move
from ...registry import load
from ...search.agent import SearchAgent
from ..account import rules_phrase
from .display import hand_line, short_names, show_showdown
from .screen import Screen

_MOVES_SHOWN, _LEAST_CHANCE = 4, 0.005


def watch_round(
    agents: Sequence[Agent], specs: Sequence[str], rules: Rules, seed: int, delay: float
) -> None:
    game, names, screen = Game(rules, seed), short_names(specs), Screen()
    rng, outcome = np.random.default_rng(seed), None
    # A search may overrule the policy that it starts from.
    policies = [load(each.policy) if isinstance(each, SearchAgent) else each for each in agents]
    for name, spec in zip(names, specs, strict=True):
        if name != spec:
            screen.say(f"{Person(name).subject} is {printable(spec, 200)}.")
    screen.say(f"One round, {rules_phrase(rules)}, seed {seed}.")
    while outcome is None:
        seat = game.to_move or 0
        view = game.view(seat)
        if view.phase != Phase.DISCARD:
            top = pretty_card(view.pile[-1])
            screen.say()
            screen.say(f"{Person(names[seat]).subject}, with {top} on the pile", "bold")
        rows = [("Hand", f"{hand_line(view.arrangement)}  ({view.arrangement.deadwood})")]
        action = ask_for_one(agents[seat], view, rng)
        if chances := _likeliest(policies[seat], view):
            rows.append(("Policy", chances))
        outcome = game.play(action)
        event = game.last_event(seat)
        assert event
        screen.rows([*rows, ("Played", narrate_move(event, names))])
        time.sleep(delay)
    show_showdown(screen, outcome, narrate(outcome, rules, names), names)


def _likeliest(agent: Agent, view: View) -> str:
    """Nothing for a forced move, or for an agent with no policy."""
    read = getattr(agent, "probabilities", agent.chances)
    if len(view.legal_actions()) == 1 or (rows := read(view.data)) is None:
        return ""
    chances = rows[0]
    likeliest = np.argsort(-chances, kind="stable")[:_MOVES_SHOWN]
    shown = (action for action in likeliest if chances[action] >= _LEAST_CHANCE)
    return "; ".join(f"{move_label(MOVE_NAMES[each])} {chances[each]:.0%}" for each in shown)
