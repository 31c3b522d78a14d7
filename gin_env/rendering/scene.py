"""What a spectator sees of a game, for text and pictures alike. It has both hands in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.state import NOBODY
from ..envs.episodes import Episodes
from ..game.hands import Arrangement
from ..game.outcome import Ending
from ..game.view import Phase

_TASKS = {
    Phase.FIRST_OFFER: "take the upcard or pass",
    Phase.SECOND_OFFER: "take the upcard or pass",
    Phase.MUST_DRAW: "draw from the stock",
    Phase.DRAW: "draw or take",
    Phase.DISCARD: "discard",
}


@dataclass(frozen=True)
class Scene:
    hands: tuple[Arrangement, ...]
    labels: tuple[str, ...]
    """For each seat: its name, score and deadwood."""
    pile: tuple[str, ...]
    stock: int
    heading: str
    status: str

    @classmethod
    def of(cls, episodes: Episodes, index: int, names: Sequence[str]) -> "Scene":
        views = [episodes.view(index, seat) for seat in (0, 1)]
        view, game = views[0], episodes.games[index]
        hands = tuple(each.arrangement for each in views)
        labels = tuple(
            f"{name}: score {score}, deadwood {hand.deadwood}"
            for name, score, hand in zip(names, view.scores, hands, strict=True)
        )
        number = game["rounds"] + (view.to_move is not None)
        heading = f"Round {number}, knock limit {view.knock_limit}"
        if game["rounds"]:
            result = game["result"]
            heading += f". Round {game['rounds']} ended: {list(Ending)[result['kind']]}"
            if result["winner"] != NOBODY:
                heading += f", {result['points']} to {names[result['winner']]}"
        if view.to_move is not None:
            status = f"{names[view.to_move]} to {_TASKS[view.phase]}"
        elif episodes.by_round:
            status = "The round is over"
        elif game["winner"] == NOBODY:
            status = "The match is cut off with no winner"
        else:
            status = f"{names[game['winner']]} wins the match"
        return cls(hands, labels, view.pile, view.stock_size, heading, status)
