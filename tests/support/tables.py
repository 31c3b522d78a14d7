"""Stacked deals and recorded matches for the tests of the coach and the terminal."""

from support.driving import deck_starting, noisy_positions

import gin_agents
from gin_env import Game, Record

SCRAPS = "2c 4d 6h 8s Tc Qd Kh 9d Jc 6s"
THREE_MELDS = "As 2s 3s 7c 8c 9c 5d 5h 5s"


def stacked(hand, upcard, stock="", rival=SCRAPS, moves=(), rules="standard"):
    """A game after `moves`, in which seat 0 leads with `hand`."""
    game = Game(rules, seed=0, decks=[deck_starting(f"{hand} {rival} {upcard} {stock}")])
    for move in moves:
        game.play(move)
    return game


def after_drawing(hand, card, **options):
    """Both pass on the king of clubs, and seat 0 draws `card`."""
    return stacked(hand, "Kc", card, moves=("pass", "pass", "draw"), **options)


def finish_round(game, agent):
    while not game.results:
        game.play(agent.choose(game.view(game.to_move)))
    return Record.from_game(game, ("you", "rival"))


def noisy_views(seed, moves, rules="standard"):
    """The mover's view before each move of a sloppy match."""
    game = Game(rules, seed)
    for _ in noisy_positions(game, seed, moves):
        yield game.view(game.to_move)


def moves_for(save):
    """What `simple` would type for seat 0, reading the match from its save before each move."""
    bot = gin_agents.load("simple")
    while True:
        yield bot.choose(Record.load(save).replay().view(0))
