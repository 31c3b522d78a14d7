"""What a spectator or one seat sees of a game, for text and pictures alike."""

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


def _heading(view: View) -> str:
    number = view.rounds_played + (view.to_move is not None)
    doubled = ", points doubled" if view.multiplier > 1 else ""
    return f"Round {number}, knock limit {view.knock_limit}{doubled}"


@dataclass(frozen=True)
class Scene:
    hands: tuple[Arrangement, ...]
    """The near hand, and then the far one."""
    labels: tuple[str, ...]
    """A line for each seat, with its name, score and deadwood."""
    pile: tuple[str, ...]
    stock: int
    heading: str
    status: str
    face_down: int = 0
    """How many more cards the far hand has."""

    @classmethod
    def seen_from(cls, view: View) -> "Scene":
        own, rival = view.scores[view.seat], view.scores[1 - view.seat]
        hands = view.arrangement, Arrangement((), view.rival_known, 0)
        labels = f"You: score {own}, deadwood {hands[0].deadwood}", f"The rival: score {rival}"
        mover = "You are" if view.to_move == view.seat else "The rival is"
        status = "The round is over" if view.to_move is None else f"{mover} to {_TASKS[view.phase]}"
        face_down = len(view.unseen) - view.stock_size
        return cls(hands, labels, view.pile, view.stock_size, _heading(view), status, face_down)

    @classmethod
    def of(cls, games: Games, index: int, names: Sequence[str], by_round: bool) -> "Scene":
        views = [View.of(games, index, seat) for seat in (0, 1)]
        view, game = views[0], games[index]
        hands = tuple(each.arrangement for each in views)
        labels = tuple(
            f"{name}: score {score}, deadwood {hand.deadwood}"
            for name, score, hand in zip(names, view.scores, hands, strict=True)
        )
        heading = _heading(view)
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
