"""What a spectator sees of a game, for text and pictures alike. It has both hands in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.state import NOBODY, Games
from ..core.tally import final_score
from ..game.hands import Arrangement
from ..game.outcome import Ending
from ..game.view import Phase, View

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
    """A line for each seat, with its name, score and deadwood."""
    pile: tuple[str, ...]
    stock: int
    heading: str
    status: str

    @classmethod
    def of(cls, games: Games, index: int, names: Sequence[str], by_round: bool) -> "Scene":
        views = [View.of(games, index, seat) for seat in (0, 1)]
        view, game = views[0], games[index]
        hands = tuple(each.arrangement for each in views)
        labels = tuple(
            f"{name}: score {score}, deadwood {hand.deadwood}"
            for name, score, hand in zip(names, view.scores, hands, strict=True)
        )
        number = game["rounds"] + (view.to_move is not None)
        heading = f"Round {number}, knock limit {view.knock_limit}"
        heading += ", points doubled" if view.multiplier > 1 else ""
        if game["rounds"]:
            result = game["result"]
            heading += f". Round {game['rounds']} ended: {list(Ending)[result['kind']]}"
            if result["winner"] != NOBODY:
                heading += f", {result['points']} to {names[result['winner']]}"
        if view.to_move is not None:
            status = f"{names[view.to_move]} to {_TASKS[view.phase]}"
        elif by_round:
            status = "The round is over"
        elif game["winner"] == NOBODY:
            status = "The match is cut off with no winner"
        else:
            status = f"{names[game['winner']]} wins the match"
            if view.rules.has_tally:
                winner = int(game["winner"])
                finals = final_score(game, winner), final_score(game, 1 - winner)
                status += f", {finals[0]} to {finals[1]} in the final tally"
        return cls(hands, labels, view.pile, view.stock_size, heading, status)
