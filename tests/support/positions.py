"""Views to put to agents and to the engine protocol."""

from functools import cache

from support.driving import deck_starting, noisy_positions

from gin_env import Game


@cache
def mover_views(rules="standard", count=200, seed=0):
    """The view of the seat to move, before each move of noisy play."""
    views = []
    while len(views) < count:
        game = Game(rules, seed=seed + len(views))
        views += [game.view(game.to_move) for _ in noisy_positions(game, seed, count - len(views))]
    return tuple(views)


def stacked_game(own, rival, upcard_and_stock, *moves, rules="standard"):
    """Seat 0 is dealt `own` and moves first. `moves` have been played."""
    game = Game(rules, seed=0, decks=[deck_starting(f"{own} {rival} {upcard_and_stock}")])
    for move in moves:
        game.play(move)
    return game
