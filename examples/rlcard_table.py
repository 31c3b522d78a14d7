"""One of our agents in RLCard's own game: python examples/rlcard_table.py AGENT ROUNDS

RLCard has no upcard: it deals the non-dealer eleven cards, and they discard first. From then on,
its round is one of ours in which that discard is the upcard, and is offered to the other seat.
"""

import sys
from typing import Any

import numpy as np
import rlcard
from rlcard.models.gin_rummy_rule_models import GinRummyNoviceRuleAgent

import gin_agents
import gin_env

# RLCard's action ids. A discard or a knock adds the card's place in CARDS.
DRAW, TAKE, DEAD_HAND, DISCARD, KNOCK = 2, 3, 4, 6, 58
CARDS = [rank + suit for suit in "shdc" for rank in "A23456789TJQK"]
# RLCard plays single rounds, so the agent plays as if the round decided the match.
RULES, SCORES = gin_env.Rules(big_gin=False), (99, 99)


class Seat:
    """An RLCard agent. Our agent is shown only its own seat's view."""

    use_raw = False

    def __init__(self, agent: gin_agents.Agent, env: Any, seed: int = 0) -> None:
        self.agent, self.game, self.rng = agent, env.game, np.random.default_rng(seed)

    def eval_step(self, state: dict[str, Any]) -> tuple[int, dict[str, Any]]:
        return self.step(state), {}

    def step(self, state: dict[str, Any]) -> int:
        legal = list(state["legal_actions"])
        if len(legal) == 1 or DEAD_HAND in legal:
            return legal[0]
        verb, _, card = self.agent.choose(self.view(), self.rng).partition(" ")
        if not card:
            return TAKE if verb == "take" else DRAW
        # RLCard allows a knock only with a card that is in no meld.
        knocks = [KNOCK + CARDS.index(card), *range(KNOCK, KNOCK + len(CARDS))] * (verb == "knock")
        return next(each for each in (*knocks, DISCARD + CARDS.index(card)) if each in legal)

    def view(self) -> gin_env.View:
        shuffled = self.game.round.dealer.shuffled_deck
        deck = [card.rank + card.suit.lower() for card in reversed(shuffled)]
        eleven, ten, stock = deck[:11], deck[11:21], deck[21:]
        actions = [each.action_id for each in self.game.actions]
        if not actions:
            # It chooses its first discard as if it had just taken a card that it will surely keep.
            hand = gin_env.arrange(eleven)
            upcard = hand.melds[0][0] if hand.melds else hand.unmelded[0]
            eleven.remove(upcard)
            hands, moves = eleven + ten, ["take"]
        else:
            eleven.remove(upcard := CARDS[actions[0] - DISCARD])
            names = {DRAW: "draw", TAKE: "take"}
            moves = [names.get(each) or f"discard {CARDS[each - DISCARD]}" for each in actions[1:]]
            hands, moves = ten + eleven, ["pass", "pass"] * (moves[:1] == ["draw"]) + moves
        game = gin_env.Game(RULES, decks=[[*hands, upcard, *stock]], scores=SCORES)
        for move in moves:
            game.play(move)
        return game.view(game.to_move or 0)


if __name__ == "__main__":
    env, rounds = rlcard.make("gin-rummy", {"seed": 0}), int(sys.argv[2])
    np.random.seed(0)  # noqa: NPY002 (RLCard's novice draws from this generator)
    with gin_agents.load(sys.argv[1]) as agent:
        env.set_agents([Seat(agent, env), GinRummyNoviceRuleAgent()])  # The dealer is drawn by lot.
        payoffs = np.array([env.run()[1][0] for _ in range(rounds)])
    for name, each in ("Payoff a round", payoffs), ("Share of rounds won", payoffs > 0):
        print(f"{name}: {each.mean():.3f} ± {1.96 * each.std(ddof=1) / rounds**0.5:.3f}")
